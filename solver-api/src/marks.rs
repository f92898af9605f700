use crate::Tile;

/// What a solver says about a tile, for `snake-arena watch` to draw.
///
/// ```
/// # use solver_api::*;
/// let mut marks = Marks::default();
/// marks.number(Tile::new(0, 0), 7);
/// assert_eq!(marks.as_slice(), [(Tile::new(0, 0), Mark::Number(7))]);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mark {
    /// The next tile of the planned route.
    Route,
    /// The next tile of a cycle.
    Cycle,
    /// A search reached the tile in this many steps.
    Ring(u32),
    /// A number to show on the tile.
    Number(i64),
    /// A few words about the tile.
    Note(String),
}

/// The marks of one move, filled by [`Solver::mark`](crate::Solver::mark). Marks off the board are not drawn.
///
/// ```
/// # use solver_api::*;
/// assert!(Marks::default().as_slice().is_empty());
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Marks(Vec<(Tile, Mark)>);

impl Marks {
    /// The planned route, in order, from the tile after the head.
    ///
    /// ```
    /// # use solver_api::*;
    /// let mut marks = Marks::default();
    /// marks.route([Tile::new(1, 0), Tile::new(1, 1)]);
    /// assert_eq!(marks.as_slice()[1], (Tile::new(1, 1), Mark::Route));
    /// ```
    pub fn route(&mut self, tiles: impl IntoIterator<Item = Tile>) {
        self.0.extend(tiles.into_iter().map(|tile| (tile, Mark::Route)));
    }

    /// A cycle, in order, from any of its tiles.
    ///
    /// ```
    /// # use solver_api::*;
    /// let mut marks = Marks::default();
    /// marks.cycle([(0, 0), (1, 0), (1, 1), (0, 1)].map(|(x, y)| Tile::new(x, y)));
    /// assert_eq!(marks.as_slice().len(), 4);
    /// ```
    pub fn cycle(&mut self, tiles: impl IntoIterator<Item = Tile>) {
        self.0.extend(tiles.into_iter().map(|tile| (tile, Mark::Cycle)));
    }

    /// Says that a search reached `tile` in `steps` steps.
    ///
    /// ```
    /// # use solver_api::*;
    /// let mut marks = Marks::default();
    /// marks.ring(Tile::new(2, 1), 3);
    /// assert_eq!(marks.as_slice()[0].1, Mark::Ring(3));
    /// ```
    pub fn ring(&mut self, tile: Tile, steps: u32) {
        self.0.push((tile, Mark::Ring(steps)));
    }

    /// Shows a number on `tile`, such as the value of moving there.
    ///
    /// ```
    /// # use solver_api::*;
    /// let mut marks = Marks::default();
    /// marks.number(Tile::new(2, 1), -5);
    /// assert_eq!(marks.as_slice()[0].1, Mark::Number(-5));
    /// ```
    pub fn number(&mut self, tile: Tile, number: i64) {
        self.0.push((tile, Mark::Number(number)));
    }

    /// Attaches a few words to `tile`. A note about the move as a whole goes on the head.
    ///
    /// ```
    /// # use solver_api::*;
    /// let mut marks = Marks::default();
    /// marks.note(Tile::new(2, 1), "dead end");
    /// assert_eq!(marks.as_slice()[0].1, Mark::Note("dead end".into()));
    /// ```
    pub fn note(&mut self, tile: Tile, text: impl Into<String>) {
        self.0.push((tile, Mark::Note(text.into())));
    }

    /// The marks in the order they were made.
    ///
    /// ```
    /// # use solver_api::*;
    /// assert_eq!(Marks::default().as_slice(), []);
    /// ```
    pub fn as_slice(&self) -> &[(Tile, Mark)] {
        &self.0
    }
}

//! Leading any snake onto a cycle.

mod circuit;
mod walk;

use solver_api::{Direction, Rng, Tile, View};

use self::circuit::Circuit;
use self::walk::{Walk, places};

/// The most moves that a way home makes before it starts along the cycle.
const LONGEST_APPROACH: usize = 5;

/// Leads a snake from any position onto a cycle, where a player such as [`Cycle`](crate::Cycle) can take over.
///
/// It looks for a way onto the cycle that eats nothing, so that no new fruit can spoil it. From a straight start of up to
/// four tiles, on a board with sides of six or more, there always is one. While it finds none, it keeps the snake on a
/// closed route, and widens that by detours. A long snake may never reach the cycle, and yet win on that route.
///
/// ```
/// # use solver_api::*;
/// # use solver_search::{Cycle, Homing};
/// let mut position: Position = "
///     . . v .
///     . . v .
///     . * D .
///     . . . ."
///     .parse()?;
/// let (mut homing, mut cycle, mut rng) = (Homing::new(), Cycle::new(position.board()), Rng::new(1));
/// while !position.is_won() {
///     let view = position.view();
///     let is_home = homing.is_home(&view, || cycle.tiles().to_vec());
///     let direction = if is_home { cycle.follow(&view) } else { homing.next_move(&view).unwrap() };
///     if position.advance(direction)? == Step::Ate {
///         position.place_random_fruit(&mut rng);
///     }
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Homing {
    is_home: bool,
    /// A snake that starts at home never has one, and so allocates nothing.
    journey: Option<Box<Journey>>,
}

impl Homing {
    /// A guide for one game.
    ///
    /// ```
    /// let homing = solver_search::Homing::new();
    /// ```
    #[inline]
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether the snake is home, or has been: one tile long, or an unbroken stretch of the cycle in either direction.
    ///
    /// Ask before every move. `cycle` gives the tiles of the cycle in order, and is called at most once in a game.
    ///
    /// ```
    /// # use solver_api::*;
    /// # use solver_search::{Cycle, Homing};
    /// let position: Position = "> > R . \n . . * .".parse()?;
    /// let cycle = Cycle::new(position.board());
    /// assert!(Homing::new().is_home(&position.view(), || cycle.tiles().to_vec()));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn is_home(&mut self, view: &View, cycle: impl FnOnce() -> Vec<Tile>) -> bool {
        self.is_home || self.has_arrived(view, cycle)
    }

    /// The next move of a snake that [`is_home`](Self::is_home) has just found not to be. The caller must make it. It is
    /// legal, and there is none only if the snake is shut in.
    ///
    /// ```
    /// # use solver_api::*;
    /// # use solver_search::{Cycle, Homing};
    /// let position: Position = "L < * \n > ^ . \n ^ . .".parse()?;
    /// let (mut homing, cycle) = (Homing::new(), Cycle::new(position.board()));
    /// assert!(!homing.is_home(&position.view(), || cycle.tiles().to_vec()));
    /// assert_eq!(homing.next_move(&position.view()), None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn next_move(&mut self, view: &View) -> Option<Direction> {
        self.journey.as_mut()?.next_move(view)
    }

    #[cold]
    fn has_arrived(&mut self, view: &View, cycle: impl FnOnce() -> Vec<Tile>) -> bool {
        let start = || Box::new(Journey::new(view, cycle()));
        self.is_home = view.body().len() == 1 || self.journey.get_or_insert_with(start).is_on_cycle(view);
        self.is_home
    }
}

#[derive(Clone, Debug)]
struct Journey {
    cycle: Vec<Tile>,
    /// Where each tile is in `cycle`, by mask index.
    places: Vec<Option<usize>>,
    /// The moves that are decided, last first.
    route: Vec<Tile>,
    /// The circuit that the snake will be on at the end of `route`, unless that leads home.
    circuit: Circuit,
    moves_unfed: usize,
    /// Its seed is fixed, so the moves depend on the views alone.
    rng: Rng,
}

impl Journey {
    fn new(view: &View, cycle: Vec<Tile>) -> Self {
        let places = places(view.board(), &cycle);
        Self { cycle, places, route: Vec::new(), circuit: Circuit::default(), moves_unfed: 0, rng: Rng::new(0) }
    }

    fn is_on_cycle(&self, view: &View) -> bool {
        self.stretches(view, view.head()).any(|stretch| stretch.eq(view.body()[1..].iter().copied()))
    }

    fn next_move(&mut self, view: &View) -> Option<Direction> {
        if self.route.is_empty() {
            let mut walk = Walk::new(view);
            let laps = self.moves_unfed / view.board().area();
            let way_home = self.way_home(view, &mut walk);
            self.route = way_home.unwrap_or_else(|| self.circuit.advance(view, &mut walk, laps, &mut self.rng));
            self.route.reverse();
        }
        let next = self.route.pop()?;
        self.moves_unfed = if next == view.fruit() { 0 } else { self.moves_unfed + 1 };
        view.head().direction_to(next)
    }

    /// The shortest route that makes a few moves and then follows the cycle until the whole body is on it, all unfed.
    fn way_home(&self, view: &View, walk: &mut Walk) -> Option<Vec<Tile>> {
        let way_on = |walk: &Walk| {
            let stretch = self.stretches(view, walk.end()).find(|stretch| walk.goes_on_unfed(stretch.clone()))?;
            Some(walk.tiles().iter().copied().chain(stretch).collect())
        };
        let mut way = way_on(walk);
        for moves in 1..=LONGEST_APPROACH {
            if way.is_none() {
                walk.explore(moves, usize::MAX, &mut Rng::new(0), |walk| way = way.take().or_else(|| way_on(walk)));
            }
        }
        way
    }

    /// For each direction of the cycle, the tiles that follow `tile` and with it are as long as the snake.
    fn stretches(&self, view: &View, tile: Tile) -> impl Iterator<Item = impl Iterator<Item = Tile> + Clone> {
        let (lap, length) = (self.cycle.len(), view.body().len());
        let stretch = move |place, stride| (1..length).map(move |steps| self.cycle[(place + steps * stride) % lap]);
        self.places[view.board().index(tile)]
            .into_iter()
            .flat_map(move |place| [1, lap - 1].map(|by| stretch(place, by)))
    }
}

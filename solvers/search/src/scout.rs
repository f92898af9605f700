use solver_api::{Direction, Tile, View};

use crate::rings::{Rings, Task};

/// Tries moves and routes in thought, and tells how the snake would stand afterwards. Only its first call allocates.
///
/// ```
/// # use {solver_api::*, solver_search::*};
/// let position: Position = "
///     . U . *
///     > ^ . .
///     ^ < < <"
///     .parse()?;
/// let (view, mut scout) = (position.view(), Scout::new());
/// let roomiest = view.legal_moves().max_by_key(|&way| scout.after_move(&view, way).map(|outlook| outlook.area));
/// assert_eq!(roomiest, Some(Direction::Right));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Scout {
    open: Vec<u64>,
    rings: Rings,
}

/// How the snake would stand, from a [`Scout`]. Distances and areas take the body as it would then lie, unmoving.
///
/// ```
/// # use {solver_api::*, solver_search::*};
/// let position: Position = "> > R \n * . .".parse()?;
/// let outlook = Scout::new().after_move(&position.view(), Direction::Down).ok_or("fatal")?;
/// assert_eq!((outlook.area, outlook.tail_distance), (3, Some(2)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outlook {
    /// The number of open tiles that are connected to the head.
    pub area: usize,
    /// The fewest moves that bring the head to the tail's tile, if any do. It is 0 when there is no tail to chase: the
    /// snake is one tile long, or has won.
    pub tail_distance: Option<u32>,
}

impl Outlook {
    /// Whether the head can reach the tail. Such a snake can follow its tail for ever, wherever fruit appears.
    ///
    /// ```
    /// # use {solver_api::*, solver_search::*};
    /// let position: Position = "* U . \n > ^ . \n ^ < <".parse()?;
    /// let mut is_safe = |way| Scout::new().after_move(&position.view(), way).is_some_and(Outlook::is_safe);
    /// assert!(is_safe(Direction::Right) && !is_safe(Direction::Left));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn is_safe(self) -> bool {
        self.tail_distance.is_some()
    }
}

impl Scout {
    /// A scout for any board.
    ///
    /// ```
    /// let scout = solver_search::Scout::new();
    /// ```
    pub fn new() -> Self {
        Self::default()
    }

    /// The outlook after one move, unless it is fatal.
    ///
    /// ```
    /// # use {solver_api::*, solver_search::*};
    /// let position: Position = "> R \n * .".parse()?;
    /// assert_eq!(Scout::new().after_move(&position.view(), Direction::Up), None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn after_move(&mut self, view: &View, direction: Direction) -> Option<Outlook> {
        self.after_route(view, &[view.head().step(direction)])
    }

    /// The outlook at the end of `route`, unless a step of it is fatal or is not to a neighbour. The snake grows if
    /// the route passes the fruit. An empty route gives the present outlook.
    ///
    /// ```
    /// # use {solver_api::*, solver_search::*};
    /// let position: Position = "> R . \n * . .".parse()?;
    /// let (view, mut flood) = (position.view(), Flood::new());
    /// let route = flood.route(&view, &mut Rng::new(1)).ok_or("no route")?;
    /// assert!(Scout::new().after_route(&view, route).is_some_and(Outlook::is_safe));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn after_route(&mut self, view: &View, route: &[Tile]) -> Option<Outlook> {
        let board = view.board();
        let Snake { head, heading, tail, length } = self.walk(view, route)?;
        let (head, tail) = (board.index(head), board.index(tail));
        self.rings.flood(Task::new(board, &self.open, head));
        let area = self.rings.area() - 1;
        let tail_distance = if length == 1 || length == board.area() {
            Some(0)
        } else if self.rings.touches(tail) {
            self.rings.flood(Task::new(board, &self.open, tail).until_before(head, heading)).map(|ring| ring + 1)
        } else {
            None
        };
        Some(Outlook { area, tail_distance })
    }

    /// Plays `route` on a copy of the packed mask.
    fn walk(&mut self, view: &View, route: &[Tile]) -> Option<Snake> {
        let board = view.board();
        let place = |tile| (board.index(tile) / 64, 1 << (board.index(tile) % 64));
        view.packed_mask().clone_into(&mut self.open);
        let mut tails = view.body().iter().rev().chain(route).copied();
        let mut snake =
            Snake { head: view.head(), heading: view.heading(), tail: tails.next()?, length: view.body().len() };
        let mut fruit = Some(view.fruit()).filter(|&fruit| fruit != view.head());
        for &tile in route {
            snake.heading = snake.head.direction_to(tile).filter(|&way| way != snake.heading.opposite())?;
            snake.head = tile;
            if fruit.take_if(|fruit| *fruit == tile).is_some() {
                snake.length += 1;
            } else {
                let (word, bit) = place(snake.tail);
                self.open[word] |= bit;
                snake.tail = tails.next()?;
            }
            let (word, bit) = place(tile);
            if self.open[word] & bit == 0 {
                return None;
            }
            self.open[word] ^= bit;
        }
        Some(snake)
    }
}

struct Snake {
    head: Tile,
    heading: Direction,
    tail: Tile,
    length: usize,
}

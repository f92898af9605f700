use solver_api::{Direction, Marks, Rng, Tile, View};

use crate::Generator;
use crate::generator::{mark_route, reset_route};
use crate::rings::Rings;

/// The fast breadth-first search: it floods the packed mask from the fruit, a whole ring of tiles at a time.
///
/// The route is a shortest one to the fruit, with ties at random. It does not start backwards, and it avoids the whole
/// body, tail too. Nothing is allocated after the first call.
///
/// ```
/// # use {solver_api::*, solver_search::*};
/// let position: Position = "
///     . > v *
///     . ^ D .
///     . . . ."
///     .parse()?;
/// let route = [Tile::new(3, 1), Tile::new(3, 0)];
/// assert_eq!(Flood::new().route(&position.view(), &mut Rng::new(1)), Some(&route[..]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Flood {
    rings: Rings,
    route: Vec<Tile>,
    forecast: Option<Forecast>,
}

/// The position that the latest first step leads to.
#[derive(Clone, Copy, Debug)]
struct Forecast {
    tick: u64,
    head: Tile,
    fruit: Tile,
    /// The tile that the tail leaves.
    vacated: Tile,
    /// The length of the rest of the route.
    steps: u32,
}

impl Flood {
    /// A search for any board.
    ///
    /// ```
    /// let search = solver_search::Flood::new();
    /// ```
    #[inline]
    pub fn new() -> Self {
        Self::default()
    }

    /// Floods from the fruit until the head can step in, and gives the length of a shortest route.
    fn flood(&mut self, view: &View) -> Option<u32> {
        let board = view.board();
        let head = board.index(view.head());
        let ahead =
            |direction: Direction| if direction == view.heading().opposite() { view.heading() } else { direction };
        let goals = Direction::ALL.map(|direction| board.neighbour(head, ahead(direction)));
        reset_route(&mut self.route, view);
        self.forecast = None;
        if view.fruit() == view.head() {
            return None;
        }
        Some(self.rings.flood(board, view.packed_mask(), board.index(view.fruit()), goals)? + 1)
    }

    /// The length of a shortest route, if the rings of an earlier tick still show every such route.
    ///
    /// The head has moved inwards, so the tile that it took is on none of them. The tile that the tail left can be on
    /// one only if it lies roughly between head and fruit, and borders on the flood.
    #[inline]
    fn steps_left(&self, view: &View) -> Option<u32> {
        let Forecast { tick, head, fruit, vacated, steps } = self.forecast?;
        let as_forecast = (tick, head, fruit) == (view.tick(), view.head(), view.fruit()) && steps > 0;
        let near = head.distance(vacated) + vacated.distance(fruit) <= steps;
        (as_forecast && !(near && self.rings.touches(view.board(), view.board().index(vacated)))).then_some(steps)
    }
}

impl Generator for Flood {
    fn route(&mut self, view: &View, rng: &mut Rng) -> Option<&[Tile]> {
        let (board, mut tile, mut heading) = (view.board(), view.head(), view.heading());
        for steps in (1..=self.flood(view)?).rev() {
            heading = rng.choose(self.rings.inwards(board, board.index(tile), steps).without(heading.opposite()))?;
            tile = tile.step(heading);
            self.route.push(tile);
        }
        Some(&self.route)
    }

    #[inline]
    fn first_step(&mut self, view: &View, rng: &mut Rng) -> Option<Direction> {
        let (board, head) = (view.board(), view.head());
        let steps = self.steps_left(view).or_else(|| self.flood(view))?;
        let step =
            rng.choose(self.rings.inwards(board, board.index(head), steps).without(view.heading().opposite()))?;
        self.forecast = Some(Forecast {
            tick: view.tick() + 1,
            head: head.step(step),
            fruit: view.fruit(),
            vacated: view.tail(),
            steps: steps - 1,
        });
        Some(step)
    }

    fn mark(&self, view: &View, marks: &mut Marks) {
        mark_route(&self.route, view, marks);
    }
}

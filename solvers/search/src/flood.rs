use solver_api::{Board, Direction, Directions, Marks, Rng, Tile, View};

use crate::Generator;
use crate::generator::{mark_route, reset_route};
use crate::rings::{Rings, Task};

/// The fast breadth-first search: it floods the packed mask from the fruit, a whole ring of tiles at a time.
///
/// The route is a shortest one to the fruit, with ties at random. It does not start backwards, and it avoids the whole
/// body, tail too. Only the first call of each method allocates.
///
/// [`first_step`](Generator::first_step) floods again only if the tail may have opened another shortest route since
/// the tick before. Its moves are exactly those of a fresh search. For positions that you imagine while looking ahead,
/// call [`route`](Generator::route), which remembers nothing.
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
    forecast: Forecast,
}

/// What one call of `first_step` expects of the next. While that comes true, the rings may still serve.
#[derive(Clone, Copy, Debug)]
struct Forecast {
    tick: u64,
    fruit: Tile,
    /// The tile that the tail leaves.
    vacated: Tile,
    /// By [`Board::index`], or `CUT_OFF`.
    head: usize,
    /// The length of the rest of the route.
    steps: u32,
}

/// No tile's index. There is no route, and the rings fill the region of the head or that of the fruit.
const CUT_OFF: usize = 0;

impl Default for Forecast {
    /// A forecast that never comes true.
    fn default() -> Self {
        let nowhere = Tile::new(-1, -1);
        Self { tick: 0, fruit: nowhere, vacated: nowhere, head: CUT_OFF, steps: 0 }
    }
}

/// The code for the default board is compiled a second time, with its sizes as constants.
const USUAL: Board = match Board::new(10, 10) {
    Ok(board) => board,
    Err(_) => unreachable!(),
};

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
    #[inline(always)]
    fn flood(&mut self, board: Board, view: &View) -> Option<u32> {
        let (source, head) = (board.index(view.fruit()), board.index(view.head()));
        let task = Task::new(board, view.packed_mask(), source).until_before(head, view.heading());
        // A position without a fruit gives the head instead.
        self.rings.flood(task).filter(|_| source != head).map(|ring| ring + 1)
    }

    /// Steps inwards if the rings of an earlier tick still show every shortest route.
    ///
    /// The tile that the head took is on none of those. The tile that the tail left can be on one only if it borders
    /// on the flood and lies roughly between head and fruit.
    #[inline(always)]
    fn first_step_on(&mut self, board: Board, view: &View, rng: &mut Rng) -> Option<Direction> {
        let Forecast { tick, fruit, vacated, head, steps } = self.forecast;
        if tick == view.tick() && fruit == view.fruit() && head == board.index(view.head()) && steps > 0 {
            let between = view.head().distance(vacated) + vacated.distance(fruit) <= steps;
            if !(between & self.rings.touches(board.index(vacated))) {
                return self.take(self.rings.inwards(board, head, steps), board, view, rng);
            }
        }
        self.start_afresh(view, rng)
    }

    #[inline(never)]
    fn first_step_on_any(&mut self, view: &View, rng: &mut Rng) -> Option<Direction> {
        self.first_step_on(view.board(), view, rng)
    }

    #[inline(never)]
    fn start_afresh(&mut self, view: &View, rng: &mut Rng) -> Option<Direction> {
        match view.board() {
            USUAL => self.start_afresh_on(USUAL, view, rng),
            board => self.start_afresh_on(board, view, rng),
        }
    }

    #[inline(always)]
    fn start_afresh_on(&mut self, board: Board, view: &View, rng: &mut Rng) -> Option<Direction> {
        let Forecast { tick, fruit, vacated, head, .. } = self.forecast;
        let was_cut_off = head == CUT_OFF && tick == view.tick() && fruit == view.fruit();
        let (tick, fruit, head) = (view.tick(), view.fruit(), board.index(view.head()));
        if !was_cut_off || self.rings.touches(board.index(vacated)) {
            if let Some(steps) = self.flood(board, view) {
                self.forecast = Forecast { tick, fruit, vacated, head, steps };
                let ways = self.rings.inwards(board, head, steps).without(view.heading().opposite());
                return self.take(ways, board, view, rng);
            }
            // The two regions stay apart until the tail has touched both, so watch one that it does not touch yet.
            if self.rings.touches(board.index(view.tail())) {
                self.rings.flood(Task::new(board, view.packed_mask(), head));
            }
        }
        self.forecast = Forecast { tick: tick + 1, fruit, vacated: view.tail(), head: CUT_OFF, steps: 0 };
        None
    }

    /// Chooses one of `ways`, and moves the forecast on by that step.
    #[inline(always)]
    fn take(&mut self, ways: Directions, board: Board, view: &View, rng: &mut Rng) -> Option<Direction> {
        let step = rng.choose(ways)?;
        self.forecast.tick += 1;
        self.forecast.vacated = view.tail();
        self.forecast.head = board.neighbour(self.forecast.head, step);
        self.forecast.steps -= 1;
        Some(step)
    }
}

impl Generator for Flood {
    fn route(&mut self, view: &View, rng: &mut Rng) -> Option<&[Tile]> {
        let (board, mut tile, mut heading) = (view.board(), view.head(), view.heading());
        self.forecast = Forecast::default();
        reset_route(&mut self.route, view);
        for steps in (1..=self.flood(board, view)?).rev() {
            heading = rng.choose(self.rings.inwards(board, board.index(tile), steps).without(heading.opposite()))?;
            tile = tile.step(heading);
            self.route.push(tile);
        }
        Some(&self.route)
    }

    #[inline]
    fn first_step(&mut self, view: &View, rng: &mut Rng) -> Option<Direction> {
        match view.board() {
            USUAL => self.first_step_on(USUAL, view, rng),
            _ => self.first_step_on_any(view, rng),
        }
    }

    fn mark(&self, view: &View, marks: &mut Marks) {
        let board = view.board();
        self.rings.mark(board, marks);
        let Forecast { fruit, head, steps, .. } = self.forecast;
        if fruit != view.fruit() {
            mark_route(&self.route, view, marks);
        } else if head != CUT_OFF {
            // Only the first step is chosen so far. Any way on from there is as short as any other.
            let route = std::iter::successors(Some((head, steps)), |&(index, steps)| {
                let left = steps.checked_sub(1)?;
                Some((board.neighbour(index, self.rings.inwards(board, index, steps).next()?), left))
            });
            marks.route(route.map(|(index, _)| board.tile_at(index)));
        }
    }
}

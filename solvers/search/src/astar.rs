use solver_api::{Marks, Rng, Tile, View};

use crate::Generator;
use crate::owners::{Owners, random_order};

/// A* from the head, guided by the Manhattan distance to the fruit. It visits far fewer tiles than
/// [`Queue`](crate::Queue).
///
/// The route is a shortest one to the fruit, with ties at random. It does not start backwards, and it avoids the whole
/// body, tail too. Nothing is allocated after the first call.
///
/// ```
/// # use {solver_api::*, solver_search::*};
/// let position: Position = "R . . \n . . *".parse()?;
/// assert_eq!(AStar::new().route(&position.view(), &mut Rng::new(1)).map(<[_]>::len), Some(3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct AStar {
    owners: Owners,
    // A step changes the estimated length of a route by 0 or 2, so two stacks do the work of a priority queue.
    // Taking the newest entry first favours the tiles nearest the fruit.
    best: Vec<Candidate>,
    detours: Vec<Candidate>,
}

#[derive(Clone, Copy, Debug)]
struct Candidate {
    tile: Tile,
    owner: usize,
}

impl AStar {
    /// A search for any board.
    ///
    /// ```
    /// let search = solver_search::AStar::new();
    /// ```
    pub fn new() -> Self {
        Self::default()
    }

    #[inline]
    fn expand(&mut self, from: Tile, view: &View, rng: &mut Rng) {
        let (board, fruit) = (view.board(), view.fruit());
        for direction in random_order(rng) {
            let tile = from.step(direction);
            let backwards = from == view.head() && direction == view.heading().opposite();
            if self.owners.is_open(board.index(tile)) && !backwards {
                let nearer = tile.distance(fruit) < from.distance(fruit);
                let stack = if nearer { &mut self.best } else { &mut self.detours };
                stack.push(Candidate { tile, owner: board.index(from) });
            }
        }
    }

    fn pop(&mut self) -> Option<Candidate> {
        if self.best.is_empty() {
            std::mem::swap(&mut self.best, &mut self.detours);
        }
        self.best.pop()
    }
}

impl Generator for AStar {
    fn route(&mut self, view: &View, rng: &mut Rng) -> Option<&[Tile]> {
        let board = view.board();
        self.owners.reset(view);
        for stack in [&mut self.best, &mut self.detours] {
            stack.clear();
            // No edge of the grid is pushed twice.
            stack.reserve(2 * board.area());
        }
        self.expand(view.head(), view, rng);
        while let Some(Candidate { tile, owner }) = self.pop() {
            if self.owners.claim(board.index(tile), owner) {
                if tile == view.fruit() {
                    break;
                }
                self.expand(tile, view, rng);
            }
        }
        self.owners.route(view)
    }

    fn mark(&self, view: &View, marks: &mut Marks) {
        self.owners.mark(view, marks);
    }
}

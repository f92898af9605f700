use solver_api::{Marks, Rng, Tile, View};

use crate::Generator;
use crate::owners::{Owners, random_order};

/// The classic breadth-first search from the head, one tile at a time, as in Jim Wright's "The shortest path to the
/// fruit". [`Flood`](crate::Flood) finds the same routes, each as often, many times faster.
///
/// The route is a shortest one to the fruit, with ties at random. It does not start backwards, and it avoids the whole
/// body, tail too. Nothing is allocated after the first call.
///
/// ```
/// # use {solver_api::*, solver_search::*};
/// let position: Position = "* R \n . .".parse()?;
/// let round_about = [Tile::new(1, 1), Tile::new(0, 1), Tile::new(0, 0)];
/// assert_eq!(Queue::new().route(&position.view(), &mut Rng::new(1)), Some(&round_about[..]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Queue {
    owners: Owners,
    queue: Vec<u16>,
}

impl Queue {
    /// A search for any board.
    ///
    /// ```
    /// let search = solver_search::Queue::new();
    /// ```
    pub fn new() -> Self {
        Self::default()
    }
}

impl Generator for Queue {
    fn route(&mut self, view: &View, rng: &mut Rng) -> Option<&[Tile]> {
        let board = view.board();
        let (head, fruit) = (board.index(view.head()), board.index(view.fruit()));
        let behind = board.neighbour(head, view.heading().opposite());
        self.owners.reset(view);
        self.queue.resize(board.mask_len(), 0);
        self.queue[0] = head as u16;
        let (mut read, mut end) = (0, 1);
        while read < end && self.owners.is_open(fruit) {
            let from = usize::from(self.queue[read]);
            for direction in random_order(rng) {
                let next = board.neighbour(from, direction);
                if read > 0 || next != behind {
                    // Every neighbour is written and only a new one is kept, which spares an unpredictable branch.
                    self.queue[end] = next as u16;
                    end += usize::from(self.owners.claim(next, from));
                }
            }
            read += 1;
        }
        self.owners.route(view)
    }

    fn mark(&self, view: &View, marks: &mut Marks) {
        self.owners.mark(view, marks);
    }
}

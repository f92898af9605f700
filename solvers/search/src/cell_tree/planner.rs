//! Routes to the fruit along the lanes.

use solver_api::Board;

use super::lanes::{Exit, Id, Lanes, NOWHERE};
use super::trail::Trail;

/// Working space for searches, kept so that none allocates.
#[derive(Clone, Debug)]
pub(super) struct Planner {
    /// Each tile reached, with the number of steps to it. It only grows during a search.
    queue: Vec<(Id, u16)>,
    /// The tile that each was reached from, or [`NOWHERE`].
    parents: Vec<Id>,
    rehearsal: Trail,
}

impl Planner {
    pub(super) fn new(board: Board) -> Self {
        let queue = Vec::with_capacity(board.area());
        Self { queue, parents: vec![NOWHERE; board.mask_len()], rehearsal: Trail::new(board) }
    }

    /// Fills `route`, from `fruit` backwards, by a breadth-first search that knows when each tile of the body clears.
    /// Leaves it empty if there is no way.
    ///
    /// The search obeys [`Trail::allows`] only for the part of the body that would be left at the earliest arrival, and
    /// is blind to loops that the route makes with itself: [`is_safe`](Self::is_safe) has the last word.
    pub(super) fn search(&mut self, lanes: &Lanes, trail: &Trail, length: u32, fruit: Id, route: &mut Vec<Id>) {
        let (head, target) = (trail.head(), lanes.at(fruit).tile);
        route.clear();
        for (tile, _) in self.queue.drain(..) {
            self.parents[usize::from(tile)] = NOWHERE;
        }
        self.queue.push((head, 0));
        self.parents[usize::from(head)] = head;

        let mut cursor = 0;
        while let Some(&(tile, steps)) = self.queue.get(cursor) {
            cursor += 1;
            let cleared = trail.now() + u32::from(steps) + 1 - length;
            for exit in Exit::BOTH {
                let next = lanes.next(tile, exit);
                if self.parents[usize::from(next)] != NOWHERE
                    || trail.time(next) > cleared
                    || !trail.allows(lanes, tile, exit, cleared + lanes.at(next).tile.distance(target))
                {
                    continue;
                }
                self.parents[usize::from(next)] = tile;
                self.queue.push((next, steps + 1));
                if next == fruit {
                    let way_back = std::iter::successors(Some(fruit), |&tile| Some(self.parents[usize::from(tile)]));
                    return route.extend(way_back.take_while(|&tile| tile != head));
                }
            }
        }
    }

    /// Whether the body lies on a cycle through every tile once it has taken `route` and eaten. On the way it need not.
    pub(super) fn is_safe(&mut self, lanes: &Lanes, trail: &Trail, length: u32, route: &[Id]) -> bool {
        let since = trail.now() + route.len() as u32 - length;
        self.rehearsal.copy_from(trail);
        route.iter().rev().all(|&next| {
            let tile = self.rehearsal.head();
            let exit = if lanes.next(tile, Exit::Across) == next { Exit::Across } else { Exit::Round };
            let allowed = self.rehearsal.allows(lanes, tile, exit, since);
            self.rehearsal.extend(lanes, next);
            allowed
        })
    }
}

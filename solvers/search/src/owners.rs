//! What the tile-by-tile searches share.

use solver_api::{Direction, Marks, Rng, Tile, View};

use crate::generator::{mark_route, reset_route};

/// The 24 orders of the four directions.
const ORDERS: [[Direction; 4]; 24] = {
    let mut orders = [Direction::ALL; 24];
    let mut n = 0;
    while n < 24 {
        orders[n].swap(3, n % 4);
        orders[n].swap(2, n / 4 % 3);
        orders[n].swap(1, n / 12);
        n += 1;
    }
    orders
};

/// The four directions in a uniformly random order.
#[inline]
pub(crate) fn random_order(rng: &mut Rng) -> [Direction; 4] {
    ORDERS[rng.below(ORDERS.len())]
}

// These two are indices in the top wall, so neither is ever an owner.
const BLOCKED: u16 = 0;
const OPEN: u16 = 1;

/// A copy of the mask that serves as board, visited set and way back: each tile reached names the tile that it was
/// reached from, its owner.
#[derive(Clone, Debug, Default)]
pub(crate) struct Owners {
    owners: Vec<u16>,
    route: Vec<Tile>,
}

impl Owners {
    pub(crate) fn reset(&mut self, view: &View) {
        self.owners.clear();
        self.owners.extend(view.mask().iter().map(|&open| if open { OPEN } else { BLOCKED }));
        reset_route(&mut self.route, view);
    }

    #[inline]
    pub(crate) fn is_open(&self, index: usize) -> bool {
        self.owners[index] == OPEN
    }

    /// Gives the tile at `index` to `owner` if it is open, and says whether it was.
    #[inline]
    pub(crate) fn claim(&mut self, index: usize, owner: usize) -> bool {
        let entry = &mut self.owners[index];
        let open = *entry == OPEN;
        *entry = std::hint::select_unpredictable(open, owner as u16, *entry);
        open
    }

    /// The route from the head to the fruit, if the search reached it.
    pub(crate) fn route(&mut self, view: &View) -> Option<&[Tile]> {
        let board = view.board();
        self.route.extend(way_back(&self.owners, board.index(view.fruit())).map(|index| board.tile_at(index)));
        self.route.reverse();
        (!self.route.is_empty()).then_some(&self.route)
    }

    /// Marks every tile reached with its distance from where the search began, and the route.
    pub(crate) fn mark(&self, view: &View, marks: &mut Marks) {
        let board = view.board();
        for index in (0..self.owners.len()).filter(|&index| self.owners[index] > OPEN) {
            marks.ring(board.tile_at(index), way_back(&self.owners, index).count() as u32);
        }
        mark_route(&self.route, view, marks);
    }
}

/// `index`, its owner and so on, up to but without the head, which has no owner.
fn way_back(owners: &[u16], index: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(index), |&index| Some(owners[index].into())).take_while(|&index| owners[index] > OPEN)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn no_order_comes_twice() {
        assert_eq!(HashSet::from(ORDERS).len(), 24);
    }
}

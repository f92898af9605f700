//! The search for a chain of changes that repairs a set of loops.

use solver_api::Direction;
use solver_planning::{Graph, Visits};

/// How a chain goes on from one tile to the next.
#[derive(Clone, Copy)]
pub(crate) enum Hop {
    /// The link in this direction is made or broken.
    Link(Direction),
    /// One of the two tiles lacks a link, and the other will lack it instead.
    Missing,
}

/// A breadth-first search that remembers how it reached each tile. It keeps its memory from one search to the next.
#[derive(Clone)]
pub(crate) struct Chains {
    pub(crate) visits: Visits,
    /// For each tile that has been visited, the tile before it and the hop between them.
    reached_by: Vec<(u32, Hop)>,
    /// For each tile, whether it has the colour of the corners when the board is coloured like a chessboard.
    is_dark: Vec<bool>,
}

impl Chains {
    pub(crate) fn new(graph: &Graph) -> Self {
        let board = graph.board();
        let tiles = (0..board.mask_len()).map(|index| board.tile_at(index));
        Self {
            visits: Visits::new(board.mask_len()),
            reached_by: vec![(0, Hop::Missing); board.mask_len()],
            is_dark: tiles.map(|tile| (tile.x + tile.y) % 2 == 0).collect(),
        }
    }

    /// Whether `tile` has the colour of which a board with two odd sides has one tile more.
    pub(crate) fn is_dark(&self, tile: usize) -> bool {
        self.is_dark[tile]
    }

    /// Looks for the shortest chain from `start` to `end`. `expand` calls [`reach`](Self::reach) for each hop that may
    /// follow a tile.
    pub(crate) fn find(&mut self, start: usize, end: usize, mut expand: impl FnMut(&mut Self, usize)) -> bool {
        self.visits.clear();
        self.visits.add(start);
        let mut place = 0;
        while !self.visits.has(end) {
            let Some(&tile) = self.visits.in_order().get(place) else { return false };
            expand(self, tile);
            place += 1;
        }
        true
    }

    /// Extends the chain that ends at `from` to the tile `to`, unless another has reached it.
    pub(crate) fn reach(&mut self, from: usize, hop: Hop, to: usize) {
        if self.visits.add(to) {
            self.reached_by[to] = (from as u32, hop);
        }
    }

    /// The hops of the chain that was just found, last first, each between the tiles that it leaves and reaches.
    pub(crate) fn hops(&self, start: usize, end: usize) -> impl Iterator<Item = (usize, Hop, usize)> {
        let hop_to = move |to: usize| {
            let (from, hop) = self.reached_by[to];
            (to != start).then_some((from as usize, hop, to))
        };
        std::iter::successors(hop_to(end), move |&(from, ..)| hop_to(from))
    }
}

//! Loops through the tiles of a board, and how to join them into one cycle.

use solver_api::{Direction, Tile};

use crate::direction_set::DirectionSet;
use crate::graph::Graph;
use crate::visits::Visits;

/// Links between neighbouring tiles, two for each tile that is on a loop.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Loops(Vec<DirectionSet>);

impl Loops {
    /// One loop for each 2×2 cell. On a board with two odd sides, the bottom right corner is on none.
    pub fn new(graph: &Graph) -> Self {
        Self::along(graph, Graph::way_round_cell)
    }

    /// One cycle along the lanes, which sweeps the board two rows at a time and leaves out the same corner.
    ///
    /// A stretch of it fills a compact part of the board, so a long snake can get onto it while its tail clears the rest.
    pub fn comb(graph: &Graph) -> Self {
        Self::along(graph, Graph::way_round_comb)
    }

    fn along(graph: &Graph, way_on: impl Fn(&Graph, usize) -> Direction) -> Self {
        let mut loops = Self(vec![DirectionSet::default(); graph.board().mask_len()]);
        for tile in graph.tiles().take(graph.cycle_len()) {
            loops.toggle(graph, tile, way_on(graph, tile));
        }
        loops
    }

    /// Becomes equal to `other`, which is for the same board, without allocating.
    #[inline]
    pub fn copy_from(&mut self, other: &Self) {
        self.0.copy_from_slice(&other.0);
    }

    /// The directions of the neighbours to which `tile` is linked.
    #[inline]
    pub fn links(&self, tile: usize) -> DirectionSet {
        self.0[tile]
    }

    /// Makes the link from `tile` in direction `way` if it is absent, and breaks it otherwise.
    #[inline]
    pub fn toggle(&mut self, graph: &Graph, tile: usize, way: Direction) {
        self.0[tile].toggle(way);
        self.0[graph.step(tile, way)].toggle(way.opposite());
    }

    /// The direction in which the head's loop leaves it without going `behind`, or `None` if that is against the lanes.
    #[inline]
    pub fn ahead(&self, graph: &Graph, head: usize, behind: usize) -> Option<Direction> {
        (self.0[head] & graph.exits(head)).find(|&way| graph.step(head, way) != behind)
    }

    /// The tiles of a loop, repeated without end, starting with the neighbour of `tile` in direction `way`.
    #[inline]
    pub fn walk(&self, graph: &Graph, mut tile: usize, mut way: Direction) -> impl Iterator<Item = usize> {
        std::iter::repeat_with(move || {
            tile = graph.step(tile, way);
            way = self.onward(tile, way);
            tile
        })
    }

    /// The tiles of the board in the order of the one cycle that the loops must form.
    pub fn lap(&self, graph: &Graph) -> Vec<Tile> {
        let start = graph.tiles().find_map(|tile| Some((tile, (self.0[tile] & graph.exits(tile)).next()?)));
        let (tile, way) = start.expect("a cycle has tiles");
        self.walk(graph, tile, way).take(graph.cycle_len()).map(|tile| graph.board().tile_at(tile)).collect()
    }

    /// Splices the other loops into one stretch of a loop, and tells whether one cycle is left.
    ///
    /// The stretch leaves `tile` in direction `way` and ends at `last`. Every link that is made or broken is passed to
    /// `on_toggle`, four for each splice:
    ///
    /// ```text
    /// a → b      a   b
    ///        to  ↓   ↑
    /// c ← d      c   d
    /// ```
    #[inline]
    pub fn join(
        &mut self,
        graph: &Graph,
        visits: &mut Visits,
        (mut tile, mut way): (usize, Direction),
        last: usize,
        mut on_toggle: impl FnMut(usize, Direction),
    ) -> bool {
        visits.clear();
        self.visit_loop(graph, visits, tile, way);
        while visits.in_order().len() < graph.cycle_len() {
            let next = graph.step(tile, way);
            let meets_a_loop = |&side: &Direction| {
                let beside = graph.step(tile, side);
                !visits.has(beside) && self.0[beside].has(way) && graph.entries(next).has(side)
            };
            if let Some(side) = graph.exits(tile).without(way).find(meets_a_loop) {
                let beside = graph.step(tile, side);
                self.visit_loop(graph, visits, beside, way);
                for (tile, way) in [(tile, way), (beside, way), (tile, side), (next, side)] {
                    self.toggle(graph, tile, way);
                    on_toggle(tile, way);
                }
                way = side;
            } else if next == last {
                return false;
            } else {
                tile = next;
                way = self.onward(next, way);
            }
        }
        true
    }

    /// The direction in which a loop leaves `tile`, having entered it in direction `way`.
    #[inline]
    fn onward(&self, tile: usize, way: Direction) -> Direction {
        self.0[tile].without(way.opposite()).next().expect("every tile of a loop has two links")
    }

    #[inline]
    fn visit_loop(&self, graph: &Graph, visits: &mut Visits, mut tile: usize, mut way: Direction) {
        while visits.add(tile) {
            tile = graph.step(tile, way);
            way = self.onward(tile, way);
        }
    }
}

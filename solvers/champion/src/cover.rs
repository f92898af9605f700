//! Loops through every tile, which the search changes to fit each route and then joins into one cycle.

use solver_api::Direction;
use solver_planning::{DirectionSet, Graph, SnakePath, Visits};

/// For each tile, the directions of its two neighbours on a loop.
pub(crate) type Links = Vec<DirectionSet>;

/// Loops that cover every tile once, and include the fixed part of a path.
///
/// Loops are cheap to repair, so the search keeps them at every step, and [`join`](Self::join)s them into one cycle
/// only when it reaches the fruit.
#[derive(Clone)]
pub(crate) struct Cover {
    pub(crate) links: Links,
    /// The links made or broken since the journal was last emptied.
    pub(crate) journal: Vec<(usize, Direction)>,
    visits: Visits,
    /// For each tile that a repair has visited, the direction of the tile from which it came.
    back: Vec<Direction>,
}

impl Cover {
    /// A cover with one loop for each 2×2 cell.
    pub(crate) fn new(graph: &Graph) -> Self {
        let len = graph.board().mask_len();
        let mut cover = Self {
            links: vec![DirectionSet::default(); len],
            journal: Vec::new(),
            visits: Visits::new(len),
            back: vec![Direction::Up; len],
        };
        graph.tiles().for_each(|tile| cover.toggle(graph, tile, graph.way_round_cell(tile)));
        cover
    }

    /// The tiles of a loop, repeated without end, starting with the neighbour of `tile` in direction `way`.
    pub(crate) fn walk(&self, graph: &Graph, mut tile: usize, mut way: Direction) -> impl Iterator<Item = usize> {
        std::iter::repeat_with(move || {
            tile = graph.step(tile, way);
            way = self.onward(tile, way);
            tile
        })
    }

    /// The direction in which the head's loop leaves it without going `behind`, or `None` if that is against the lanes.
    pub(crate) fn ahead(&self, graph: &Graph, head: usize, behind: usize) -> Option<Direction> {
        (self.links[head] & graph.exits(head)).find(|&way| graph.step(head, way) != behind)
    }

    /// Links the fixed tile `end` to its free neighbour in direction `way`, or changes nothing and returns false.
    ///
    /// The new link is one too many for the neighbour, which drops another. That leaves a third tile short, so it makes
    /// a new one, and so on, until `end` itself drops its old link. This finds the shortest such chain.
    pub(crate) fn link(&mut self, graph: &Graph, path: &SnakePath, end: usize, way: Direction) -> bool {
        if self.links[end].has(way) {
            return true;
        }
        let start = graph.step(end, way);
        self.visits.clear();
        self.visits.add(start);
        self.back[start] = way.opposite();
        let mut place = 0;
        while let Some(&tile) = self.visits.in_order().get(place) {
            let back = self.back[tile];
            let changes = if self.links[tile].has(back) { !self.links[tile] } else { self.links[tile] };
            for way in changes & graph.alternatives(tile, back) {
                let next = graph.step(tile, way);
                if (path.is_free(tile) || path.is_free(next)) && self.visits.add(next) {
                    self.back[next] = way.opposite();
                }
            }
            if self.visits.has(end) {
                self.flip_chain(graph, end);
                return true;
            }
            place += 1;
        }
        false
    }

    /// Splices the other loops into the head's, between the head and the tail, and tells whether one cycle is left.
    ///
    /// ```text
    /// a → b      a   b
    ///        to  ↓   ↑
    /// c ← d      c   d
    /// ```
    pub(crate) fn join(&mut self, graph: &Graph, path: &SnakePath) -> bool {
        let mut tile = path.head();
        let neck = path.fixed_tiles().iter().rev().nth(1).unwrap_or(&tile);
        let mut way = self.ahead(graph, tile, *neck).expect("the snake keeps to the lanes");
        self.visits.clear();
        self.visit_loop(graph, tile, way);
        while self.visits.in_order().len() < graph.cycle_len() {
            let next = graph.step(tile, way);
            let meets_a_loop = |&side: &Direction| {
                let beside = graph.step(tile, side);
                !self.visits.has(beside) && self.links[beside].has(way) && graph.entries(next).has(side)
            };
            if let Some(side) = graph.exits(tile).without(way).find(meets_a_loop) {
                let beside = graph.step(tile, side);
                self.visit_loop(graph, beside, way);
                for (tile, way) in [(tile, way), (beside, way), (tile, side), (next, side)] {
                    self.flip(graph, tile, way);
                }
                way = side;
            } else if next == path.tail() {
                return false;
            } else {
                (tile, way) = (next, self.onward(next, way));
            }
        }
        true
    }

    /// Undoes some entries of the journal, or redoes them: each is its own inverse.
    pub(crate) fn replay(&mut self, graph: &Graph, entries: std::ops::Range<usize>) {
        for entry in entries {
            let (tile, way) = self.journal[entry];
            self.toggle(graph, tile, way);
        }
    }

    /// The direction in which a loop leaves `tile`, having entered it in direction `way`.
    fn onward(&self, tile: usize, way: Direction) -> Direction {
        self.links[tile].without(way.opposite()).next().expect("every tile has two links")
    }

    fn visit_loop(&mut self, graph: &Graph, mut tile: usize, mut way: Direction) {
        while self.visits.add(tile) {
            tile = graph.step(tile, way);
            way = self.onward(tile, way);
        }
    }

    /// Makes or breaks every link of the chain that [`link`](Self::link) has found, which starts and ends at `end`.
    fn flip_chain(&mut self, graph: &Graph, end: usize) {
        let mut tile = end;
        loop {
            self.flip(graph, tile, self.back[tile]);
            tile = graph.step(tile, self.back[tile]);
            if tile == end {
                break;
            }
        }
    }

    fn flip(&mut self, graph: &Graph, tile: usize, way: Direction) {
        self.toggle(graph, tile, way);
        self.journal.push((tile, way));
    }

    fn toggle(&mut self, graph: &Graph, tile: usize, way: Direction) {
        self.links[tile].toggle(way);
        self.links[graph.step(tile, way)].toggle(way.opposite());
    }
}

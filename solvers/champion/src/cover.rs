//! Loops through every tile, which the search changes to fit each route and then joins into one cycle.

use solver_api::Direction;
use solver_planning::{Graph, Loops, SnakePath, Visits};

/// Loops that cover every tile once, and include the fixed part of a path.
///
/// Loops are cheap to repair, so the search keeps them at every step, and [`join`](Self::join)s them into one cycle
/// only when it reaches the fruit.
#[derive(Clone)]
pub(crate) struct Cover {
    pub(crate) loops: Loops,
    /// The links made or broken since the undo log was last emptied.
    pub(crate) undo_log: Vec<(usize, Direction)>,
    visits: Visits,
    /// For each tile that a repair has visited, the direction of the tile from which it came.
    back: Vec<Direction>,
}

impl Cover {
    /// A cover with one loop for each 2×2 cell.
    pub(crate) fn new(graph: &Graph) -> Self {
        let len = graph.board().mask_len();
        Self {
            loops: Loops::new(graph),
            undo_log: Vec::new(),
            visits: Visits::new(len),
            back: vec![Direction::Up; len],
        }
    }

    /// Links the fixed tile `end` to its free neighbour in direction `way`, or changes nothing and returns false.
    ///
    /// The new link is one too many for the neighbour, which drops another. That leaves a third tile short, so it makes
    /// a new one, and so on, until `end` itself drops its old link. This finds the shortest such chain.
    pub(crate) fn link(&mut self, graph: &Graph, path: &SnakePath, end: usize, way: Direction) -> bool {
        if self.loops.links(end).has(way) {
            return true;
        }
        let start = graph.step(end, way);
        self.visits.clear();
        self.visits.add(start);
        self.back[start] = way.opposite();
        let mut place = 0;
        while let Some(&tile) = self.visits.in_order().get(place) {
            let back = self.back[tile];
            let links = self.loops.links(tile);
            let changes = if links.has(back) { !links } else { links };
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
    pub(crate) fn join(&mut self, graph: &Graph, path: &SnakePath) -> bool {
        let head = path.head();
        let neck = path.fixed_tiles().iter().rev().nth(1).unwrap_or(&head);
        let way = self.loops.ahead(graph, head, *neck).expect("the snake keeps to the lanes");
        self.loops.join(graph, &mut self.visits, (head, way), path.tail(), |tile, way| self.undo_log.push((tile, way)))
    }

    /// Undoes some entries of the undo log, or redoes them: each is its own inverse.
    pub(crate) fn replay(&mut self, graph: &Graph, entries: std::ops::Range<usize>) {
        for entry in entries {
            let (tile, way) = self.undo_log[entry];
            self.loops.toggle(graph, tile, way);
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
        self.loops.toggle(graph, tile, way);
        self.undo_log.push((tile, way));
    }
}

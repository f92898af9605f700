//! A cycle round the board, and the way to any fruit along it.

use solver_api::Direction;
use solver_planning::{Graph, Loops, Visits};

/// The tile that a cycle leaves out on a board with two odd sides, and a diagonal neighbour that it can replace.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Twins {
    pub(crate) spare: usize,
    /// This tile is linked to the two tiles that are next to both twins.
    pub(crate) used: usize,
}

impl Twins {
    /// Finds a twin for the tile `spare`, which is on no loop.
    pub(crate) fn find(graph: &Graph, loops: &Loops, spare: usize) -> Option<Self> {
        let is_edge = |way| graph.exits(spare).has(way) || graph.entries(spare).has(way);
        Direction::ALL.into_iter().find_map(|way| {
            let used = graph.step(graph.step(spare, way), way.turn_right());
            let links = loops.links(used);
            let fits = is_edge(way) && is_edge(way.turn_right());
            (fits && links.has(way.opposite()) && links.has(way.turn_left())).then_some(Self { spare, used })
        })
    }

    /// Makes the loop through the used twin pass through the spare one instead.
    pub(crate) fn swap(&mut self, graph: &Graph, loops: &mut Loops) {
        for way in loops.links(self.used) {
            let between = graph.step(self.used, way);
            loops.toggle(graph, self.used, way);
            loops.toggle(graph, between, graph.way(between, self.spare));
        }
        std::mem::swap(&mut self.spare, &mut self.used);
    }
}

/// One loop through every tile, or through every tile but the spare twin.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Cycle {
    pub(crate) loops: Loops,
    pub(crate) twins: Option<Twins>,
}

impl Cycle {
    /// The cycle for a new snake of one tile, on `head`.
    pub(crate) fn of_cells(graph: &Graph, head: usize) -> Self {
        let mut loops = Loops::new(graph);
        let first = graph.tiles().next().expect("a board has tiles");
        let mut visits = Visits::new(graph.board().mask_len());
        let is_joined = loops.join(graph, &mut visits, (first, graph.way_round_cell(first)), first, |_, _| {});
        debug_assert!(is_joined, "neighbouring cells can always be joined");
        Self::through(graph, loops, head)
    }

    /// The cycle of `loops`, which leave out the bottom right corner if any tile, changed to pass through `head`.
    pub(crate) fn through(graph: &Graph, loops: Loops, head: usize) -> Self {
        let twins = graph.tiles().nth(graph.cycle_len()).and_then(|corner| Twins::find(graph, &loops, corner));
        let mut cycle = Self { loops, twins };
        cycle.include(graph, head);
        cycle
    }

    /// Puts `tile` on the cycle if it is the spare one.
    pub(crate) fn include(&mut self, graph: &Graph, tile: usize) {
        if let Some(twins) = &mut self.twins
            && twins.spare == tile
        {
            twins.swap(graph, &mut self.loops);
        }
    }

    /// Extends `path` along the cycle until it reaches `fruit`.
    ///
    /// The last `length` tiles of `path` are the snake, tail first, and lie on the cycle in its order. The snake may not
    /// start by going `behind`.
    pub(crate) fn follow(&mut self, graph: &Graph, path: &mut Vec<usize>, length: usize, behind: usize, fruit: usize) {
        let head = path[path.len() - 1];
        let ahead = self.loops.ahead(graph, head, behind).expect("the snake faces along its cycle");
        let replaced = self.twins.filter(|twins| twins.spare == fruit).map(|twins| twins.used);
        let is_last_fruit = length + 1 == graph.board().area();
        let start = path.len();
        for tile in self.loops.walk(graph, head, ahead) {
            // A snake on both twins would be out of the cycle's order, which only the winning move can afford.
            let may_swap = || is_last_fruit || !path[path.len() - length..].contains(&tile);
            let would_reverse = path.len() == start && behind == fruit;
            if tile == fruit || (Some(tile) == replaced && may_swap() && !would_reverse) {
                break;
            }
            path.push(tile);
        }
        path.push(fruit);
        self.include(graph, fruit);
    }
}

//! Distances that allow for when each tile of the body will clear. They do not check that a route is safe.

use solver_planning::{Graph, SnakePath, Visits, search_outwards};

/// Measures distances by breadth-first search, and keeps its memory from one search to the next.
#[derive(Clone)]
pub(crate) struct Distances {
    visits: Visits,
    to_fruit: Vec<Option<u16>>,
}

impl Distances {
    /// Makes room for searches of `graph`.
    pub(crate) fn new(graph: &Graph) -> Self {
        let len = graph.board().mask_len();
        Self { visits: Visits::new(len), to_fruit: vec![None; len] }
    }

    /// The fewest moves in which a snake that lies on the fixed tiles could reach `fruit`.
    pub(crate) fn earliest(&mut self, graph: &Graph, path: &SnakePath, fruit: usize) -> usize {
        search_outwards(graph, path, &mut self.visits, |_, tiles| tiles.contains(&fruit))
    }

    /// The sum of [`earliest`](Self::earliest) over the free tiles, where the next fruit may be.
    pub(crate) fn total(&mut self, graph: &Graph, path: &SnakePath) -> usize {
        let mut total = 0;
        let mut left = graph.cycle_len() - path.fixed_tiles().len();
        search_outwards(graph, path, &mut self.visits, |moves, tiles| {
            let free = tiles.iter().filter(|&&tile| path.is_free(tile)).count();
            total += moves * free;
            left -= free;
            left == 0
        });
        total
    }

    /// Measures [`to_fruit`](Self::to_fruit) for a snake that is to eat on move `deadline`.
    pub(crate) fn measure_to_fruit(&mut self, graph: &Graph, path: &SnakePath, fruit: usize, deadline: usize) {
        self.to_fruit.fill(None);
        self.to_fruit[fruit] = Some(0);
        self.visits.clear();
        self.visits.add(fruit);
        let mut place = 0;
        while let Some(&tile) = self.visits.in_order().get(place) {
            let distance = self.to_fruit[tile].map_or(0, |distance| distance + 1);
            let passed_at = deadline.saturating_sub(distance.into()).max(1);
            for from in graph.entries(tile).map(|way| graph.step(tile, way)) {
                if path.free_at(from) <= passed_at && self.visits.add(from) {
                    self.to_fruit[from] = Some(distance);
                }
            }
            place += 1;
        }
    }

    /// The moves from `tile` to the fruit, over tiles that clear in time.
    pub(crate) fn to_fruit(&self, tile: usize) -> Option<usize> {
        self.to_fruit[tile].map(usize::from)
    }
}

//! What a snake holds, after each fruit, to show that it will win.

use solver_planning::Graph;

use crate::cycle::Cycle;

/// A route that leaves the snake on a cycle, provided that it eats nothing on the way. It may have no moves.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Escape {
    pub(crate) tiles: Vec<usize>,
    pub(crate) cycle: Cycle,
}

/// A sure way back onto a cycle, wherever the fruit falls.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Proof {
    /// The first moves. They are legal however many fruit the snake eats while it makes them.
    pub(crate) lead_in: Vec<usize>,
    /// One or two escapes from the end of the lead-in. No tile that can then hold the fruit is on all of them.
    pub(crate) escapes: Vec<Escape>,
}

impl Proof {
    /// The proof for a snake that is one tile long or a stretch of `cycle`. If it faces against the lanes, they are
    /// reversed.
    pub(crate) fn at_start(graph: &mut Graph, cycle: Cycle, head: usize, behind: usize) -> Self {
        if cycle.loops.ahead(graph, head, behind).is_none() {
            graph.reverse();
        }
        Self::on(cycle)
    }

    /// The proof for a snake that is on `cycle`.
    pub(crate) fn on(cycle: Cycle) -> Self {
        Self { lead_in: Vec::new(), escapes: vec![Escape { tiles: Vec::new(), cycle }] }
    }

    /// The cycle at the end of the first escape.
    pub(crate) fn cycle(&self) -> &Cycle {
        &self.escapes[0].cycle
    }

    /// Returns the route to `fruit` that this proof guarantees, and becomes the proof for the snake that has eaten it.
    ///
    /// The snake is `body`, tail first, and has the tile `behind` at the back of its head.
    pub(crate) fn follow(&mut self, graph: &Graph, body: &[usize], behind: usize, fruit: usize) -> Vec<usize> {
        if let Some(place) = self.lead_in.iter().position(|&tile| tile == fruit) {
            return self.lead_in.drain(..=place).collect();
        }
        let escape = self.escapes.drain(..).find(|escape| !escape.tiles.contains(&fruit));
        let Escape { tiles, mut cycle } = escape.expect("some escape avoids the fruit");
        let mut path = [body, &self.lead_in, &tiles].concat();
        let behind = path.iter().rev().nth(1).map_or(behind, |&neck| neck);
        cycle.follow(graph, &mut path, body.len(), behind, fruit);
        *self = Self::on(cycle);
        path.split_off(body.len())
    }
}

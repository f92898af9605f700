//! The steps that the search has yet to try, and which of them it may skip.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use solver_api::Direction;
use solver_planning::Graph;

use crate::costs::{Cost, MOVE, Shape};

/// The effort, per tile of the board's side, that lets one more route use each edge of the graph.
const EFFORT_PER_ROUTE: usize = 30;
/// Estimates are rounded down to one move per this many tiles of the board's side, and perimeters are compared as
/// coarsely. Otherwise the search of a large board would keep changing between routes that are far apart and nearly
/// equal.
const SIDE_PER_TOLERANCE: usize = 12;

/// The last step of a route.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    /// The node of the search tree that the step starts from.
    pub(crate) from: usize,
    /// The direction of the step.
    pub(crate) way: Direction,
    /// Where the step leaves the route.
    pub(crate) end: RouteEnd,
}

/// The state of a route after its last step.
#[derive(Clone, Copy)]
pub(crate) struct RouteEnd {
    /// The tile that the route has reached.
    pub(crate) tile: usize,
    /// The length of the route.
    pub(crate) moves: usize,
    /// An estimate of the moves from here to the fruit.
    pub(crate) moves_left: usize,
    /// The shape that the route has given the snake.
    pub(crate) shape: Shape,
    /// Whether the route has kept to the old cycle. Such a route is sure to arrive, so it is never skipped.
    pub(crate) on_cycle: bool,
}

/// A priority queue of steps, which limits how many routes may use each edge of the graph.
#[derive(Clone)]
pub(crate) struct Frontier {
    routes_per_edge: usize,
    tolerance: i32,
    steps: Vec<Step>,
    /// Each entry is an estimate and an index into `steps`. The lowest estimate comes first, and among equals the
    /// newest.
    queue: BinaryHeap<(Reverse<Cost>, usize)>,
    /// The use of each edge, indexed by the tile that it enters and then by its direction.
    edge_use: Vec<[EdgeUse; 4]>,
}

/// What is known of the routes that have used one edge.
#[derive(Clone, Copy)]
struct EdgeUse {
    routes: u32,
    least_perimeter: i32,
}

const UNUSED: EdgeUse = EdgeUse { routes: 0, least_perimeter: i32::MAX };

impl Frontier {
    /// An empty frontier, whose limit on each edge rises with `effort`.
    pub(crate) fn new(graph: &Graph, effort: usize) -> Self {
        Self {
            routes_per_edge: 1 + effort / (EFFORT_PER_ROUTE * graph.side()),
            tolerance: (graph.side() / SIDE_PER_TOLERANCE) as i32,
            steps: Vec::new(),
            queue: BinaryHeap::new(),
            edge_use: vec![[UNUSED; 4]; graph.board().mask_len()],
        }
    }

    /// Forgets every step and every use of an edge.
    pub(crate) fn clear(&mut self) {
        for step in self.steps.drain(..) {
            self.edge_use[step.end.tile] = [UNUSED; 4];
        }
        self.queue.clear();
    }

    /// Queues `step`, unless it is over its edge's limit.
    pub(crate) fn push(&mut self, step: Step, estimate: Cost) {
        if !self.is_over_limit(&step) {
            let rounding = if self.tolerance == 0 { 0 } else { estimate.rem_euclid(MOVE * Cost::from(self.tolerance)) };
            self.queue.push((Reverse(estimate - rounding), self.steps.len()));
            self.steps.push(step);
        }
    }

    /// Removes the step with the lowest estimate among those within their edge's limit, and returns both.
    pub(crate) fn pop(&mut self) -> Option<(Step, Cost)> {
        loop {
            let (Reverse(estimate), place) = self.queue.pop()?;
            if !self.is_over_limit(&self.steps[place]) {
                return Some((self.steps[place], estimate));
            }
        }
    }

    /// Counts `step` towards its edge's limit.
    pub(crate) fn take(&mut self, step: &Step) {
        let edge_use = &mut self.edge_use[step.end.tile][step.way as usize];
        edge_use.routes += 1;
        edge_use.least_perimeter = edge_use.least_perimeter.min(step.end.shape.perimeter);
    }

    /// Whether enough routes have used the edge of this step. A route with less perimeter than any before it is exempt.
    /// That lets a long route beside the body get through where every short one would cut the free region in two.
    fn is_over_limit(&self, Step { way, end, .. }: &Step) -> bool {
        let edge_use = self.edge_use[end.tile][*way as usize];
        let has_less_perimeter = end.shape.perimeter + self.tolerance < edge_use.least_perimeter;
        edge_use.routes as usize >= self.routes_per_edge && !has_less_perimeter && !end.on_cycle
    }
}

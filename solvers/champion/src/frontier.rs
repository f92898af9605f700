//! The steps that the search has yet to try, and which of them it may skip.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use solver_api::Direction;

use crate::costs::{Cost, MOVE, Shape};
use crate::roads::Roads;

/// Each road admits one route more for this much effort per tile of the board's side.
const EFFORT_PER_ROUTE: usize = 30;
/// Differences count only beyond a grain, of one move or one side of perimeter for this much of the board's side.
/// Otherwise the search of a large board would keep changing between routes that are far apart and all but equal.
const SIDE_PER_GRAIN: usize = 12;

/// The last step of a route.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    /// The node of the tree that it starts from.
    pub(crate) from: usize,
    pub(crate) way: Direction,
    pub(crate) end: End,
}

/// Where a route stands.
#[derive(Clone, Copy)]
pub(crate) struct End {
    pub(crate) tile: usize,
    pub(crate) moves: usize,
    /// An estimate of the moves from here to the fruit.
    pub(crate) to_come: usize,
    pub(crate) shape: Shape,
    /// Whether the route has kept to the old cycle. That one is sure to arrive, so it is never crowded out.
    pub(crate) on_cycle: bool,
}

#[derive(Clone)]
pub(crate) struct Frontier {
    routes_per_road: usize,
    grain: i32,
    steps: Vec<Step>,
    /// Promises and places in `steps`: the best first, and of equals the newest.
    queue: BinaryHeap<(Reverse<Cost>, usize)>,
    /// By tile, and by the direction in which it is entered.
    traffic: Vec<[Traffic; 4]>,
}

/// The routes that have taken one road.
#[derive(Clone, Copy)]
struct Traffic {
    routes: u32,
    least_perimeter: i32,
}

const QUIET: Traffic = Traffic { routes: 0, least_perimeter: i32::MAX };

impl Frontier {
    pub(crate) fn new(roads: &Roads, effort: usize) -> Self {
        Self {
            routes_per_road: 1 + effort / (EFFORT_PER_ROUTE * roads.side()),
            grain: (roads.side() / SIDE_PER_GRAIN) as i32,
            steps: Vec::new(),
            queue: BinaryHeap::new(),
            traffic: vec![[QUIET; 4]; roads.board().mask_len()],
        }
    }

    pub(crate) fn clear(&mut self) {
        for step in self.steps.drain(..) {
            self.traffic[step.end.tile] = [QUIET; 4];
        }
        self.queue.clear();
    }

    pub(crate) fn push(&mut self, step: Step, promise: Cost) {
        if !self.is_crowded(&step) {
            let rounding = if self.grain == 0 { 0 } else { promise.rem_euclid(MOVE * Cost::from(self.grain)) };
            self.queue.push((Reverse(promise - rounding), self.steps.len()));
            self.steps.push(step);
        }
    }

    /// The most promising step that is not crowded out, and its promise.
    pub(crate) fn pop(&mut self) -> Option<(Step, Cost)> {
        loop {
            let (Reverse(promise), place) = self.queue.pop()?;
            if !self.is_crowded(&self.steps[place]) {
                return Some((self.steps[place], promise));
            }
        }
    }

    /// Counts `step` against the routes that its road admits.
    pub(crate) fn take(&mut self, step: &Step) {
        let traffic = &mut self.traffic[step.end.tile][step.way as usize];
        traffic.routes += 1;
        traffic.least_perimeter = traffic.least_perimeter.min(step.end.shape.perimeter);
    }

    /// A full road still admits a route with less perimeter than any before. That is how a long route which hugs the
    /// body gets through, where every short one would cut the free region in two.
    fn is_crowded(&self, Step { way, end, .. }: &Step) -> bool {
        let traffic = self.traffic[end.tile][*way as usize];
        let is_tighter = end.shape.perimeter + self.grain < traffic.least_perimeter;
        traffic.routes as usize >= self.routes_per_road && !is_tighter && !end.on_cycle
    }
}

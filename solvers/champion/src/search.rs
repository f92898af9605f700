//! The best-first search for a route to one fruit.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use solver_api::Direction;

use crate::costs::{Cost, Costs};
use crate::distances::Distances;
use crate::roads::Roads;
use crate::tree::{ROOT, Tree};

/// The route may turn out this many moves longer than expected, by when the tail will have cleared as many tiles more.
const SLACK: usize = 3;
const PATIENCE: usize = 4;
const DEADLINE: usize = 0;
/// Each road may be tried by one route for every so much effort, and by any number that improve on their perimeters.
const EFFORT_PER_TRY: usize = 3;
const MARGIN: Cost = 600;
/// Undoing or redoing this many steps, or judging this many tiles, is about as much work as a node, and counts as one.
const CHORES_PER_NODE: usize = 32;

/// Finds routes, and keeps its memory from one fruit to the next.
#[derive(Clone)]
pub(crate) struct Search {
    /// Nodes for each fruit, per tile of the board.
    effort: usize,
    distances: Distances,
    steps: BinaryHeap<Step>,
    /// By tile and by the direction in which it is entered.
    traffic: Vec<[Traffic; 4]>,
}

/// A step that has yet to be tried. The greatest is the most promising, or of equals the newest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Step {
    promise: Reverse<Cost>,
    from: usize,
    way: Direction,
    tile: usize,
    moves: usize,
    to_come: usize,
    perimeter: i32,
    /// Whether the whole route so far follows the old cycle. That one is sure to arrive, so it is never crowded out.
    on_cycle: bool,
}

/// The routes that have taken one road.
#[derive(Clone, Copy, Default)]
struct Traffic {
    routes: u32,
    least_perimeter: i32,
}

struct Arrival {
    node: usize,
    cost: Cost,
    promise: Cost,
}

impl Search {
    pub(crate) fn new(roads: &Roads, effort: usize) -> Self {
        let traffic = vec![Default::default(); roads.board().mask_len()];
        Self { effort, distances: Distances::new(roads), steps: BinaryHeap::new(), traffic }
    }

    /// Looks for a route from the end of the tree's track, which holds the body, to the free tile `fruit`.
    ///
    /// If it finds one, the track ends with the route and the cover is a cycle that holds the snake after it has eaten.
    /// Otherwise the cover is as it was.
    pub(crate) fn run(&mut self, roads: &Roads, tree: &mut Tree, behind: usize, fruit: usize) -> bool {
        let length = tree.track.tiles().len();
        let costs = Costs::new(roads, length);
        let earliest = self.distances.earliest(roads, &tree.track, fruit);
        self.distances.aim(roads, &tree.track, fruit, earliest + DEADLINE);
        tree.track.release(roads, earliest - 1 + SLACK);
        tree.restart();
        self.steps.clear();
        self.traffic.fill(Default::default());
        let start = Step {
            promise: Reverse(0),
            from: ROOT,
            way: Direction::Up,
            tile: tree.track.head(),
            moves: 0,
            to_come: earliest,
            perimeter: 0,
            on_cycle: true,
        };
        self.branch(roads, tree, costs, &start, behind);

        let margin = MARGIN * self.effort as Cost;
        let mut chores = 0;
        let mut best: Option<Arrival> = None;
        while let Some(step) = self.steps.pop() {
            let Reverse(promise) = step.promise;
            let is_hopeless = best.as_ref().is_some_and(|best| promise > best.promise + margin);
            if is_hopeless
                || chores / CHORES_PER_NODE >= self.effort * roads.lap() * if best.is_some() { 1 } else { PATIENCE }
            {
                break;
            }
            if step.tile != fruit && self.is_crowded(&step) {
                continue;
            }
            chores += CHORES_PER_NODE + tree.go_to(roads, step.from);
            let behind = tree.track.head();
            if !tree.grow(roads, step.way, step.moves + step.to_come - 1 + SLACK) {
                continue;
            }
            if step.tile != fruit {
                self.count(&step);
                self.branch(roads, tree, costs, &step, behind);
            } else if tree.pin(roads, length + 1) {
                chores += roads.lap();
                let cost = costs.on_arrival(roads, &tree.track, &mut self.distances, step.moves);
                if best.as_ref().is_none_or(|best| cost < best.cost) && tree.certify(roads) {
                    best = Some(Arrival { node: tree.current(), cost, promise });
                }
            }
        }
        tree.go_to(roads, best.as_ref().map_or(ROOT, |best| best.node));
        best.is_some()
    }

    /// Queues the legal steps that follow `last`, which led to the tree's current node.
    fn branch(&mut self, roads: &Roads, tree: &Tree, costs: Costs, last: &Step, behind: usize) {
        let (track, moves) = (&tree.track, last.moves + 1);
        for way in roads.exits(last.tile) {
            let tile = roads.step(last.tile, way);
            if tile == behind || track.opens(tile) > moves || moves > roads.lap() {
                continue;
            }
            let to_come = self.distances.to_fruit(tile).unwrap_or(last.to_come + 1);
            let perimeter = track.pins.perimeter + track.exposure(roads, tile);
            let on_rim = track.pins.on_rim + i32::from(roads.is_rim(tile));
            let promise = Reverse(costs.on_the_way(moves, to_come, perimeter, on_rim));
            let on_cycle = last.on_cycle && tree.cover.links(last.tile).has(way);
            self.steps.push(Step { promise, from: tree.current(), way, tile, moves, to_come, perimeter, on_cycle });
        }
    }

    /// A long route that hugs the body can pass where a short one would split the board, so it is let through as well.
    fn is_crowded(&self, step: &Step) -> bool {
        let traffic = self.traffic[step.tile][step.way as usize];
        let is_full = traffic.routes as usize * EFFORT_PER_TRY >= self.effort;
        is_full && step.perimeter >= traffic.least_perimeter && !step.on_cycle
    }

    fn count(&mut self, step: &Step) {
        let traffic = &mut self.traffic[step.tile][step.way as usize];
        if traffic.routes == 0 || step.perimeter < traffic.least_perimeter {
            traffic.least_perimeter = step.perimeter;
        }
        traffic.routes += 1;
    }
}

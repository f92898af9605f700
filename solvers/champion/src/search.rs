//! The best-first search for a route to one fruit.

use crate::costs::{Cost, Costs, Shape};
use crate::distances::Distances;
use crate::frontier::{End, Frontier, Step};
use crate::proof::{LONGEST_ESCAPE, Proof};
use crate::roads::Roads;
use crate::tree::{ROOT, Tree};

/// The nodes per tile of the board that the search may spend on finding any route at all.
const PATIENCE: usize = 40;
/// A route is expected to be a move longer than the shortest conceivable for this much of the board's side.
const SIDE_PER_DETOUR: usize = 4;
/// The search stops when no route promises to come within this, times the root of the effort, of the best.
const MARGIN: Cost = 190;

/// Finds routes, and keeps its memory from one fruit to the next.
#[derive(Clone)]
pub(crate) struct Search {
    /// The nodes that it may spend on improving the first route that it finds.
    effort: usize,
    /// The nodes that it may spend on finding that one.
    pub(crate) patience: usize,
    distances: Distances,
    frontier: Frontier,
}

struct Arrival {
    node: usize,
    proof: Proof,
    cost: Cost,
    promise: Cost,
}

impl Search {
    pub(crate) fn new(roads: &Roads, effort: usize) -> Self {
        let patience = PATIENCE * roads.lap() + effort;
        Self { effort, patience, distances: Distances::new(roads), frontier: Frontier::new(roads, effort) }
    }

    /// Looks for a route from the end of the tree's track, which holds the body, to the free tile `fruit`.
    ///
    /// If it finds one, it leaves the tree at the route's end. Otherwise the cover is as it was.
    pub(crate) fn run(&mut self, roads: &Roads, tree: &mut Tree, behind: usize, fruit: usize) -> Option<Proof> {
        let length = tree.track.tiles().len();
        let costs = Costs::new(roads, length);
        let start = self.start(roads, tree, fruit);
        self.branch(roads, tree, costs, start, behind);

        let margin = MARGIN * self.effort.isqrt() as Cost;
        let mut budget = self.patience;
        let mut best: Option<Arrival> = None;
        while let Some((step @ Step { end, .. }, promise)) = self.frontier.pop() {
            if tree.work() >= budget || best.as_ref().is_some_and(|best| promise > best.promise + margin) {
                break;
            }
            tree.go_to(roads, step.from);
            let behind = tree.track.head();
            if !tree.grow(roads, step.way, released(end)) {
                continue;
            }
            if end.tile != fruit {
                self.frontier.take(&step);
                self.branch(roads, tree, costs, end, behind);
                continue;
            }
            let node = tree.current();
            let cost =
                tree.judge(roads, length + 1, |track| costs.on_arrival(roads, track, &mut self.distances, end.moves));
            if best.as_ref().is_none_or(|best| cost < best.cost)
                && let Some(proof) = Proof::find(roads, tree, length + 1)
            {
                if best.is_none() {
                    budget = tree.work() + self.effort;
                }
                best = Some(Arrival { node, proof, cost, promise });
            }
        }
        tree.go_to(roads, best.as_ref().map_or(ROOT, |best| best.node));
        best.map(|best| best.proof)
    }

    /// Forgets the last fruit, and returns the route of no moves.
    fn start(&mut self, roads: &Roads, tree: &mut Tree, fruit: usize) -> End {
        let to_come = self.distances.earliest(roads, &tree.track, fruit);
        self.distances.aim(roads, &tree.track, fruit, to_come + roads.side() / SIDE_PER_DETOUR);
        let start = End { tile: tree.track.head(), moves: 0, to_come, shape: Shape::default(), on_cycle: true };
        tree.track.release(roads, released(start));
        tree.restart();
        self.frontier.clear();
        start
    }

    /// Queues the legal steps from the tree's current node, which is at `last`.
    fn branch(&mut self, roads: &Roads, tree: &Tree, costs: Costs, last: End, behind: usize) {
        let moves = last.moves + 1;
        for way in roads.exits(last.tile) {
            let tile = roads.step(last.tile, way);
            if tile == behind || tree.track.opens(tile) > moves || moves > roads.lap() {
                continue;
            }
            let to_come = self.distances.to_fruit(tile).unwrap_or(last.to_come + 1);
            let shape = costs.extend(last.shape, roads, &tree.track, tile, moves + to_come);
            let on_cycle = last.on_cycle && tree.cover.links[last.tile].has(way);
            let step = Step { from: tree.current(), way, end: End { tile, moves, to_come, shape, on_cycle } };
            self.frontier.push(step, costs.on_the_way(moves, to_come, shape));
        }
    }
}

/// The tiles that will have cleared when a route has reached the fruit and made its escape. No cycle need include them.
fn released(End { moves, to_come, .. }: End) -> usize {
    moves + to_come - 1 + LONGEST_ESCAPE
}

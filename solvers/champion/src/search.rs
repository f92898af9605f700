//! The best-first search for a route to one fruit.

use solver_planning::Graph;

use crate::costs::{Cost, Costs, Shape};
use crate::distances::Distances;
use crate::frontier::{Frontier, RouteEnd, Step};
use crate::proof::{LONGEST_ESCAPE, Proof};
use crate::tree::{ROOT, Tree};

/// The nodes per tile of the board that the search may spend on finding any route at all.
const FIRST_ROUTE_NODES_PER_TILE: usize = 40;
/// A route is expected to exceed the shortest possible by one move per this many tiles of the board's side.
const SIDE_PER_DETOUR: usize = 4;
/// The search stops when every estimate left exceeds that of the best route by this much, times the square root of the
/// effort.
const MARGIN: Cost = 190;

/// Finds routes, and keeps its memory from one fruit to the next.
#[derive(Clone)]
pub(crate) struct Search {
    /// The nodes that it may spend on improving the first route that it finds.
    effort: usize,
    /// The nodes that it may spend on finding the first route.
    pub(crate) first_route_budget: usize,
    distances: Distances,
    frontier: Frontier,
}

/// A route that reaches the fruit and is proved safe.
struct Arrival {
    node: usize,
    proof: Proof,
    cost: Cost,
    estimate: Cost,
}

impl Search {
    pub(crate) fn new(graph: &Graph, effort: usize) -> Self {
        let first_route_budget = FIRST_ROUTE_NODES_PER_TILE * graph.cycle_len() + effort;
        Self { effort, first_route_budget, distances: Distances::new(graph), frontier: Frontier::new(graph, effort) }
    }

    /// Looks for a route from the end of the tree's path, which holds the body, to the free tile `fruit`.
    ///
    /// If it finds one, it leaves the tree at the route's end. Otherwise the cover is as it was.
    pub(crate) fn run(&mut self, graph: &Graph, tree: &mut Tree, behind: usize, fruit: usize) -> Option<Proof> {
        let length = tree.path.tiles().len();
        let costs = Costs::new(graph, length);
        let start = self.start(graph, tree, fruit);
        self.queue_steps(graph, tree, costs, start, behind);

        let margin = MARGIN * self.effort.isqrt() as Cost;
        let mut budget = self.first_route_budget;
        let mut best: Option<Arrival> = None;
        while let Some((step @ Step { end, .. }, estimate)) = self.frontier.pop() {
            if tree.work() >= budget || best.as_ref().is_some_and(|best| estimate > best.estimate + margin) {
                break;
            }
            tree.go_to(graph, step.from);
            let behind = tree.path.head();
            if !tree.try_step(graph, step.way, released(end)) {
                continue;
            }
            if end.tile != fruit {
                self.frontier.take(&step);
                self.queue_steps(graph, tree, costs, end, behind);
                continue;
            }
            let node = tree.current();
            let cost =
                tree.evaluate(graph, length + 1, |path| costs.on_arrival(graph, path, &mut self.distances, end.moves));
            if best.as_ref().is_none_or(|best| cost < best.cost)
                && let Some(proof) = Proof::find(graph, tree, length + 1)
            {
                if best.is_none() {
                    budget = tree.work() + self.effort;
                }
                best = Some(Arrival { node, proof, cost, estimate });
            }
        }
        tree.go_to(graph, best.as_ref().map_or(ROOT, |best| best.node));
        best.map(|best| best.proof)
    }

    /// Forgets the last search, and returns the end of the route that has no moves yet.
    fn start(&mut self, graph: &Graph, tree: &mut Tree, fruit: usize) -> RouteEnd {
        let moves_left = self.distances.earliest(graph, &tree.path, fruit);
        self.distances.measure_to_fruit(graph, &tree.path, fruit, moves_left + graph.side() / SIDE_PER_DETOUR);
        let start = RouteEnd { tile: tree.path.head(), moves: 0, moves_left, shape: Shape::default(), on_cycle: true };
        tree.path.release(graph, released(start));
        tree.restart();
        self.frontier.clear();
        start
    }

    /// Queues the legal steps from the tree's current node, which is at `last`.
    fn queue_steps(&mut self, graph: &Graph, tree: &Tree, costs: Costs, last: RouteEnd, behind: usize) {
        let moves = last.moves + 1;
        for way in graph.exits(last.tile) {
            let tile = graph.step(last.tile, way);
            if tile == behind || tree.path.free_at(tile) > moves || moves > graph.cycle_len() {
                continue;
            }
            let moves_left = self.distances.to_fruit(tile).unwrap_or(last.moves_left + 1);
            let shape = costs.extend(last.shape, graph, &tree.path, tile, moves + moves_left);
            let on_cycle = last.on_cycle && tree.cover.loops.links(last.tile).has(way);
            let step = Step { from: tree.current(), way, end: RouteEnd { tile, moves, moves_left, shape, on_cycle } };
            self.frontier.push(step, costs.estimate(moves, moves_left, shape));
        }
    }
}

/// The number of tiles that will have cleared once a route has reached the fruit and made an escape. The cycle at the
/// end of that escape need not follow them.
fn released(RouteEnd { moves, moves_left, .. }: RouteEnd) -> usize {
    moves + moves_left - 1 + LONGEST_ESCAPE
}

//! The search for a route to one fruit.

use solver_planning::{Graph, SnakePath, search_outwards};

use crate::beam::{Beam, Step};
use crate::chain::Chains;
use crate::costs::{Cost, Costs, Cut};
use crate::cover::Cover;
use crate::cycle::Cycle;
use crate::proof::Proof;
use crate::prover::Prover;
use crate::timetable::Timetable;

/// The horizon of the first pass, as a percentage of the board's side.
const NEAR_PERCENT_OF_SIDE: usize = 20;
/// The horizon of the second pass is this percentage of the board's side, plus the next one.
const FAR_PERCENT_OF_SIDE: usize = 110;
/// The percentage of the free tiles that is added to the horizon of the second pass.
const FAR_PERCENT_OF_FREE: usize = 22;
/// No horizon is more than this many times the board's shorter side.
const FARTHEST_SIDES: usize = 4;
/// A pass drops the routes whose estimate exceeds that of one that has arrived by more than this.
const MARGIN: Cost = 6000;
/// On a board with a longer side than this, the beam is narrower in proportion, so that a move takes no longer.
const FULL_WIDTH_UP_TO_SIDE: usize = 30;
/// The beam holds at most this many routes for each tile of the board's shorter side, since a narrow board has few
/// ways that differ.
const ROUTES_PER_TILE_ACROSS: usize = 10;
/// The steps that searches for escapes may try for one fruit.
const PROOF_BUDGET: usize = 3000;

/// A route to the fruit, and the proof that the snake will win after it.
pub(crate) struct Plan {
    pub(crate) route: Vec<usize>,
    /// A route that fills the board needs no proof.
    pub(crate) proof: Option<Proof>,
    cost: Cost,
}

/// The position for which a route is wanted.
#[derive(Clone, Copy)]
pub(crate) struct Problem<'a> {
    pub(crate) graph: &'a Graph,
    /// The snake, with every tile fixed.
    pub(crate) body: &'a SnakePath,
    /// The tile at the back of the head, which the first move may not enter.
    pub(crate) behind: usize,
    pub(crate) fruit: usize,
}

/// One beam search from the head to the fruit.
#[derive(Clone, Copy)]
struct Pass {
    /// The pass keeps the routes after which the snake might be on a cycle within this many moves of eating.
    horizon: usize,
    /// Whether a route may cut the free region in two, where the tiles that clear within the horizon count as free.
    may_cut: bool,
}

/// Finds routes, and keeps its memory from one fruit to the next.
#[derive(Clone)]
pub(crate) struct Search {
    /// The most routes of each length that a pass keeps.
    pub(crate) width: usize,
    beam: Beam,
    steps: Vec<Step>,
    chains: Chains,
    timetable: Timetable,
    proof_budget: usize,
}

impl Search {
    pub(crate) fn new(graph: &Graph, width: usize) -> Self {
        let scaled = (width * FULL_WIDTH_UP_TO_SIDE).div_ceil(graph.side().max(FULL_WIDTH_UP_TO_SIDE));
        Self {
            width: scaled.min(ROUTES_PER_TILE_ACROSS * shorter_side(graph)),
            beam: Beam::new(graph),
            steps: Vec::new(),
            chains: Chains::new(graph),
            timetable: Timetable::new(graph),
            proof_budget: 0,
        }
    }

    /// The cheapest route that it finds and can prove safe. Any `cycle` will do, but one that is close to the body
    /// needs fewer repairs.
    pub(crate) fn run(&mut self, problem: Problem, cycle: &Cycle) -> Option<Plan> {
        let Problem { graph, body, fruit, .. } = problem;
        let length = body.tiles().len();
        let earliest = search_outwards(graph, body, &mut self.chains.visits, |_, tiles| tiles.contains(&fruit));
        self.timetable.measure(graph, body, fruit, earliest);
        self.proof_budget = PROOF_BUDGET;

        let mut best = None;
        for pass in passes(graph, length) {
            let mut root = Cover::new(graph, body.clone(), cycle);
            root.fix(graph, &mut self.chains, length.saturating_sub((earliest - 1 + pass.horizon).max(1)).max(1));
            self.beam.restart(&root);
            self.run_pass(problem, pass, &mut root, &mut best);
        }
        best
    }

    /// Extends the beam move by move, and replaces `best` with any cheaper plan. `scratch` is overwritten.
    fn run_pass(&mut self, problem: Problem, pass: Pass, scratch: &mut Cover, best: &mut Option<Plan>) {
        let Problem { graph, body, fruit, .. } = problem;
        let mut cutoff = Cost::MAX;
        for moves in 1..=graph.board().area() + body.tiles().len() {
            self.list_steps(problem, pass, moves, cutoff);
            if self.steps.is_empty() {
                break;
            }
            for place in 0..self.steps.len() {
                let step = self.steps[place];
                if step.estimate > cutoff {
                    break;
                } else if step.tile == fruit {
                    scratch.copy_from(&self.beam.routes()[step.route].cover);
                    if self.arrive(problem, scratch, step, best) {
                        cutoff = cutoff.min(step.estimate + MARGIN);
                    }
                } else if self.beam.accepted() < self.width {
                    self.beam.offer(graph, &mut self.chains, step);
                }
            }
            self.beam.advance(graph);
        }
    }

    /// Lists the steps that could be move number `moves` of a route, from the lowest estimate up to `cutoff`.
    fn list_steps(&mut self, problem: Problem, pass: Pass, moves: usize, cutoff: Cost) {
        let Problem { graph, body, behind, .. } = problem;
        let costs = Costs::new(graph, body.tiles().len());
        self.steps.clear();
        for (place, route) in self.beam.routes().iter().enumerate() {
            let path = &route.cover.path;
            let behind = if moves == 1 { behind } else { path.tiles()[path.tiles().len() - 2] };
            for way in graph.exits(path.head()) {
                let tile = graph.step(path.head(), way);
                if tile == behind || path.free_at(tile) > moves || !path.is_free(tile) {
                    continue;
                }
                let cut = cut_by(graph, path, tile);
                if cut == Some(Cut::Other) && !pass.may_cut {
                    continue;
                }
                let eats_at = self.timetable.eats_at(tile, moves);
                let (shape, estimate) = costs.step(graph, path, route.shape, (tile, cut), eats_at);
                if estimate <= cutoff {
                    // The tail has to be released before the head can enter its tile on the next move.
                    let released = (eats_at - 1 + pass.horizon).max(moves + 1);
                    self.steps.push(Step { route: place, way, tile, released, shape, estimate });
                }
            }
        }
        self.steps.sort_by_key(|step| step.estimate);
    }

    /// Takes `step` to the fruit from the end of `cover`, and makes the route the `best` if it is cheaper and safe.
    ///
    /// Returns false if the route turned out to have no proof.
    fn arrive(&mut self, problem: Problem, cover: &mut Cover, step: Step, best: &mut Option<Plan>) -> bool {
        let Problem { graph, body, fruit, .. } = problem;
        let length = body.tiles().len();
        let route = [&cover.path.tiles()[length..], &[fruit]].concat();
        let is_cheaper = |cost| best.as_ref().is_none_or(|best| cost < best.cost);
        if length + 1 == graph.board().area() {
            let cost = route.len() as Cost;
            if is_cheaper(cost) {
                *best = Some(Plan { route, proof: None, cost });
            }
            return true;
        }
        if !cover.link_head(graph, &mut self.chains, step.way) {
            return false;
        }
        cover.path.advance(graph, fruit);
        cover.path.release(graph, route.len() - 1);

        let costs = Costs::new(graph, length);
        let fixed = cover.path.fixed;
        while cover.path.fixed_tiles().len() <= length {
            cover.path.fix_last_released(graph);
        }
        let cost = costs.on_arrival(graph, &cover.path, &mut self.chains.visits, route.len());
        cover.path.fixed = fixed;
        if !is_cheaper(cost) {
            return true;
        }

        let prover =
            Prover { graph, chains: &mut self.chains, cover, length: length + 1, budget: &mut self.proof_budget };
        let Some(finding) = prover.prove() else { return false };
        let cost = cost + costs.of_proof(&finding);
        if is_cheaper(cost) {
            *best = Some(Plan { route, proof: Some(finding.proof), cost });
        }
        true
    }
}

/// A cautious pass, whose routes are easy to prove safe, and a bold one, whose routes are shorter.
fn passes(graph: &Graph, length: usize) -> [Pass; 2] {
    let farthest = FARTHEST_SIDES * shorter_side(graph);
    let near = NEAR_PERCENT_OF_SIDE * graph.side() / 100;
    let far = (FAR_PERCENT_OF_SIDE * graph.side() + FAR_PERCENT_OF_FREE * (graph.board().area() - length)) / 100;
    [Pass { horizon: near, may_cut: graph.has_lanes() }, Pass { horizon: far.min(farthest), may_cut: false }]
}

fn shorter_side(graph: &Graph) -> usize {
    graph.board().width().min(graph.board().height()) as usize
}

/// How a step to `tile` would cut the free region, if at all.
fn cut_by(graph: &Graph, path: &SnakePath, tile: usize) -> Option<Cut> {
    // Such a neighbour has `tile` on one side, and the body or the wall on the other three.
    let is_enclosed = |neighbour| path.is_free(neighbour) && path.perimeter_change(graph, neighbour) == -2;
    let may_be_spare = || graph.board().area() % 2 == 1 && graph.neighbours(tile).into_iter().any(is_enclosed);
    path.would_split(graph, tile).then(|| if may_be_spare() { Cut::Spare } else { Cut::Other })
}

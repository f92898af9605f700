//! The `grandmaster` solver.
//!
//! Whenever it eats, the snake has a `proof`: a sure way back onto a `cycle` through every tile, wherever the fruit
//! falls. It takes another route only if that ends with a new proof. `docs/grandmaster.md` gives the whole argument.
//! A snake that starts with a body has no proof yet, and `solver_search::Homing` steers it until one is found.
//!
//! The `search` extends a `beam` of routes move by move, and ranks them by their `costs` and by a `timetable` of the
//! ways to the fruit. Each route has a `cover`, a set of loops that a `chain` of changes repairs at every step. When a
//! route reaches the fruit, the `prover` looks for its proof.

mod beam;
mod chain;
mod costs;
mod cover;
mod cycle;
mod proof;
mod prover;
mod search;
#[cfg(test)]
mod tests;
mod timetable;

use std::collections::VecDeque;

use solver_api::prelude::*;
use solver_planning::{Graph, Loops, SnakePath};
use solver_search::Homing;

use crate::cycle::Cycle;
use crate::proof::Proof;
use crate::search::{Problem, Search};

/// The widest beam allowed. There is a limit because every route of the beam holds a copy of the board.
const MAX_WIDTH: usize = 256;
/// A snake with no proof waits a move between searches for each so many tiles, since a search costs more on a large board.
const TILES_PER_MOVE_BETWEEN_SEARCHES: u64 = 100;
/// A snake that has no proof after this many laps of the board is too long to get into the lanes, and plays without them.
const LAPS_TO_FIND_LANES: u64 = 3;
/// On a larger board it never does, because one search without lanes would take too long.
const LARGEST_AREA_WITHOUT_LANES: u64 = 1600;

#[derive(Clone)]
struct Grandmaster {
    graph: Graph,
    search: Search,
    /// Leads a snake that starts with a body towards a cycle, until it has a proof.
    homing: Homing,
    /// The proof for the snake at the end of `route`. There is none until the first is found, or for the winning route.
    proof: Option<Proof>,
    /// The tiles that the snake has yet to enter, preceded by the one that its last move entered.
    route: VecDeque<usize>,
}

impl Grandmaster {
    fn on(graph: Graph, width: usize) -> Self {
        Self { search: Search::new(&graph, width), graph, homing: Homing::new(), proof: None, route: VecDeque::new() }
    }

    /// Fills `route` with a safe way to the fruit or, while there is no proof, with a move towards one.
    fn plan(&mut self, view: &View) {
        let board = view.board();
        let [head, behind, fruit] =
            [view.head(), view.head().step(view.heading().opposite()), view.fruit()].map(|tile| board.index(tile));
        let mut body = SnakePath::new(&self.graph);
        body.reset(&self.graph, view.body().iter().rev().map(|&tile| board.index(tile)));

        let Self { graph, search, homing, proof, route } = self;
        let held = match proof {
            Some(held) => held,
            None if view.body().len() == 1 => {
                let cycle = Cycle::of_cells(graph, head);
                proof.insert(Proof::at_start(graph, cycle, head, behind))
            }
            None => {
                let comb = Cycle::through(graph, Loops::comb(graph), head);
                // The search needs no proof to start from, and any route that it finds ends with one.
                if prepare_search(graph, body.tiles(), view.tick())
                    && let Some(plan) = search.run(Problem { graph, body: &body, behind, fruit }, &comb)
                {
                    (*route, *proof) = (plan.route.into(), plan.proof);
                    return;
                }
                if !homing.is_home(view, || Loops::comb(graph).lap(graph)) {
                    return route.extend(homing.next_move(view).map(|way| graph.step(head, way)));
                }
                proof.insert(Proof::at_start(graph, comb, head, behind))
            }
        };
        match search.run(Problem { graph, body: &body, behind, fruit }, held.cycle()) {
            Some(plan) => (*route, *proof) = (plan.route.into(), plan.proof),
            None => *route = held.follow(graph, body.tiles(), behind, fruit).into(),
        }
    }
}

/// Tells whether a snake that has gone `moves` without a proof should search for one now. The search needs `body`, which
/// is tail first, to keep to the lanes, so they may be reversed or given up.
fn prepare_search(graph: &mut Graph, body: &[usize], moves: u64) -> bool {
    let (board, area) = (graph.board(), graph.board().area() as u64);
    if graph.has_lanes() && moves >= LAPS_TO_FIND_LANES * area && area <= LARGEST_AREA_WITHOUT_LANES {
        *graph = Graph::with_every_tile(board, false);
    }
    let keeps_to = |graph: &Graph| body.windows(2).all(|step| graph.exits(step[0]).has(graph.way(step[0], step[1])));
    if !keeps_to(graph) {
        graph.reverse();
    }
    moves.is_multiple_of(area.div_ceil(TILES_PER_MOVE_BETWEEN_SEARCHES)) && keeps_to(graph)
}

/// Whether to play `board` in one-way lanes. A long narrow board suits them too, if whole pairs of lanes fit across it.
fn suits_lanes(board: Board) -> bool {
    let across = board.width().min(board.height());
    Graph::suits_lanes(board) || (board.area() > Graph::LANES_ABOVE_AREA && across % 2 == 0)
}

impl Solver for Grandmaster {
    const NAME: &'static str = "grandmaster";
    const OPTIONS: &'static [SolverOption] =
        &[SolverOption::new("width", "64", "routes of each length that the search keeps: 0 to 256")];

    fn new(setup: &Setup) -> Result<Self, SetupError> {
        let board = setup.board();
        match setup.option("width")? {
            width @ ..=MAX_WIDTH => Ok(Self::on(Graph::with_every_tile(board, suits_lanes(board)), width)),
            width => Err(SetupError::new(format!("width={width} is too high: choose from 0 to {MAX_WIDTH}"))),
        }
    }

    fn next_move(&mut self, view: &View) -> Option<Direction> {
        self.route.pop_front();
        if self.route.is_empty() {
            self.plan(view);
        }
        view.head().direction_to(view.board().tile_at(*self.route.front()?))
    }

    fn mark(&self, view: &View, marks: &mut Marks) {
        if let Some(proof) = &self.proof {
            marks.cycle(proof.cycle().loops.lap(&self.graph));
        }
        marks.route(self.route.iter().map(|&tile| view.board().tile_at(tile)));
    }
}

export_solver!(Grandmaster);

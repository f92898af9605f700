//! The `grandmaster` solver.
//!
//! Whenever it eats, the snake has a `proof`: a sure way back onto a `cycle` through every tile, wherever the fruit
//! falls. It takes another route only if that ends with a new proof. `docs/grandmaster.md` gives the whole argument.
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
use solver_planning::{Graph, SnakePath};

use crate::proof::Proof;
use crate::search::{Problem, Search};

/// The widest beam allowed. There is a limit because every route of the beam holds a copy of the board.
const MAX_WIDTH: usize = 256;

#[derive(Clone)]
struct Grandmaster {
    graph: Graph,
    search: Search,
    /// The proof for the snake at the end of `route`. There is none before the first move, or for the winning route.
    proof: Option<Proof>,
    /// The tiles that the snake has yet to enter, preceded by the one that its last move entered.
    route: VecDeque<usize>,
}

impl Grandmaster {
    fn on(graph: Graph, width: usize) -> Self {
        Self { search: Search::new(&graph, width), graph, proof: None, route: VecDeque::new() }
    }

    /// Fills `route` with a safe way to the fruit.
    fn plan(&mut self, view: &View) {
        let board = view.board();
        let [head, behind, fruit] =
            [view.head(), view.head().step(view.heading().opposite()), view.fruit()].map(|tile| board.index(tile));
        let proof = self.proof.get_or_insert_with(|| Proof::at_start(&mut self.graph, head, behind));
        let graph = &self.graph;
        let mut body = SnakePath::new(graph);
        body.reset(graph, view.body().iter().rev().map(|&tile| board.index(tile)));

        if let Some(plan) = self.search.run(Problem { graph, body: &body, behind, fruit }, proof.cycle()) {
            self.route = plan.route.into();
            self.proof = plan.proof;
        } else {
            self.route = proof.follow(graph, body.tiles(), behind, fruit).into();
        }
    }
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
        let Self { graph, proof, route, .. } = self;
        let locate = |tile| view.board().tile_at(tile);
        if let Some(loops) = proof.as_ref().map(|proof| &proof.cycle().loops)
            && let Some((start, way)) =
                graph.tiles().find_map(|tile| Some((tile, (loops.links(tile) & graph.exits(tile)).next()?)))
        {
            marks.cycle(loops.walk(graph, start, way).take(graph.cycle_len()).map(locate));
        }
        marks.route(route.iter().copied().map(locate));
    }
}

export_solver!(Grandmaster);

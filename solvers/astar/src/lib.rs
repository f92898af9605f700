//! The `astar` solver.

use solver_api::prelude::*;
use solver_search::{AStar, Follower, Regen};

/// Plays as `shortest` does, but finds its routes with A*.
struct Guided(Follower<AStar>);

impl Solver for Guided {
    const NAME: &'static str = "astar";
    const OPTIONS: &'static [SolverOption] = &[Regen::Tick.as_option()];

    fn new(setup: &Setup) -> Result<Self, SetupError> {
        Ok(Self(Follower::new(AStar::new(), Regen::from_setup(setup)?, setup.rng())))
    }

    fn next_move(&mut self, view: &View) -> Option<Direction> {
        self.0.next_move(view)
    }

    fn mark(&self, view: &View, marks: &mut Marks) {
        self.0.mark(view, marks);
    }
}

export_solver!(Guided);

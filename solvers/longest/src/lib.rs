//! The `longest` solver.
//!
//! It plans once for each fruit, since a route that is stretched afresh every tick seldom arrives.

use solver_api::prelude::*;
use solver_search::{Follower, Longest, Regen};

/// Takes the long way to each fruit. It plans once a fruit, since a route stretched afresh every tick seldom arrives.
struct Roundabout(Follower<Longest>);

impl Solver for Roundabout {
    const NAME: &'static str = "longest";
    const OPTIONS: &'static [SolverOption] = &[Regen::Fruit.as_option()];

    fn new(setup: &Setup) -> Result<Self, SetupError> {
        Ok(Self(Follower::new(Longest::new(), Regen::from_setup(setup)?, setup.rng())))
    }

    fn next_move(&mut self, view: &View) -> Option<Direction> {
        self.0.next_move(view)
    }

    fn mark(&self, view: &View, marks: &mut Marks) {
        self.0.mark(view, marks);
    }
}

export_solver!(Roundabout);

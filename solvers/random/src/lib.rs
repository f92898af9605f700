//! The `random` solver.

use solver_api::prelude::*;

/// Chooses uniformly among the legal moves, and gives up when there is none.
pub struct Random(Rng);

impl Solver for Random {
    const NAME: &'static str = "random";

    fn new(setup: &Setup) -> Result<Self, SetupError> {
        Ok(Self(setup.rng()))
    }

    #[inline]
    fn next_move(&mut self, view: &View) -> Option<Direction> {
        self.0.choose(view.legal_moves())
    }
}

export_solver!(Random);

//! The `hamiltonian` solver.

use solver_api::prelude::*;
use solver_search::Cycle;

/// Goes round one cycle until the board is full.
struct Hamiltonian(Cycle);

impl Solver for Hamiltonian {
    const NAME: &'static str = "hamiltonian";

    fn new(setup: &Setup) -> Result<Self, SetupError> {
        Ok(Self(Cycle::new(setup.board())))
    }

    fn next_move(&mut self, view: &View) -> Option<Direction> {
        Some(self.0.follow(view))
    }

    fn mark(&self, _view: &View, marks: &mut Marks) {
        self.0.mark(marks);
    }
}

export_solver!(Hamiltonian);

//! The `hamiltonian` solver.

use solver_api::prelude::*;
use solver_search::{Cycle, Homing};

/// Goes round one cycle until the board is full.
struct Hamiltonian {
    cycle: Cycle,
    homing: Homing,
}

impl Solver for Hamiltonian {
    const NAME: &'static str = "hamiltonian";

    fn new(setup: &Setup) -> Result<Self, SetupError> {
        Ok(Self { cycle: Cycle::new(setup.board()), homing: Homing::new() })
    }

    fn next_move(&mut self, view: &View) -> Option<Direction> {
        if !self.homing.is_home(view, || self.cycle.tiles().to_vec()) {
            return self.homing.next_move(view);
        }
        Some(self.cycle.follow(view))
    }

    fn mark(&self, _view: &View, marks: &mut Marks) {
        self.cycle.mark(marks);
    }
}

export_solver!(Hamiltonian);

//! The `hamiltonian` solver.
//!
//! It always wins. The body is an unbroken stretch of the cycle, so the tile ahead is free until the board is full, and
//! a lap meets the fruit.
//!
//! A board with two odd sides has no full cycle: a cycle alternates between the colours of a chessboard, and one colour
//! has a tile more. There two tiles, the *twins*, share one place in the cycle, and each lap takes whichever holds the
//! fruit. The snake thus eats until it fills every place. Then the one free tile is a twin, and holds the last fruit.
//! The head follows the tail until the twins come round, and eats it.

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

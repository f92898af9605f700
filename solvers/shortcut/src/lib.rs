//! The `shortcut` solver.
//!
//! It always wins. The body may have gaps, but it stays in the cycle's order. So the next tile of the cycle is free or
//! the tail, and both are safe. No cut passes the fruit or the tail, so every move gains on the fruit, and it is
//! reached within two laps.
//!
//! Two more rules are needed. The snake never cuts to the tile just behind it in the cycle, after which the way on
//! would be backwards. And on a board with two odd sides, it leaves a fruit on one twin while the tail is on the other,
//! unless that fruit is the last. A lap later the gaps have closed, and the twins are free.

use solver_api::prelude::*;
use solver_search::{Cycle, Homing};

/// Cuts across a cycle until it covers 3/7 of the board. From then on, the gaps that cuts leave cost more than they save.
struct Shortcut {
    cycle: Cycle,
    homing: Homing,
}

impl Solver for Shortcut {
    const NAME: &'static str = "shortcut";

    fn new(setup: &Setup) -> Result<Self, SetupError> {
        Ok(Self { cycle: Cycle::new(setup.board()), homing: Homing::new() })
    }

    fn next_move(&mut self, view: &View) -> Option<Direction> {
        if !self.homing.is_home(view, || self.cycle.tiles().to_vec()) {
            return self.homing.next_move(view);
        }
        let is_short = 7 * view.body().len() < 3 * view.board().area();
        Some(if is_short { self.cycle.shortcut(view) } else { self.cycle.follow(view) })
    }

    fn mark(&self, _view: &View, marks: &mut Marks) {
        self.cycle.mark(marks);
    }
}

export_solver!(Shortcut);

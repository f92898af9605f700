//! The `shortcut` solver.

use solver_api::prelude::*;
use solver_search::Cycle;

/// Cuts across a cycle until it covers 3/7 of the board. From then on, the gaps that cuts leave cost more than they save.
struct Shortcut(Cycle);

impl Solver for Shortcut {
    const NAME: &'static str = "shortcut";

    fn new(setup: &Setup) -> Result<Self, SetupError> {
        Ok(Self(Cycle::new(setup.board())))
    }

    fn next_move(&mut self, view: &View) -> Option<Direction> {
        let is_short = 7 * view.body().len() < 3 * view.board().area();
        Some(if is_short { self.0.shortcut(view) } else { self.0.follow(view) })
    }

    fn mark(&self, _view: &View, marks: &mut Marks) {
        self.0.mark(marks);
    }
}

export_solver!(Shortcut);

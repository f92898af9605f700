//! The `cell-tree` solver.

use solver_api::prelude::*;

/// Takes the shortest route along the lanes of 2×2 cells that leaves a cycle through every tile possible.
struct CellTree(solver_search::CellTree);

impl Solver for CellTree {
    const NAME: &'static str = "cell-tree";

    fn new(setup: &Setup) -> Result<Self, SetupError> {
        let board = setup.board();
        solver_search::CellTree::new(board).map(Self).ok_or_else(|| {
            SetupError::new(format!(
                "{board} has no cycle through every tile: make one side even, or use `shortcut`, which wins any board"
            ))
        })
    }

    fn next_move(&mut self, view: &View) -> Option<Direction> {
        self.0.next_move(view)
    }

    fn mark(&self, _view: &View, marks: &mut Marks) {
        self.0.mark(marks);
    }
}

export_solver!(CellTree);

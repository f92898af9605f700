//! The `cell-tree` solver.
//!
//! It always wins. The board is cut into 2×2 cells, and its rows and columns are one-way by turns. So each tile has two
//! exits: on round its cell, or across to the next. Any tree that joins all the cells is a cycle through every tile.
//!
//! A move across joins two cells. A move round the cell puts a fence between two of its corners, where the whole rim
//! counts as one corner. A loop of joins would split the cycle, and a loop of fences would shut cells out. If the body
//! makes neither, its joins extend to a tree that crosses no fence. So it lies on a cycle, and has a move that keeps it
//! there.
//!
//! For each fruit, a breadth-first search along the lanes proposes a route. The solver takes it if the body has no loop
//! of either kind on arrival. Otherwise it makes one move that adds no loop, and searches again at the next fork. For
//! these single moves it counts the tail as still where it was at the last meal. They therefore never visit a tile
//! twice, and within a lap they meet the fruit or lead to a route that does.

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

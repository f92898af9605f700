//! Puts games that finish in any order back in game order. An index is a game's place in the plan's `GameSet`.

use std::collections::VecDeque;

use arena_game::{FaultStreak, GameSummary};

/// An index, and each solver's result for that game.
pub(super) type Row<'a> = (u64, &'a mut [Option<GameSummary>]);

pub(super) struct Rows {
    /// The index of the next row to come out, and of the front of each column.
    front: u64,
    columns: Vec<Column>,
    row: Vec<Option<GameSummary>>,
}

/// One solver's games that are waiting for their rows.
#[derive(Clone, Default)]
struct Column {
    games: VecDeque<Option<GameSummary>>,
    /// How many games at the front are finished, with no gap.
    finished_in_order: usize,
    faults: FaultStreak,
}

impl Rows {
    pub fn new(solvers: usize) -> Self {
        Self { front: 0, columns: vec![Column::default(); solvers], row: vec![None; solvers] }
    }

    /// The index of the first row that has not come out.
    pub fn front(&self) -> u64 {
        self.front
    }

    pub fn is_withdrawn(&self, solver: usize) -> bool {
        self.columns[solver].faults.is_withdrawn()
    }

    pub fn put(&mut self, solver: usize, index: u64, summary: GameSummary) {
        let column = &mut self.columns[solver];
        let place = (index - self.front) as usize;
        if place >= column.games.len() {
            column.games.resize(place + 1, None);
        }
        column.games[place] = Some(summary);
        while let Some(Some(game)) = column.games.get(column.finished_in_order)
            && !column.faults.is_withdrawn()
        {
            column.faults.add(game.outcome);
            column.finished_in_order += 1;
        }
    }

    /// The next row and its index, if no solver that is still playing has yet to finish it.
    pub fn pop_complete(&mut self) -> Option<Row<'_>> {
        let complete = self.columns.iter().all(|column| column.finished_in_order > 0 || column.faults.is_withdrawn());
        if complete { self.pop() } else { None }
    }

    /// The next row as it stands, unless there are no more games.
    pub fn pop(&mut self) -> Option<Row<'_>> {
        if self.columns.iter().all(|column| column.games.is_empty()) {
            return None;
        }
        for (cell, column) in self.row.iter_mut().zip(&mut self.columns) {
            *cell = column.games.pop_front().flatten();
            column.finished_in_order = column.finished_in_order.saturating_sub(1);
        }
        self.front += 1;
        Some((self.front - 1, &mut self.row))
    }
}

//! From rows of results to a report: the part that a live run and `report` share, so that both print the same.

use super::missing::Missing;
use super::{Batch, Header, Results, SolverEntry};
use crate::batch::Limits;
use crate::game::{GameRecord, GameSummary, Rules};
use crate::report::Report;
use crate::stats::Tally;

/// Its size does not grow with the games.
pub(crate) struct Scoreboard {
    tally: Tally,
    /// By solver.
    missing: Vec<Missing>,
}

impl Scoreboard {
    pub fn new(header: &Header) -> Self {
        let (solvers, sequential) = (header.solvers.len(), header.batch.is_sequential());
        Self { tally: Tally::new(solvers, sequential), missing: vec![Missing::new(&[header.batch]); solvers] }
    }

    /// Rows come in game order.
    pub fn add_row(&mut self, game: u64, row: &[Option<GameSummary>]) {
        self.tally.add_row(game, row);
        for (missing, _) in self.missing.iter_mut().zip(row).filter(|(_, summary)| summary.is_some()) {
            missing.see(game);
        }
    }

    /// Takes a faulted game's message. The game itself is counted by its row.
    pub fn add_fault(&mut self, solver: usize, record: &GameRecord) {
        self.tally.add_fault(solver, record);
    }

    /// Whether a stopping rule is in force, and met.
    pub fn is_decided(&self) -> bool {
        self.tally.is_sequential() && self.tally.is_decided()
    }

    pub fn into_report(self, rules: Rules, solvers: &[SolverEntry], limits: &[Limits]) -> Report {
        let is_decided = self.is_decided();
        let mut report = Report::new(rules, solvers, limits, &self.tally);
        // Solvers that lack the same games share a note.
        let mut notes: Vec<(Vec<String>, String)> = Vec::new();
        for (solver, missing) in report.solvers.iter().zip(self.missing) {
            let Some(games) = missing.describe(is_decided).filter(|_| !solver.totals.is_withdrawn()) else { continue };
            match notes.iter_mut().find(|(_, known)| *known == games) {
                Some((labels, _)) => labels.push(solver.label()),
                None => notes.push((vec![solver.label()], games)),
            }
        }
        report.notes = notes.iter().map(|(who, games)| format!("Missing for {}: {games}", who.join(", "))).collect();
        report
    }
}

impl Results {
    pub fn report(&self) -> anyhow::Result<Report> {
        let solvers = 0..self.solvers.len();
        let sequential = solvers.clone().any(|solver| self.may_have_stopped_early(solver));
        let missing = self.batches.iter().map(|batches| match sequential {
            true => Missing::new(batches),
            false => Missing::new(&batches.iter().copied().filter(|batch| !batch.is_sequential()).collect::<Vec<_>>()),
        });
        let mut scoreboard = Scoreboard { tally: Tally::new(solvers.len(), sequential), missing: missing.collect() };

        self.for_each_row(solvers.clone(), |game, row| {
            scoreboard.add_row(game, row);
            Ok(())
        })?;
        for solver in solvers {
            // A report quotes only the first fault of each cause.
            let totals = scoreboard.tally.totals()[solver].clone();
            for group in totals.fault_groups() {
                if let Some(record) = self.record(solver, group.first_game)? {
                    scoreboard.add_fault(solver, &record);
                }
            }
        }
        Ok(scoreboard.into_report(self.rules, &self.solvers, &self.limits))
    }

    /// Whether the results themselves had a say in how many games the solver played. They had none if a batch of fixed
    /// size, before or after, covers all its games.
    fn may_have_stopped_early(&self, solver: usize) -> bool {
        let (batches, last) = (&self.batches[solver], self.games[solver].last().map_or(0, |indexed| indexed.game));
        batches.iter().any(|batch| batch.is_sequential()) && last >= Batch::fixed_games(batches)
    }
}

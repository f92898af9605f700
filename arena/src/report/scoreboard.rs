//! From rows of results to a report: the part that a live run and `report` share, so that both print the same.

use arena_analysis::Tally;
use arena_game::{GameRecord, GameSummary, Rules};
use arena_results::{Header, Limits, ReadError, Results, SolverEntry};

use super::missing::Missing;
use super::summary::Report;

/// Its size does not grow with the games.
pub(crate) struct Scoreboard {
    tally: Tally,
    /// The planned games that each solver lacks.
    missing: Vec<Missing>,
}

impl Scoreboard {
    pub fn new(header: &Header) -> Self {
        let solvers = header.solvers.len();
        let tally = Tally::new(solvers, header.game_set.is_sequential());
        Self { tally, missing: vec![Missing::new(&[header.game_set]); solvers] }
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
        for (solver, missing) in report.solvers.iter_mut().zip(self.missing) {
            let Some((count, games)) = missing.describe(is_decided).filter(|_| !solver.totals.is_withdrawn()) else {
                continue;
            };
            solver.missing = count;
            match notes.iter_mut().find(|(_, known)| *known == games) {
                Some((labels, _)) => labels.push(solver.label()),
                None => notes.push((vec![solver.label()], games)),
            }
        }
        report.notes = notes.iter().map(|(who, games)| format!("Missing for {}: {games}", who.join(", "))).collect();
        report
    }
}

impl Report {
    /// The report on stored games.
    pub fn of(results: &Results) -> Result<Self, ReadError> {
        let solvers = 0..results.solvers().len();
        let sequential = solvers.clone().any(|solver| results.may_have_stopped_early(solver));
        let missing = results.game_sets().iter().map(|sets| {
            let counted = sets.iter().copied().filter(|set| sequential || !set.is_sequential());
            Missing::new(&counted.collect::<Vec<_>>())
        });
        let mut scoreboard = Scoreboard { tally: Tally::new(solvers.len(), sequential), missing: missing.collect() };

        results.for_each_row(solvers.clone(), |game, row| {
            scoreboard.add_row(game, row);
            Ok::<_, ReadError>(())
        })?;
        for solver in solvers {
            // A report quotes only the first fault of each cause.
            let totals = scoreboard.tally.totals()[solver].clone();
            for group in totals.fault_groups() {
                if let Some(record) = results.record(solver, group.first_game)? {
                    scoreboard.add_fault(solver, &record);
                }
            }
        }
        Ok(scoreboard.into_report(results.rules(), results.solvers(), results.limits()))
    }
}

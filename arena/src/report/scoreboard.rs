//! From rows of results to a report: the part that a live run and `report` share, so that both print the same.

use std::collections::BTreeSet;

use arena_analysis::{Gate, GateVerdict, Tally};
use arena_game::{GameRecord, GameSummary, Rules};
use arena_results::{Header, Limits, ReadError, Results, SolverEntry};

use super::missing::Missing;
use super::summary::{Baseline, Report};

/// Collects rows into the figures of a report. Its size does not grow with the games.
pub(crate) struct Scoreboard {
    tally: Tally,
    /// The planned games that each solver lacks.
    missing: Vec<Missing>,
    /// How many games each solver gave up although it had a legal move.
    resignations: Vec<u64>,
    /// The number and solver of each such game that is waiting for its row.
    uncounted_resignations: BTreeSet<(u64, usize)>,
    baseline: Option<Baseline>,
    /// If there is a baseline, it is the last solver, and each other has a gate.
    gates: Vec<Gate>,
}

impl Scoreboard {
    pub fn new(header: &Header) -> Self {
        let solvers = header.solvers.len();
        let tally = Tally::new(&header.rules, solvers, header.game_set.may_stop_early());
        Self::of(tally, vec![Missing::new(&[header.game_set]); solvers])
    }

    /// Holds the header's other solvers against its last. `stored_games` is as in [`Baseline`].
    pub fn with_gates(header: &Header, margin: f64, stored_games: Option<u64>) -> Self {
        let solver = header.solvers.len() - 1;
        let gates = vec![Gate::new(&header.rules, margin); solver];
        Self { baseline: Some(Baseline { solver, margin, stored_games }), gates, ..Self::new(header) }
    }

    fn of(tally: Tally, missing: Vec<Missing>) -> Self {
        let resignations = vec![0; missing.len()];
        Self {
            tally,
            missing,
            resignations,
            uncounted_resignations: BTreeSet::new(),
            baseline: None,
            gates: Vec::new(),
        }
    }

    /// Takes note of a game that was given up with a legal move, before its row.
    pub fn add_resignation(&mut self, solver: usize, game: u64) {
        self.uncounted_resignations.insert((game, solver));
    }

    /// Rows come in game order.
    pub fn add_row(&mut self, game: u64, row: &[Option<GameSummary>]) {
        let counted = |solver: usize| row[solver].as_ref().filter(|_| !self.tally.totals()[solver].is_withdrawn());
        while let Some(&(resigned, solver)) = self.uncounted_resignations.first()
            && resigned <= game
        {
            self.uncounted_resignations.pop_first();
            self.resignations[solver] += u64::from(resigned == game && counted(solver).is_some());
        }
        for (solver, gate) in self.gates.iter_mut().enumerate() {
            if let Some((summary, baseline)) = counted(solver).zip(counted(row.len() - 1)) {
                gate.add(game, summary, baseline);
            }
        }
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
        let Some(baseline) = self.baseline else { return self.tally.may_stop_early() && self.tally.is_decided() };
        let is_withdrawn = |solver: usize| self.tally.totals()[solver].is_withdrawn();
        let is_over = |(solver, gate): (usize, &Gate)| gate.verdict() != GateVerdict::Undecided || is_withdrawn(solver);
        is_withdrawn(baseline.solver) || self.gates.iter().enumerate().all(is_over)
    }

    pub fn into_report(mut self, rules: &Rules, solvers: &[SolverEntry], limits: &[Limits]) -> Report {
        let is_decided = self.is_decided();
        // A gate's solvers all play the same games, so one that has fewer than another lacks some.
        let gate_end = self.missing.iter().filter(|missing| missing.is_gated()).map(Missing::end).max().unwrap_or(0);
        self.missing
            .iter_mut()
            .filter(|missing| missing.is_gated())
            .for_each(|missing| missing.expect_games_below(gate_end));
        let mut report = Report::new(rules.clone(), solvers, limits, &self.tally);
        report.baseline = self.baseline;
        report.solvers.iter_mut().zip(self.gates).for_each(|(solver, gate)| solver.gate = Some(gate));
        report.solvers.iter_mut().zip(self.resignations).for_each(|(solver, count)| solver.resignations = count);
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
        let separator = report.list_separator();
        report.notes =
            notes.iter().map(|(who, games)| format!("Missing for {}: {games}", who.join(separator))).collect();
        report.notes.extend(report.fuel_note());
        report.notes.extend(report.uneven_positions_note());
        report
    }
}

impl Report {
    /// The report on stored games.
    pub fn of(results: &Results) -> Result<Self, ReadError> {
        let solvers = 0..results.solvers().len();
        let sequential = solvers.clone().any(|solver| results.may_have_stopped_early(solver));
        let missing = results.game_sets().iter().map(|sets| {
            let counted = sets.iter().copied().filter(|set| sequential || !set.may_stop_early());
            Missing::new(&counted.collect::<Vec<_>>())
        });
        let mut scoreboard = Scoreboard::of(Tally::new(results.rules(), solvers.len(), sequential), missing.collect());

        results.for_each_row(solvers.clone(), |game, row| {
            for solver in solvers.clone().filter(|&solver| results.is_resignation(solver, game)) {
                scoreboard.add_resignation(solver, game);
            }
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

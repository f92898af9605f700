use std::collections::BTreeSet;
use std::path::PathBuf;

use arena_analysis::{Comparison, Gate, Losses, Tally, Totals};
use arena_game::{Death, Outcome, Rules};
use arena_results::{GameSet, Limits, SolverEntry, text};
use arena_runner::CallTimes;

/// Up to this many solvers, tables keep the order given and every pair gets a sentence.
pub(super) const FEW_SOLVERS: usize = 4;

/// All that any format shows. Text from its methods is [printable](text::printable); a format adds its own escapes.
#[derive(Clone, Debug)]
pub(crate) struct Report {
    pub rules: Rules,
    /// In the order given.
    pub solvers: Vec<Solver>,
    /// Every pair, ordered by `a` and then `b`.
    pub comparisons: Vec<Comparison>,
    /// Indices into `solvers`, best first. One that was withdrawn or has no games is left out.
    pub ranking: Vec<usize>,
    /// Whether the batch could stop as soon as it was decided.
    pub sequential: bool,
    /// Remarks that qualify the verdicts, such as that games are missing.
    pub notes: Vec<String>,
    /// How many games have failed verification.
    pub false_games: u64,
    /// The results files that hold these games, for the commands that replay them.
    pub files: Vec<PathBuf>,
    pub baseline: Option<Baseline>,
}

/// What a gate holds the other solvers against.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Baseline {
    pub solver: usize,
    pub margin: f64,
    /// How many games it has, if it is a results file.
    pub stored_games: Option<u64>,
}

#[derive(Clone, Debug)]
pub(crate) struct Solver {
    pub entry: SolverEntry,
    pub totals: Totals,
    /// The limits to pass so that its fault happens again.
    pub limits: Limits,
    /// How many of its planned games it lacks.
    pub missing: u64,
    /// The games up to its first fault, if that game is known not to fault on its own.
    pub games_before_fault: Option<GameSet>,
    /// How many games it gave up although it had a legal move.
    pub resignations: u64,
    pub gate: Option<Gate>,
    pub losses: Option<Losses>,
    pub call_times: Option<CallTimes>,
}

impl Solver {
    fn new(entry: SolverEntry, totals: Totals, limits: Limits) -> Self {
        Self {
            entry,
            totals,
            limits,
            missing: 0,
            games_before_fault: None,
            resignations: 0,
            gate: None,
            losses: None,
            call_times: None,
        }
    }

    /// How many games it gave up because it had no legal move.
    pub fn trapped(&self) -> u64 {
        self.totals.count(Outcome::Died(Death::GaveUp)).saturating_sub(self.resignations)
    }

    /// There is none if several meters counted it.
    pub fn fuel_per_game(&self) -> Option<f64> {
        self.entry.fuel_meter.as_ref().and(self.totals.fuel_per_game())
    }

    pub fn first_fault(&self) -> Option<u64> {
        self.totals.fault_groups().first().map(|group| group.first_game)
    }

    /// For people to read. It may hold invisible marks, so CSV and JSON take the entry's own.
    pub fn label(&self) -> String {
        text::isolated(&self.entry.label).into_owned()
    }

    /// The label beside its figures, which would mislead if it did not say that they stop at a withdrawal.
    pub fn row_label(&self) -> String {
        self.label() + if self.totals.is_withdrawn() { " (withdrawn)" } else { "" }
    }
}

impl Report {
    /// `limits` has an element for each solver.
    pub fn new(rules: Rules, solvers: &[SolverEntry], limits: &[Limits], tally: &Tally) -> Self {
        let solvers = solvers.iter().cloned().zip(tally.totals().iter().cloned()).zip(limits);
        Self {
            rules,
            solvers: solvers.map(|((entry, totals), &limits)| Solver::new(entry, totals, limits)).collect(),
            comparisons: tally.comparisons(),
            ranking: tally.ranking(),
            sequential: tally.may_stop_early(),
            notes: Vec::new(),
            false_games: 0,
            files: Vec::new(),
            baseline: None,
        }
    }

    /// Copies from the report of a `run` what its results file does not record, such as which faults need earlier games.
    pub fn adopt_findings(&mut self, run: Self) {
        self.files = run.files;
        for (number, found) in run.solvers.into_iter().enumerate() {
            let alike = self.solvers.iter_mut().enumerate().filter(|(_, solver)| solver.entry.plays_like(&found.entry));
            let Some((place, solver)) = alike.min_by_key(|(_, solver)| solver.entry.label != found.entry.label) else {
                continue;
            };
            if solver.first_fault() == found.first_fault() {
                solver.games_before_fault = found.games_before_fault;
            }
            solver.gate = found.gate;
            solver.call_times = found.call_times;
            if let Some(baseline) = run.baseline.filter(|baseline| baseline.solver == number) {
                self.baseline = Some(Baseline { solver: place, ..baseline });
            }
        }
    }

    /// Says so if the solvers' fuel was not all counted by one meter.
    pub fn fuel_note(&self) -> Option<String> {
        let metered = self.solvers.iter().filter(|solver| solver.totals.fuel_per_game().is_some());
        let meters: BTreeSet<_> = metered.map(|solver| solver.entry.fuel_meter.as_deref()).collect();
        (meters.len() > 1 || meters.contains(&None))
            .then(|| "Fuel cannot be compared here, since arenas with different meters have counted it.".into())
    }

    /// Whether every solver played all its games under `--sealed`.
    pub fn is_sealed(&self) -> bool {
        self.solvers.iter().all(|solver| solver.limits.sealed)
    }

    /// The solvers and their numbers, in the order in which tables list them: as given, or by rank if they are many.
    pub fn shown(&self) -> impl Iterator<Item = (usize, &Solver)> {
        let mut solvers: Vec<_> = self.solvers.iter().enumerate().collect();
        if solvers.len() > FEW_SOLVERS {
            let rank = |number| self.ranking.iter().position(|&ranked| ranked == number);
            solvers.sort_by_key(|&(number, _)| rank(number).unwrap_or(usize::MAX));
        }
        solvers.into_iter()
    }

    /// Whether a solver other than the baseline has faulted. A change that mends the baseline's fault is no failure.
    pub fn has_new_faults(&self) -> bool {
        let is_baseline = |number| self.baseline.is_some_and(|baseline| baseline.solver == number);
        self.solvers.iter().enumerate().any(|(number, solver)| solver.totals.faults() > 0 && !is_baseline(number))
    }
}

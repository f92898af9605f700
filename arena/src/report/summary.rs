use arena_analysis::{Comparison, Tally, Totals};
use arena_game::Rules;
use arena_results::{GameSet, Limits, SolverEntry, text};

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
}

impl Solver {
    fn new(entry: SolverEntry, totals: Totals, limits: Limits) -> Self {
        Self { entry, totals, limits, missing: 0, games_before_fault: None }
    }

    pub fn first_fault(&self) -> Option<u64> {
        self.totals.fault_groups().first().map(|group| group.first_game)
    }

    /// For people to read. It may hold invisible marks, so CSV and JSON take the entry's own.
    pub fn label(&self) -> String {
        text::isolated(&self.entry.label).into_owned()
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
            sequential: tally.is_sequential(),
            notes: Vec::new(),
            false_games: 0,
        }
    }

    /// Takes over what a run found out, and its file does not hold.
    pub fn adopt_findings(&mut self, run: Self) {
        for found in run.solvers {
            for solver in self.solvers.iter_mut().filter(|solver| solver.entry.plays_like(&found.entry)) {
                if solver.first_fault() == found.first_fault() {
                    solver.games_before_fault = found.games_before_fault;
                }
            }
        }
    }

    /// Whether every solver played all its games under `--sealed`.
    pub fn is_sealed(&self) -> bool {
        self.solvers.iter().all(|solver| solver.limits.sealed)
    }

    pub fn has_faults(&self) -> bool {
        self.solvers.iter().any(|solver| solver.totals.faults() > 0)
    }
}

use arena_analysis::{Comparison, Tally, Totals};
use arena_game::Rules;
use arena_results::{Limits, SolverEntry, text};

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
    /// The caller's remarks, such as that games are missing.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Solver {
    pub entry: SolverEntry,
    pub totals: Totals,
    /// The limits to pass so that its fault happens again.
    pub limits: Limits,
}

impl Solver {
    pub fn label(&self) -> String {
        text::printable(&self.entry.label).into_owned()
    }
}

impl Report {
    /// `limits` has an element for each solver.
    pub fn new(rules: Rules, solvers: &[SolverEntry], limits: &[Limits], tally: &Tally) -> Self {
        let solvers = solvers.iter().cloned().zip(tally.totals().iter().cloned()).zip(limits);
        Self {
            rules,
            solvers: solvers.map(|((entry, totals), &limits)| Solver { entry, totals, limits }).collect(),
            comparisons: tally.comparisons(),
            ranking: tally.ranking(),
            sequential: tally.is_sequential(),
            notes: Vec::new(),
        }
    }

    pub fn has_faults(&self) -> bool {
        self.solvers.iter().any(|solver| solver.totals.faults() > 0)
    }
}

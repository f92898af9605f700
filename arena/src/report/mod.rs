//! What a batch showed, in each output format.

mod columns;
mod data;
mod faults;
mod markdown;
pub(crate) mod numbers;
mod sentences;
mod table;
#[cfg(test)]
mod tests;
mod wrap;

use std::io::{self, Write};

use clap::ValueEnum;

pub(crate) use self::columns::Column;
pub(crate) use self::numbers::duration;
use crate::game::Rules;
use crate::record::SolverEntry;
use crate::stats::{Comparison, Tally, Totals, Verdict};
use crate::text;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    #[default]
    Table,
    Md,
    Csv,
    Json,
    Html,
}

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
    /// The caller's further flags for the command that reproduces a fault, quoted for a shell.
    pub fault_flags: String,
}

#[derive(Clone, Debug)]
pub(crate) struct Solver {
    pub entry: SolverEntry,
    pub totals: Totals,
}

impl Solver {
    pub fn label(&self) -> String {
        text::printable(&self.entry.label).into_owned()
    }
}

impl Report {
    pub fn new(rules: Rules, solvers: &[SolverEntry], tally: &Tally) -> Self {
        let solvers = solvers.iter().cloned().zip(tally.totals().iter().cloned());
        Self {
            rules,
            solvers: solvers.map(|(entry, totals)| Solver { entry, totals }).collect(),
            comparisons: tally.comparisons(),
            ranking: tally.ranking(),
            sequential: tally.is_sequential(),
            notes: Vec::new(),
            fault_flags: String::new(),
        }
    }

    pub fn has_faults(&self) -> bool {
        self.solvers.iter().any(|solver| solver.totals.faults() > 0)
    }

    /// The solver that beats every other in the ranking, if there are others.
    pub fn winner(&self) -> Option<usize> {
        let (&first, others) = self.ranking.split_first()?;
        let beats = |&other: &usize| self.comparison(first, other).verdict == Verdict::A;
        (!others.is_empty() && others.iter().all(beats)).then_some(first)
    }

    fn comparison(&self, a: usize, b: usize) -> Comparison {
        let index = self.comparisons.partition_point(|pair| (pair.a, pair.b) < (a.min(b), a.max(b)));
        self.comparisons[index].led_by(a)
    }

    /// Each ranked solver, as `a`, against the next.
    pub fn neighbours(&self) -> impl Iterator<Item = Comparison> {
        self.ranking.windows(2).map(|pair| self.comparison(pair[0], pair[1]))
    }

    /// The ranking as `a > b ≈ c`, with each label passed through `dress`. None for fewer than two ranked solvers.
    pub fn ranking_line(&self, dress: impl Fn(&str) -> String) -> Option<String> {
        let label = |solver: usize| dress(&self.solvers[solver].label());
        let [first, _, ..] = self.ranking[..] else { return None };
        Some(self.neighbours().fold(label(first), |line, pair| {
            format!("{line} {} {}", if pair.verdict == Verdict::A { '>' } else { '≈' }, label(pair.b))
        }))
    }
}

/// Writes `report` to `out`, which stands for stdout: the table suits the terminal there, if there is one.
///
/// CSV and JSON hold figures alone, so their faults and notes go to stderr. HTML needs the games themselves, and is
/// the caller's to write.
pub(crate) fn write(report: &Report, format: Format, out: &mut dyn Write) -> io::Result<()> {
    let document = match format {
        Format::Table => table::render(report, table::Screen::of_stdout()),
        Format::Md => markdown::render(report),
        Format::Csv => data::csv(report)?,
        Format::Json => data::json(report)?,
        Format::Html => return Err(io::Error::other("an HTML report needs the games themselves")),
    };
    if matches!(format, Format::Csv | Format::Json) {
        table::remarks(report, table::Screen::PLAIN).iter().for_each(text::tell);
    }
    out.write_all(document.as_bytes())
}

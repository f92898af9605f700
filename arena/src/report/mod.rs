//! What a batch showed, in each output format.

mod columns;
mod data;
mod faults;
mod markdown;
pub(crate) mod numbers;
mod ranking;
mod sentences;
mod table;
#[cfg(test)]
mod tests;
mod wrap;

use std::io::{self, Write};

use clap::ValueEnum;

pub(crate) use self::columns::Column;
pub(crate) use self::numbers::duration;
use crate::batch::Limits;
use crate::game::Rules;
use crate::record::SolverEntry;
use crate::stats::{Comparison, Tally, Totals};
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
}

#[derive(Clone, Debug)]
pub(crate) struct Solver {
    pub entry: SolverEntry,
    pub totals: Totals,
    /// Those under which its faults recur.
    pub limits: Limits,
}

impl Solver {
    pub fn label(&self) -> String {
        text::printable(&self.entry.label).into_owned()
    }
}

impl Report {
    /// `limits` go by solver.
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

//! The tables' cells, shared by the formats that people read.

use arena_analysis::Totals;
use arena_game::{Death, Outcome};

use super::numbers;
use super::summary::Report;

/// Stands for a figure that does not exist.
const NONE: &str = "-";

/// A heading, and a cell for each solver in the order given.
#[derive(Clone, Debug)]
pub(crate) struct Column {
    pub heading: &'static str,
    pub cells: Vec<String>,
}

impl Report {
    /// The main table, after its `solver` column.
    pub fn score_columns(&self) -> Vec<Column> {
        vec![
            self.column("games", |totals| Some(totals.games)),
            self.column("wins", |totals| Some(totals.wins())),
            self.column("stalled", |totals| Some(totals.stalled())),
            self.column("avg score", |totals| totals.avg_score().map(tenths)),
            self.column("best", |totals| totals.best),
            self.column("worst", |totals| totals.worst),
            self.column("avg moves", |totals| totals.avg_moves().map(tenths)),
            self.column("per game", |totals| totals.seconds_per_game().map(numbers::duration)),
        ]
    }

    /// How the games ended. An ending that no solver met has no column.
    pub fn ending_columns(&self) -> Vec<Column> {
        let percent = |share| numbers::percent(share, 1);
        let mut columns = vec![
            self.column("win rate", |totals| totals.win_rate().map(percent)),
            self.column("95% interval", |totals| {
                totals.win_rate_interval().map(|rate| format!("{} to {}", percent(rate.low), percent(rate.high)))
            }),
        ];
        if self.solvers.iter().any(|solver| solver.totals.wins() > 0) {
            columns.push(self.column("moves per win", |totals| totals.moves_per_win().map(tenths)));
        }
        let deaths = [
            ("hit wall", Death::Wall),
            ("hit body", Death::Body),
            ("reversed", Death::Reversed),
            ("gave up", Death::GaveUp),
        ];
        for (heading, death) in deaths {
            if self.solvers.iter().any(|solver| solver.totals.count(Outcome::Died(death)) > 0) {
                columns.push(self.column(heading, |totals| Some(totals.count(Outcome::Died(death)))));
            }
        }
        if self.solvers.iter().any(|solver| solver.totals.stalled() > 0) {
            columns.push(self.column("stalled", |totals| Some(totals.stalled())));
        }
        if self.has_faults() {
            columns.push(self.column("faults", |totals| Some(totals.faults())));
        }
        columns
    }

    fn column<T: ToString>(&self, heading: &'static str, figure: impl Fn(&Totals) -> Option<T>) -> Column {
        let cell = |totals| figure(totals).map_or(NONE.into(), |figure| figure.to_string());
        Column { heading, cells: self.solvers.iter().map(|solver| cell(&solver.totals)).collect() }
    }
}

fn tenths(value: f64) -> String {
    format!("{value:.1}")
}

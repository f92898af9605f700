//! The tables' cells, shared by the formats that people read.

use arena_analysis::Totals;
use arena_game::{Death, Outcome};

use super::numbers;
use super::section::{Column, Row, Table};
use super::summary::{Report, Solver};

impl Report {
    /// A table with a row for each solver.
    pub fn table(&self, columns: Vec<Column>) -> Table {
        let rows = self.shown().map(|(number, solver)| Row { label: solver.row_label(), solver: Some(number) });
        Table { corner: "solver", rows: rows.collect(), columns }
    }

    /// The main table, after its `solver` column.
    pub fn score_columns(&self) -> Vec<Column> {
        let mut columns = vec![
            self.column("games", |totals| Some(totals.games)),
            self.column("wins", |totals| Some(totals.wins())),
            self.column("stalled", |totals| Some(totals.stalled())),
        ];
        columns.extend(self.rules.variant.max_moves.map(|_| self.column("capped", |totals| Some(totals.capped()))));
        columns.extend([
            self.column("avg score", |totals| totals.avg_score().map(tenths)),
            self.column("best", |totals| totals.best),
            self.column("worst", |totals| totals.worst),
            self.column("avg moves", |totals| totals.avg_moves().map(tenths)),
            self.column("per game", |totals| totals.seconds_per_game().map(numbers::duration)),
        ]);
        if self.solvers.iter().any(|solver| solver.fuel_per_game().is_some()) {
            let cells = self.shown().map(|(_, solver)| solver.fuel_per_game().map(numbers::fuel));
            columns.push(Column::new("fuel", cells));
        }
        columns
    }

    /// How the games ended. An ending that no solver met has no column.
    pub fn ending_columns(&self) -> Vec<Column> {
        let percent = |share| numbers::percent(share, 1);
        let mut columns = vec![
            self.column("merit", |totals| totals.avg_merit(&self.rules).map(tenths)),
            self.column("win rate", |totals| totals.win_rate().map(percent)),
            self.column("95% interval", |totals| {
                totals.win_rate_interval().map(|rate| format!("{} to {}", percent(rate.low), percent(rate.high)))
            }),
        ];
        if self.solvers.iter().any(|solver| solver.totals.wins() > 0) {
            columns.push(self.column("moves per win", |totals| totals.moves_per_win().map(tenths)));
        }
        columns.extend(self.count_column("hit wall", |solver| solver.totals.count(Outcome::Died(Death::Wall))));
        columns.extend(self.count_column("hit body", |solver| solver.totals.count(Outcome::Died(Death::Body))));
        columns.extend(self.count_column("reversed", |solver| solver.totals.count(Outcome::Died(Death::Reversed))));
        columns.extend(self.count_column("trapped", Solver::trapped));
        columns.extend(self.count_column("gave up", |solver| solver.resignations));
        columns.extend(self.count_column("stalled", |solver| solver.totals.stalled()));
        columns.extend(self.count_column("capped", |solver| solver.totals.capped()));
        columns.extend(self.count_column("faults", |solver| solver.totals.faults()));
        columns
    }

    /// There is no column of zeros.
    fn count_column(&self, heading: &'static str, count: fn(&Solver) -> u64) -> Option<Column> {
        let counts = self.shown().map(|(_, solver)| Some(count(solver)));
        self.solvers.iter().any(|solver| count(solver) > 0).then(|| Column::new(heading, counts))
    }

    fn column<T: ToString>(&self, heading: &'static str, figure: impl Fn(&Totals) -> Option<T>) -> Column {
        Column::new(heading, self.shown().map(|(_, solver)| figure(&solver.totals)))
    }
}

fn tenths(value: f64) -> String {
    format!("{value:.1}")
}

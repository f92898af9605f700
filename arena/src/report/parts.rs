//! The parts of a report for people, in a form that every format can lay out.

use serde::Serialize;

/// A table whose first column names the rows.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Table {
    /// The heading of the first column.
    pub corner: &'static str,
    pub rows: Vec<Row>,
    pub columns: Vec<Column>,
}

impl Table {
    /// A table whose rows stand for no solver.
    pub fn new(corner: &'static str, labels: impl Iterator<Item = String>, columns: Vec<Column>) -> Self {
        Self { corner, rows: labels.map(|label| Row { label, solver: None }).collect(), columns }
    }
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Row {
    pub label: String,
    /// The solver that the row stands for, if it stands for one.
    pub solver: Option<usize>,
}

/// A heading, and a cell for each row.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Column {
    pub heading: String,
    pub cells: Vec<String>,
}

impl Column {
    /// A dash stands for a figure that does not exist.
    pub fn new<T: ToString>(heading: &str, figures: impl Iterator<Item = Option<T>>) -> Self {
        let cells = figures.map(|figure| figure.map_or("-".into(), |figure| figure.to_string()));
        Self { heading: heading.into(), cells: cells.collect() }
    }
}

/// A part that a flag adds to the report. Its text is printable.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Section {
    pub title: String,
    pub table: Option<Table>,
    pub items: Vec<Item>,
}

/// A sentence, and perhaps a command that shows what it speaks of.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Item {
    pub text: String,
    pub command: Option<String>,
    /// The solver and the number of a game that a page offers to play.
    pub game: Option<(usize, u64)>,
    /// The game whose start a page draws.
    pub start_of: Option<u64>,
}

impl Item {
    pub fn plain(text: String) -> Self {
        Self { text, command: None, game: None, start_of: None }
    }
}

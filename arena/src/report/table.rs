//! The report as text, for a terminal or a pipe.

use arena_results::text;
use console::Style;
use unicode_width::UnicodeWidthStr;

use super::screen::Screen;
use super::section::{Column, Row, Section, Table};
use super::summary::Report;

const GAP: &str = "  ";
/// Labels wrap down to this width to keep a table in one piece. Past that, its columns continue below.
const NARROWEST_LABELS: usize = 10;

const BODY: Style = Style::new();
const HEADING: Style = Style::new().bold();
const QUIET: Style = Style::new().dim();
const WINNER: Style = Style::new().green().bold();
const NOTE: Style = Style::new().yellow();
const FAULT: Style = Style::new().red().bold();
const COMMAND: Style = Style::new().cyan();

pub(super) fn render(report: &Report, screen: Screen) -> String {
    let tables = [report.score_columns(), report.ending_columns()].map(|columns| report.table(columns));
    let label_width = label_width(&tables[0], screen);
    let mut blocks: Vec<_> =
        tables.iter().flat_map(|table| pieces(table, label_width, report.winner(), screen)).collect();
    blocks.push(report.origins().iter().flat_map(|origin| screen.paragraph(&BODY, 0, origin)).collect());
    blocks.push(verdicts(report, screen));
    blocks.push(remarks(report, screen));
    blocks.extend(report.sections().iter().map(|it| section(it, screen)));
    blocks.push(screen.paragraph(&QUIET, 0, &report.caption()));
    let blocks: Vec<_> = blocks.iter().filter(|lines| !lines.is_empty()).map(|lines| lines.join("\n") + "\n").collect();
    blocks.join("\n")
}

/// The notes, which qualify the verdicts above them, and the faults.
pub(super) fn remarks(report: &Report, screen: Screen) -> Vec<String> {
    let mut lines = Vec::new();
    lines.extend(report.notes.iter().flat_map(|note| screen.paragraph(&NOTE, 0, &text::printable(note))));
    for faults in report.fault_summaries() {
        lines.extend(screen.paragraph(&FAULT, 0, &faults.headline));
        lines.extend(faults.causes.iter().flat_map(|cause| screen.paragraph(&BODY, 2, cause)));
        // Left whole, so that it can be copied.
        lines.push(format!("  To reproduce: {}", screen.paint(&COMMAND, &faults.command)));
    }
    lines
}

pub(super) fn section(Section { title, table, items }: &Section, screen: Screen) -> Vec<String> {
    let mut lines = screen.paragraph(&HEADING, 0, title);
    if let Some(table) = table {
        lines.extend(pieces(table, label_width(table, screen), None, screen).into_iter().flatten());
    }
    for item in items {
        lines.extend(screen.paragraph(&BODY, 2, &item.text));
        lines.extend(item.command.iter().map(|command| format!("    {}", screen.paint(&COMMAND, command))));
    }
    lines
}

fn verdicts(report: &Report, screen: Screen) -> Vec<String> {
    let Some(ranking) = report.ranking_line(str::to_owned) else { return Vec::new() };
    let mut lines = screen.paragraph(&HEADING, 0, &format!("Ranking: {ranking}"));
    lines.extend(report.short_verdicts().iter().flat_map(|sentence| screen.paragraph(&BODY, 0, sentence)));
    lines
}

fn label_width(table: &Table, screen: Screen) -> usize {
    let widest = table.rows.iter().map(|row| row.label.width()).fold(table.corner.len(), usize::max);
    let spare = screen.width.saturating_sub(table.columns.iter().map(span).sum());
    widest.min(if spare < NARROWEST_LABELS { (screen.width / 3).max(1) } else { spare })
}

/// The lines of each piece of the table that fits the screen. The row of the solver `winner` stands out.
fn pieces(table: &Table, label_width: usize, winner: Option<usize>, screen: Screen) -> Vec<Vec<String>> {
    let runs = split(&table.columns, screen.width.saturating_sub(label_width));
    runs.map(|columns| piece(table, columns, label_width, winner, screen)).collect()
}

/// The cells that a column takes, with the gap before it.
fn span(column: &Column) -> usize {
    GAP.len() + column.cells.iter().map(|cell| cell.width()).fold(column.heading.width(), usize::max)
}

/// Runs of columns that fit in `room`, each of at least one.
fn split(columns: &[Column], room: usize) -> impl Iterator<Item = &[Column]> {
    let mut rest = columns;
    std::iter::from_fn(move || {
        let fitting = (1..=rest.len()).take_while(|&count| rest[..count].iter().map(span).sum::<usize>() <= room);
        rest.split_off(..fitting.last().unwrap_or(1))
    })
}

fn piece(table: &Table, columns: &[Column], label_width: usize, winner: Option<usize>, screen: Screen) -> Vec<String> {
    let spans: Vec<_> = columns.iter().map(span).collect();
    let row = |label: &str, cells: Vec<&str>| {
        let mut labels = Screen { width: label_width, colour: false }.paragraph(&BODY, 0, label).into_iter();
        let first = labels.next().unwrap_or_default();
        let mut line = format!("{first}{}", padding(&first, label_width));
        line.extend(cells.iter().zip(&spans).map(|(cell, &span)| padding(cell, span) + cell));
        [line].into_iter().chain(labels).collect::<Vec<_>>()
    };
    let headings = row(table.corner, columns.iter().map(|column| &*column.heading).collect());
    let mut lines: Vec<_> = headings.iter().map(|line| screen.paint(&HEADING, line)).collect();
    if screen.colour {
        lines.push(screen.paint(&QUIET, &"─".repeat(label_width + spans.iter().sum::<usize>())));
    }
    for (index, Row { label, solver }) in table.rows.iter().enumerate() {
        let style = if winner.is_some() && winner == *solver { &WINNER } else { &BODY };
        let cells = columns.iter().map(|column| &*column.cells[index]).collect();
        lines.extend(row(label, cells).iter().map(|line| screen.paint(style, line)));
    }
    lines
}

/// The spaces that bring `text` to `width` cells.
fn padding(text: &str, width: usize) -> String {
    " ".repeat(width.saturating_sub(text.width()))
}

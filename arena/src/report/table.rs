//! The report as text, for a terminal or a pipe.

use arena_results::text;
use console::Style;
use unicode_width::UnicodeWidthStr;

use super::columns::Column;
use super::screen::Screen;
use super::summary::Report;

const GAP: &str = "  ";
const LABEL_HEADING: &str = "solver";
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
    let tables = [report.score_columns(), report.ending_columns()];
    let widest_label = report.solvers.iter().map(|solver| solver.label().width()).fold(LABEL_HEADING.len(), usize::max);
    let spare = screen.width.saturating_sub(tables[0].iter().map(span).sum());
    let label_width = widest_label.min(if spare < NARROWEST_LABELS { (screen.width / 3).max(1) } else { spare });

    let pieces = tables.iter().flat_map(|columns| split(columns, screen.width.saturating_sub(label_width)));
    let mut blocks: Vec<_> = pieces.map(|columns| table(report, columns, label_width, screen)).collect();
    blocks.push(verdicts(report, screen));
    blocks.push(remarks(report, screen));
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

fn verdicts(report: &Report, screen: Screen) -> Vec<String> {
    let Some(ranking) = report.ranking_line(str::to_owned) else { return Vec::new() };
    let mut lines = screen.paragraph(&HEADING, 0, &format!("Ranking: {ranking}"));
    lines.extend(report.sentences().iter().flat_map(|sentence| screen.paragraph(&BODY, 0, sentence)));
    lines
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

fn table(report: &Report, columns: &[Column], label_width: usize, screen: Screen) -> Vec<String> {
    let spans: Vec<_> = columns.iter().map(span).collect();
    let row = |label: &str, cells: Vec<&str>| {
        let mut labels = Screen { width: label_width, colour: false }.paragraph(&BODY, 0, label).into_iter();
        let first = labels.next().unwrap_or_default();
        let mut line = format!("{first}{}", padding(&first, label_width));
        line.extend(cells.iter().zip(&spans).map(|(cell, &span)| padding(cell, span) + cell));
        [line].into_iter().chain(labels).collect::<Vec<_>>()
    };
    let headings = row(LABEL_HEADING, columns.iter().map(|column| column.heading).collect());
    let mut lines: Vec<_> = headings.iter().map(|line| screen.paint(&HEADING, line)).collect();
    if screen.colour {
        lines.push(screen.paint(&QUIET, &"─".repeat(label_width + spans.iter().sum::<usize>())));
    }
    let winner = report.winner();
    for (index, solver) in report.solvers.iter().enumerate() {
        let style = if winner == Some(index) { &WINNER } else { &BODY };
        let cells = columns.iter().map(|column| &*column.cells[index]).collect();
        lines.extend(row(&solver.label(), cells).iter().map(|line| screen.paint(style, line)));
    }
    lines
}

/// The spaces that bring `text` to `width` cells.
fn padding(text: &str, width: usize) -> String {
    " ".repeat(width.saturating_sub(text.width()))
}

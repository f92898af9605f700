//! Printing a report in the format that the user chose, and the layout of the two for people: plain text and Markdown.

use std::io::{self, Write};

use console::Style;
use unicode_width::UnicodeWidthStr;

use super::data;
use super::parts::{Column, Row, Section, Table};
use super::sections::sections;
use super::summary::Report;
use crate::stderr;
use crate::terminal::Screen;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum TextFormat {
    Table,
    #[value(name = "md")]
    Markdown,
    Csv,
    Json,
}

/// Writes `report` to `out`, which stands for stdout: a table is fitted to the terminal there, if there is one.
///
/// CSV and JSON hold figures alone, so their faults and notes go to stderr. So do the sections that CSV has no place for.
pub(crate) fn write(report: &Report, format: TextFormat, out: &mut dyn Write) -> io::Result<()> {
    let document = match format {
        TextFormat::Table => as_text(report, Screen::of_stdout()),
        TextFormat::Markdown => as_markdown(report),
        TextFormat::Csv => data::csv(report)?,
        TextFormat::Json => data::json(report)?,
    };
    if matches!(format, TextFormat::Csv | TextFormat::Json) {
        remarks(report, Screen::PLAIN).iter().for_each(stderr::tell);
    }
    if format == TextFormat::Csv {
        sections(report).iter().flat_map(|it| section_lines(it, Screen::PLAIN)).for_each(stderr::tell);
    }
    out.write_all(document.as_bytes())
}

/// Sections on their own, fitted to the terminal on stdout if there is one.
pub(crate) fn sections_as_text(sections: &[Section]) -> String {
    let screen = Screen::of_stdout();
    sections.iter().map(|section| section_lines(section, screen).join("\n") + "\n").collect::<Vec<_>>().join("\n")
}

pub(crate) fn sections_as_markdown(sections: &[Section]) -> String {
    sections.iter().flat_map(markdown_section).collect::<Vec<_>>().join("\n\n") + "\n"
}

/// A table on its own, with no line broken.
pub(crate) fn plain_table(table: &Table) -> String {
    piece(table, &table.columns, label_width(table, Screen::PLAIN), None, Screen::PLAIN).join("\n")
}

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

pub(super) fn as_text(report: &Report, screen: Screen) -> String {
    let tables = [report.score_columns(), report.ending_columns()].map(|columns| report.table(columns));
    let label_width = label_width(&tables[0], screen);
    let mut blocks: Vec<_> =
        tables.iter().flat_map(|table| pieces(table, label_width, report.winner(), screen)).collect();
    blocks.push(report.origins().iter().flat_map(|origin| screen.paragraph(&BODY, 0, origin)).collect());
    blocks.push(verdicts(report, screen));
    blocks.push(remarks(report, screen));
    blocks.extend(sections(report).iter().map(|it| section_lines(it, screen)));
    blocks.push(screen.paragraph(&QUIET, 0, &report.caption()));
    let blocks: Vec<_> = blocks.iter().filter(|lines| !lines.is_empty()).map(|lines| lines.join("\n") + "\n").collect();
    blocks.join("\n")
}

/// The notes, which qualify the verdicts above them, and the faults.
pub(super) fn remarks(report: &Report, screen: Screen) -> Vec<String> {
    let mut lines: Vec<_> = report.notes().iter().flat_map(|note| screen.paragraph(&NOTE, 0, note)).collect();
    for faults in report.fault_summaries() {
        lines.extend(screen.paragraph(&FAULT, 0, &faults.headline));
        lines.extend(faults.causes.iter().flat_map(|cause| screen.paragraph(&BODY, 2, cause)));
        // Left whole, so that it can be copied.
        lines.push(format!("  To reproduce: {}", screen.paint(&COMMAND, &faults.command)));
    }
    lines
}

fn section_lines(Section { title, table, items }: &Section, screen: Screen) -> Vec<String> {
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

/// GitHub-flavoured Markdown.
pub(super) fn as_markdown(report: &Report) -> String {
    let mut blocks = vec![
        markdown_table(&report.table(report.score_columns())),
        markdown_table(&report.table(report.ending_columns())),
    ];
    blocks.extend(Some(markdown_list(&report.origins())).filter(|origins| !origins.is_empty()));
    if let Some(ranking) = report.ranking_line(escape_markdown) {
        blocks.extend([format!("**Ranking:** {ranking}"), markdown_list(&report.short_verdicts())]);
    }
    blocks.extend(report.notes().iter().map(|note| escape_markdown(note)));
    for faults in report.fault_summaries() {
        let command = format!("To reproduce:\n\n{}", fenced(&faults.command));
        blocks.extend([escape_markdown(&faults.headline), markdown_list(&faults.causes), command]);
    }
    blocks.extend(sections(report).iter().flat_map(markdown_section));
    blocks.push(report.caption());
    blocks.join("\n\n") + "\n"
}

fn markdown_section(Section { title, table: figures, items }: &Section) -> Vec<String> {
    let mut blocks = vec![format!("**{}**", escape_markdown(title))];
    blocks.extend(figures.as_ref().map(markdown_table));
    for item in items {
        blocks.push(escape_markdown(&item.text));
        blocks.extend(item.command.as_deref().map(fenced));
    }
    blocks
}

/// A command is one line that starts with a letter, so nothing in it can close the fence.
fn fenced(command: &str) -> String {
    format!("```sh\n{command}\n```")
}

fn markdown_table(Table { corner, rows: labels, columns }: &Table) -> String {
    let row = |first: &str, cells: Vec<&str>| format!("| {first} | {} |", cells.join(" | "));
    let mut rows = vec![
        row(corner, columns.iter().map(|column| &*column.heading).collect()),
        row(":--", vec!["--:"; columns.len()]),
    ];
    for (index, Row { label, .. }) in labels.iter().enumerate() {
        rows.push(row(&escape_markdown(label), columns.iter().map(|column| &*column.cells[index]).collect()));
    }
    rows.join("\n")
}

fn markdown_list(items: &[String]) -> String {
    items.iter().map(|item| format!("- {}", escape_markdown(item))).collect::<Vec<_>>().join("\n")
}

/// One line of `text` that stays text, in a cell or at the start of a block.
fn escape_markdown(text: &str) -> String {
    let text = text.trim_start();
    let after_digits = text.find(|symbol: char| !symbol.is_ascii_digit());
    let mut safe = String::new();
    for (at, symbol) in text.char_indices() {
        let (before, after) = text.split_at(at);
        let starts_block = Some(at) == after_digits && "-+=.)".contains(symbol);
        let starts_link = after.starts_with("://") || (symbol == '.' && before.ends_with("www"));
        match symbol {
            '<' => safe += "&lt;",
            '>' => safe += "&gt;",
            '&' => safe += "&amp;",
            _ if starts_block || starts_link || r"\`*_[]|~$#!@".contains(symbol) => safe.extend(['\\', symbol]),
            _ => safe.push(symbol),
        }
    }
    safe
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_stays_text() {
        for (text, safe) in [
            ("a|b *c* `d` \\", r"a\|b \*c\* \`d\` \\"),
            ("![x](http://y) <b>&", r"\!\[x\](http\://y) &lt;b&gt;&amp;"),
            ("    - www.x", r"\- www\.x"),
            ("12. # x", r"12\. \# x"),
            ("a,b=c by 5.7 (95%: -1 to 2)", "a,b=c by 5.7 (95%: -1 to 2)"),
        ] {
            assert_eq!(escape_markdown(text), safe);
        }
    }
}

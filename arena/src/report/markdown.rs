//! The report as GitHub-flavoured Markdown.

use arena_results::text;

use super::section::{Row, Section, Table};
use super::summary::Report;

pub(super) fn render(report: &Report) -> String {
    let mut blocks = vec![table(&report.table(report.score_columns())), table(&report.table(report.ending_columns()))];
    blocks.extend(Some(list(&report.origins())).filter(|origins| !origins.is_empty()));
    if let Some(ranking) = report.ranking_line(escape) {
        blocks.extend([format!("**Ranking:** {ranking}"), list(&report.short_verdicts())]);
    }
    blocks.extend(report.notes.iter().map(|note| escape(&text::printable(note))));
    for faults in report.fault_summaries() {
        let command = format!("To reproduce:\n\n{}", fenced(&faults.command));
        blocks.extend([escape(&faults.headline), list(&faults.causes), command]);
    }
    blocks.extend(report.sections().iter().flat_map(section));
    blocks.push(report.caption());
    blocks.join("\n\n") + "\n"
}

pub(super) fn section(Section { title, table: figures, items }: &Section) -> Vec<String> {
    let mut blocks = vec![format!("**{}**", escape(title))];
    blocks.extend(figures.as_ref().map(table));
    for item in items {
        blocks.push(escape(&item.text));
        blocks.extend(item.command.as_deref().map(fenced));
    }
    blocks
}

/// A command is one line that starts with a letter, so nothing in it can close the fence.
fn fenced(command: &str) -> String {
    format!("```sh\n{command}\n```")
}

fn table(Table { corner, rows: labels, columns }: &Table) -> String {
    let row = |first: &str, cells: Vec<&str>| format!("| {first} | {} |", cells.join(" | "));
    let mut rows = vec![
        row(corner, columns.iter().map(|column| &*column.heading).collect()),
        row(":--", vec!["--:"; columns.len()]),
    ];
    for (index, Row { label, .. }) in labels.iter().enumerate() {
        rows.push(row(&escape(label), columns.iter().map(|column| &*column.cells[index]).collect()));
    }
    rows.join("\n")
}

fn list(items: &[String]) -> String {
    items.iter().map(|item| format!("- {}", escape(item))).collect::<Vec<_>>().join("\n")
}

/// One line of `text` that stays text, in a cell or at the start of a block.
fn escape(text: &str) -> String {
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
            assert_eq!(escape(text), safe);
        }
    }
}

//! Keeps text from users and solvers as text, in JSON and CSV.

use std::io;

use arena_results::text;
use serde::Serialize;

pub(crate) fn printable_json(document: &impl Serialize) -> io::Result<String> {
    Ok(without_commands(&serde_json::to_string_pretty(document)?))
}

pub(crate) fn printable_json_line(object: &impl Serialize) -> io::Result<String> {
    Ok(without_commands(&serde_json::to_string(object)?))
}

/// JSON lets the control characters above U+001F stand in a string, but a terminal obeys some of them. This escapes them.
fn without_commands(json: &str) -> String {
    let mut safe = String::with_capacity(json.len());
    for symbol in json.chars() {
        if symbol != '\n' && text::is_command(symbol) {
            safe += &format!("\\u{:04x}", u32::from(symbol));
        } else {
            safe.push(symbol);
        }
    }
    safe + "\n"
}

/// A label as a cell of CSV, before any quoting.
pub(crate) fn spreadsheet_label(label: &str) -> String {
    without_formulas(&text::printable(label))
}

/// Puts an apostrophe where a spreadsheet would see a formula. In some locales it starts a cell at each semicolon.
pub(crate) fn without_formulas(label: &str) -> String {
    let defuse = |cell: &str| {
        let start = cell.trim_start_matches(|symbol: char| symbol.is_whitespace() || symbol == '"');
        let is_formula = start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        format!("{}{cell}", if is_formula { "'" } else { "" })
    };
    label.split(';').map(defuse).collect::<Vec<_>>().join(";")
}

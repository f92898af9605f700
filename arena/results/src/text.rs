//! Text from users and solvers, made harmless for terminals. Labels and messages pass through this to be shown.

use std::borrow::Cow;
use std::path::Path;

use unicode_bidi::{BidiClass, bidi_class};

const LEFT_TO_RIGHT_MARK: char = '\u{200e}';
/// The characters of a solver's message that are shown. A results file has the rest.
const LONGEST_MESSAGE: usize = 400;

/// Whether a terminal would obey `symbol` instead of showing it.
pub fn is_command(symbol: char) -> bool {
    symbol.is_control() || matches!(symbol, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn escape(text: &str, escaped: impl Fn(char) -> bool) -> Cow<'_, str> {
    if !text.contains(&escaped) {
        return text.into();
    }
    let mut safe = String::with_capacity(text.len());
    for symbol in text.chars() {
        if escaped(symbol) { safe.extend(symbol.escape_default()) } else { safe.push(symbol) }
    }
    safe.into()
}

/// `text` on one line, with control characters spelt out.
pub fn printable(text: &str) -> Cow<'_, str> {
    escape(text, is_command)
}

pub fn printable_path(path: &Path) -> String {
    printable(&path.to_string_lossy()).into()
}

/// Like [`printable`], but keeps line breaks and tabs.
pub fn printable_lines(text: &str) -> Cow<'_, str> {
    escape(text, |symbol| is_command(symbol) && !matches!(symbol, '\n' | '\t'))
}

/// The start of `message`, on one printable line.
pub fn excerpt(message: &str) -> String {
    let mut line = message.split_whitespace().collect::<Vec<_>>().join(" ");
    if let Some((end, _)) = line.char_indices().nth(LONGEST_MESSAGE) {
        line.replace_range(end.., "…");
    }
    printable(&line).into_owned()
}

/// A [`printable`] label that keeps its place in a sentence or a row.
///
/// Browsers and some terminals draw right-to-left labels, with the signs and numbers after them, in reverse order, so
/// that `a > b` shows as another claim. An invisible mark on each side of such a label prevents that.
pub fn isolated(label: &str) -> Cow<'_, str> {
    let label = printable(label);
    if label.contains(|symbol| matches!(bidi_class(symbol), BidiClass::R | BidiClass::AL | BidiClass::AN)) {
        format!("{LEFT_TO_RIGHT_MARK}{label}{LEFT_TO_RIGHT_MARK}").into()
    } else {
        label
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terminal_commands_are_spelt_out() {
        assert_eq!(printable("é\x1b[2J\n\u{202e}"), r"é\u{1b}[2J\n\u{202e}");
        assert_eq!(printable_lines("a\r\n\tb"), "a\\r\n\tb");
    }

    #[test]
    fn only_labels_that_could_reorder_their_neighbours_are_marked() {
        for label in ["אב", "v2 سريع", "١٢", "a\u{200f}"] {
            assert_eq!(isolated(label), format!("\u{200e}{label}\u{200e}"));
        }
        assert_eq!(isolated("é蛇 12\u{202e}"), r"é蛇 12\u{202e}");
    }
}

//! Lines of a given width on a terminal, where a character may take two cells or none.

use unicode_width::UnicodeWidthStr;

/// Breaks `text` into lines of at most `width` cells: after a space or comma where it can, else within a word.
pub(super) fn wrap(text: &str, width: usize) -> Vec<&str> {
    let mut lines = Vec::new();
    let mut rest = text;
    while let Some(end) = overflow(rest, width) {
        let is_break = |&at: &usize| rest[at..].starts_with(' ') || follows_option(rest, at);
        let cut = (1..=end).rev().filter(|&at| rest.is_char_boundary(at)).find(is_break).unwrap_or(end);
        lines.push(rest[..cut].trim_end_matches(' '));
        rest = rest[cut..].trim_start_matches(' ');
    }
    lines.extend(Some(rest).filter(|rest| !rest.is_empty() || text.is_empty()));
    lines
}

/// Where the first character that does not fit starts. The very first always fits.
fn overflow(text: &str, width: usize) -> Option<usize> {
    if text.width() <= width {
        return None;
    }
    let mut characters = text.char_indices().skip(1);
    characters.find(|&(at, symbol)| text[..at + symbol.len_utf8()].width() > width).map(|(at, _)| at)
}

/// Whether `at` is just after a comma, as in a label with options, and not within a number.
fn follows_option(text: &str, at: usize) -> bool {
    text[..at].ends_with(',') && text[at..].starts_with(char::is_alphabetic)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_break_between_words_and_options() {
        assert_eq!(wrap("in all 2,000 games", 9), ["in all", "2,000", "games"]);
        assert_eq!(wrap("shortest,regen=fruit", 13), ["shortest,", "regen=fruit"]);
        assert_eq!(wrap("", 5), [""]);
    }

    #[test]
    fn a_long_word_breaks_by_its_width_on_screen() {
        assert_eq!(wrap("蛇蛇蛇e\u{301}xy", 3), ["蛇", "蛇", "蛇e\u{301}", "xy"]);
        assert_eq!(wrap("蛇蛇", 1), ["蛇", "蛇"]);
    }
}

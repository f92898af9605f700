//! The user's terminal: what it can show, and fitting text to it.

use std::env;
use std::io::{self, IsTerminal};

use console::{Style, Term};
use ratatui::crossterm::terminal;
use textwrap::core::Word;
use textwrap::{Options, WordSeparator, WordSplitter, WrapAlgorithm};

/// Whether it cannot move its cursor or show colour.
pub(crate) fn is_dumb() -> bool {
    env::var_os("TERM").is_some_and(|name| name == "dumb")
}

pub(crate) fn has_colour() -> bool {
    !is_dumb() && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// Where the text will be read.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Screen {
    pub width: usize,
    pub colour: bool,
}

impl Screen {
    /// A pipe or a file: no line is broken.
    pub const PLAIN: Self = Self { width: usize::MAX, colour: false };

    pub fn of_stdout() -> Self {
        if !io::stdout().is_terminal() {
            return Self::PLAIN;
        }
        // `size_checked` gives up on a terminal that knows its width but not its height.
        let columns = Term::stdout().size_checked().map(|(_, columns)| columns);
        let columns = columns.or_else(|| Some(terminal::window_size().ok()?.columns));
        let width = columns.filter(|&columns| columns > 0).map_or(80, usize::from);
        Self { width, colour: has_colour() }
    }

    pub fn paint(self, style: &Style, text: &str) -> String {
        style.apply_to(text).force_styling(self.colour).to_string()
    }

    /// The lines of `text`, wrapped, with `indent` spaces before the first and two more before the others.
    pub fn paragraph(self, style: &Style, indent: usize, text: &str) -> Vec<String> {
        let room = self.width.saturating_sub(indent);
        let mut lines = wrap(text, room, "  ").into_iter();
        let first = lines.next().map(|line| (indent, line));
        let others = lines.map(|line| (indent + 2, line.trim_start_matches(' ').into()));
        first.into_iter().chain(others).map(|(indent, line)| " ".repeat(indent) + &self.paint(style, &line)).collect()
    }
}

/// Breaks `text` into lines of at most `width` cells, after a space or between a label's options where it can.
fn wrap(text: &str, width: usize, later_indent: &str) -> Vec<String> {
    let options = Options::new(width)
        .subsequent_indent(later_indent)
        .word_separator(WordSeparator::Custom(words_and_options))
        .word_splitter(WordSplitter::NoHyphenation)
        .wrap_algorithm(WrapAlgorithm::FirstFit);
    textwrap::wrap(text, options).into_iter().map(String::from).collect()
}

/// A comma before a letter starts an option. A comma within a number does not.
fn words_and_options(text: &str) -> Box<dyn Iterator<Item = Word<'_>> + '_> {
    let starts_word = |at: usize| {
        let (before, after) = text.split_at(at);
        before.ends_with(' ') && !after.starts_with(' ')
            || before.ends_with(',') && after.starts_with(char::is_alphabetic)
    };
    let ends: Vec<_> =
        text.char_indices().map(|(at, _)| at).filter(|&at| starts_word(at)).chain([text.len()]).collect();
    let mut start = 0;
    Box::new(ends.into_iter().map(move |end| Word::from(&text[std::mem::replace(&mut start, end)..end])))
}

#[cfg(test)]
mod tests {
    fn wrap(text: &str, width: usize) -> Vec<String> {
        super::wrap(text, width, "")
    }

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

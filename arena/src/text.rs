//! Text from users and plugins, made harmless for terminals and shells.

use std::borrow::Cow;
use std::fmt::Display;

use crate::stderr;

/// Whether a terminal would obey `symbol` instead of showing it.
pub(crate) fn is_command(symbol: char) -> bool {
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
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    escape(text, is_command)
}

/// Like [`printable`], but keeps line breaks and tabs.
pub(crate) fn printable_lines(text: &str) -> Cow<'_, str> {
    escape(text, |symbol| is_command(symbol) && !matches!(symbol, '\n' | '\t'))
}

/// `word` as one printable argument of a shell command.
pub(crate) fn shell_word(word: &str) -> Cow<'_, str> {
    let is_plain = |symbol: char| symbol.is_alphanumeric() || "_-./,=:+@".contains(symbol);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.into()
    } else if word.contains(is_command) {
        let spell = |symbol: char| match symbol {
            '\'' | '\\' => format!("\\{symbol}"),
            _ if is_command(symbol) => symbol.to_string().bytes().map(|byte| format!("\\x{byte:02x}")).collect(),
            _ => symbol.to_string(),
        };
        format!("$'{}'", word.chars().map(spell).collect::<String>()).into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''")).into()
    }
}

/// A clause that suggests the name nearest to `word`, or nothing if none is near.
pub(crate) fn did_you_mean<'a>(word: &str, names: impl Iterator<Item = &'a str>) -> String {
    let likeness = |name: &str| strsim::jaro(&word.to_lowercase(), name);
    let nearest = names.max_by(|a, b| likeness(a).total_cmp(&likeness(b))).filter(|name| likeness(name) > 0.7);
    nearest.map_or_else(String::new, |name| format!("; did you mean `{}`?", printable(name)))
}

/// Writes a printable line to stderr, if that is still open.
pub(crate) fn tell(message: impl Display) {
    stderr::say(&printable_lines(&message.to_string()));
}

pub(crate) fn warn(message: impl Display) {
    tell(format_args!("warning: {message}"));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terminal_commands_are_spelt_out() {
        assert_eq!(printable("é\x1b[2J\n\u{202e}"), r"é\u{1b}[2J\n\u{202e}");
        assert_eq!(printable_lines("a\r\n\tb"), "a\\r\n\tb");
    }

    #[cfg(unix)]
    #[test]
    fn a_shell_reads_each_word_back() {
        for word in ["greedy,as=é", "", "a b", "it's $(x) `y` \\ *", "tab\t'\x1b[0m\\"] {
            let script = format!("printf %s {}", shell_word(word));
            assert_eq!(script, printable(&script));
            let output = std::process::Command::new("bash").args(["-c", &script]).output().unwrap();
            assert_eq!(output.stdout, word.as_bytes());
        }
    }
}

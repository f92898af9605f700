use std::borrow::Cow;

use arena_results::text::is_command;

/// `word` as one printable argument of a shell command.
pub(crate) fn quote(word: &str) -> Cow<'_, str> {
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

#[cfg(all(test, unix))]
mod tests {
    use arena_results::text::printable;

    use super::*;

    #[test]
    fn a_shell_reads_each_word_back() {
        for word in ["greedy,as=é", "", "a b", "it's $(x) `y` \\ *", "tab\t'\x1b[0m\\"] {
            let script = format!("printf %s {}", quote(word));
            assert_eq!(script, printable(&script));
            let output = std::process::Command::new("bash").args(["-c", &script]).output().unwrap();
            assert_eq!(output.stdout, word.as_bytes());
        }
    }
}

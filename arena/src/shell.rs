use std::borrow::Cow;

use arena_results::text::is_command;

/// `word` as one printable argument of a shell command.
pub(crate) fn quote(word: &str) -> Cow<'_, str> {
    quote_for(word, cfg!(windows))
}

fn quote_for(word: &str, is_windows: bool) -> Cow<'_, str> {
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
    } else if is_windows && fits_double_quotes(word) {
        // `cmd` takes single quotes as part of the word.
        format!("\"{word}\"").into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''")).into()
    }
}

/// Whether `cmd`, PowerShell and bash all leave `word` as it is between double quotes.
fn fits_double_quotes(word: &str) -> bool {
    !word.contains(['"', '“', '”', '„', '$', '`', '%', '!']) && !word.contains(r"\\") && !word.ends_with('\\')
}

#[cfg(all(test, unix))]
mod tests {
    use arena_results::text::printable;

    use super::*;

    #[test]
    fn a_shell_reads_each_word_back() {
        let paths = [r".\it's mine", r".\mine\", r"\\host\mine"];
        let words = ["greedy,as=é", "", "a b", "it's $(x) `y` \\ *", "tab\t'\x1b[0m\\"].into_iter().chain(paths);
        for (word, is_windows) in words.flat_map(|word| [(word, false), (word, true)]) {
            let script = format!("printf %s {}", quote_for(word, is_windows));
            assert_eq!(script, printable(&script));
            let output = std::process::Command::new("bash").args(["-c", &script]).output().unwrap();
            assert_eq!(output.stdout, word.as_bytes());
        }
    }

    #[test]
    fn a_path_has_double_quotes_on_windows() {
        assert_eq!(quote_for(r".\my solver", true), r#"".\my solver""#);
    }
}

//! The commands that the arena suggests, such as the one that makes a fault happen again, and their quoting for a shell.

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::path::PathBuf;
use std::time::Duration;

use arena_game::{RuleList, Rules};
use arena_results::Limits;
use arena_results::text::is_command;

use crate::flags::{DEFAULT_SEED, DEFAULT_SIZE};

/// A `snake-arena` command, which prints as one line that can be pasted into a shell.
#[derive(Clone, Debug)]
pub(crate) struct CommandLine(Vec<String>);

impl CommandLine {
    pub fn new(subcommand: &str) -> Self {
        Self(vec!["snake-arena".into(), subcommand.into()])
    }

    /// Adds a solver or a file.
    pub fn argument(mut self, argument: &str) -> Self {
        // A word that starts with a dash would be read as a flag. It can only be a path.
        let prefix = if argument.starts_with('-') { "./" } else { "" };
        self.0.push(quote(&format!("{prefix}{argument}")).into());
        self
    }

    pub fn arguments(self, arguments: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        arguments.into_iter().fold(self, |command, argument| command.argument(argument.as_ref()))
    }

    /// Adds results files. A pipe cannot be read again, so `FILE` stands for it.
    pub fn files(self, paths: &[PathBuf]) -> Self {
        self.arguments(paths.iter().map(|path| if path.is_file() { path.to_string_lossy() } else { "FILE".into() }))
    }

    pub fn flag(mut self, name: &str, value: impl Display) -> Self {
        let value = value.to_string();
        let joint = if value.starts_with('-') { '=' } else { ' ' };
        self.0.push(format!("--{name}{joint}{}", quote(&value)));
        self
    }

    /// Adds `--name=value`, for a value that may start with a dash.
    pub fn joined_flag(mut self, name: &str, value: &str) -> Self {
        self.0.push(format!("--{name}={}", quote(value)));
        self
    }

    /// Adds the flag once for each value, so not at all for `None`.
    pub fn flag_for_each(self, name: &str, values: impl IntoIterator<Item = impl Display>) -> Self {
        values.into_iter().fold(self, |command, value| command.flag(name, value))
    }

    /// Adds the board and the seed, even if they are the defaults, and the other rules unless they are.
    pub fn rules(self, rules: &Rules) -> Self {
        self.flag("size", rules.board).flag("seed", rules.seed).rule_flags(rules.unusual())
    }

    /// Adds those of the rules that are not the defaults of `run`.
    pub fn unusual_rules(self, rules: &Rules) -> Self {
        self.flag_for_each("size", Some(rules.board.to_string()).filter(|size| size != DEFAULT_SIZE))
            .flag_for_each("seed", Some(rules.seed).filter(|&seed| seed != DEFAULT_SEED))
            .rule_flags(rules.unusual())
    }

    pub fn rule_flags(self, RuleList(rules): RuleList) -> Self {
        rules.into_iter().fold(self, |command, rule| command.flag(rule.flag, rule.value))
    }

    /// Adds those of the limits that are not the defaults.
    pub fn unusual_limits(self, limits: Limits) -> Self {
        const MIB: u64 = 1 << 20;
        let usual = Limits::default();
        let millis = |time: Duration| format!("{}ms", time.as_nanos() as f64 / 1e6);
        let timeout = limits.move_timeout.map_or("off".into(), millis);
        let memory = match limits.memory {
            bytes if bytes % MIB == 0 => format!("{}MiB", bytes / MIB),
            bytes => format!("{}MB", bytes as f64 / 1e6),
        };
        let mut command = self
            .flag_for_each("move-timeout", (limits.move_timeout != usual.move_timeout).then_some(timeout))
            .flag_for_each("game-timeout", limits.game_timeout.map(millis))
            .flag_for_each("fuel", limits.fuel)
            .flag_for_each("memory", (limits.memory != usual.memory).then_some(memory));
        command.0.extend((!limits.sandbox).then(|| "--no-sandbox".into()));
        command.0.extend(limits.sealed.then(|| "--sealed".into()));
        command.flag_for_each("allow-read", limits.allow_read.iter().map(|path| path.display()))
    }
}

impl Display for CommandLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.join(" "))
    }
}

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

//! The commands that show a failure again.

use crate::batch::Limits;
use crate::game::Rules;
use crate::plugin::Entrant;
use crate::record::unusual_flags;
use crate::text::shell_word;

pub(super) struct Commands<'a> {
    pub entrant: &'a Entrant,
    pub limits: Limits,
}

impl Commands<'_> {
    pub fn list(&self) -> String {
        format!("snake-arena list {}", shell_word(&self.entrant.entry.argument))
    }

    /// `verb` is a command that plays, and `games` are its flags that choose the games.
    pub fn play(&self, verb: &str, rules: Rules, games: &str) -> String {
        let Rules { board, seed, stall } = rules;
        let stall = if rules == Rules::new(board, seed) { String::new() } else { format!(" --stall {stall}") };
        let solver = shell_word(&self.entrant.entry.argument);
        let command = format!(
            "snake-arena {verb} {solver} --size {board} --seed {seed}{stall} {games} {}",
            unusual_flags(self.limits)
        );
        command.trim_end().into()
    }
}

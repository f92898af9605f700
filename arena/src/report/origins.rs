//! Where a report's solvers and games can be found.

use arena_results::text;

use super::summary::{Report, Solver};
use crate::command_line::CommandLine;

/// The characters of an identity that tell two builds apart, such as `sha256:1f0c22ab`.
const SHORT_IDENTITY: usize = 15;

impl Report {
    /// Says which file or folder a solver is, for each that shares its name with one from elsewhere.
    pub fn origins(&self) -> Vec<String> {
        let origin = |solver: &Solver| {
            let entry = &solver.entry;
            let namesakes = || self.solvers.iter().map(|other| &other.entry).filter(|other| other.name == entry.name);
            let was_rebuilt =
                namesakes().any(|other| other.target() == entry.target() && other.identity != entry.identity);
            let is_ambiguous = was_rebuilt || namesakes().any(|other| other.target() != entry.target());
            let mut place = entry.target().to_owned();
            if entry.identity.starts_with("stock:") {
                place = entry.identity.replacen("stock:", "the stock solver ", 1);
            } else if was_rebuilt {
                place += &format!(" ({}…)", entry.identity.chars().take(SHORT_IDENTITY).collect::<String>());
            }
            is_ambiguous.then(|| format!("{} is {}", solver.label(), text::printable(&place)))
        };
        self.shown().filter_map(|(_, solver)| origin(solver)).collect()
    }

    /// The command that shows these solvers' play of a game: from the results files, or else by playing it again.
    pub(super) fn command_to_show(&self, solvers: &[&Solver], game: u64) -> String {
        if self.files.is_empty() {
            let watch = CommandLine::new("watch");
            let watch = solvers.iter().fold(watch, |command, solver| command.argument(&solver.entry.argument));
            return watch.flag("game", game).unusual_rules(&self.rules).unusual_limits(solvers[0].limits).to_string();
        }
        let replay = self.files.iter().fold(CommandLine::new("replay"), |command, file| command.file(file));
        let replay = solvers.iter().fold(replay, |command, solver| command.flag("solver", &solver.entry.label));
        replay.flag("game", game).to_string()
    }
}

//! What went wrong with each solver, and how to see it again.

use super::{Report, Solver, numbers};
use crate::batch::FAULTS_TO_WITHDRAW;
use crate::game::Rules;
use crate::record::unusual_flags;
use crate::text;

/// The characters of a plugin's message that a report shows. The results file has the rest.
const LONGEST_MESSAGE: usize = 400;

/// One solver's faults.
#[derive(Clone, Debug)]
pub(crate) struct FaultSummary {
    /// Says how often it faulted, and whether it was withdrawn.
    pub headline: String,
    /// A line for each cause.
    pub causes: Vec<String>,
    /// Plays the first faulted game again.
    pub command: String,
}

impl Report {
    pub fn fault_summaries(&self) -> Vec<FaultSummary> {
        self.solvers.iter().filter_map(|solver| self.fault_summary(solver)).collect()
    }

    /// The stall limit, unless it is the board's default.
    pub(super) fn unusual_stall(&self) -> Option<u64> {
        Some(self.rules.stall).filter(|&stall| stall != Rules::new(self.rules.board, self.rules.seed).stall)
    }

    fn fault_summary(&self, solver: &Solver) -> Option<FaultSummary> {
        let totals = &solver.totals;
        let groups = totals.fault_groups();
        let command = self.command(solver, groups.first()?.first_game);
        let (faults, games) = (numbers::grouped(totals.faults()), numbers::games(totals.games));
        let mut headline = format!("{} faulted in {faults} of {games}.", solver.label());
        if let Some(game) = totals.withdrawn_after {
            headline += &format!(" It was withdrawn after game {game}, for {FAULTS_TO_WITHDRAW} faults in a row.");
        }
        let causes = groups.iter().map(|group| {
            let games = match group.games {
                1 => format!("game {}", group.first_game),
                count => format!("{}, first in game {}", numbers::games(count), group.first_game),
            };
            let message = group.message.map(|message| format!(": {}", excerpt(message))).unwrap_or_default();
            format!("{} in {games}{message}", group.cause)
        });
        Some(FaultSummary { headline, causes: causes.collect(), command })
    }

    fn command(&self, solver: &Solver, game: u64) -> String {
        let argument = &solver.entry.argument;
        // It would be read as a flag, and can only be a path.
        let argument = if argument.starts_with('-') { format!("./{argument}") } else { argument.clone() };
        let mut words = vec![format!("snake-arena run {} --game {game}", text::shell_word(&argument))];
        let (width, height) = (self.rules.board.width(), self.rules.board.height());
        words.extend(((width, height) != (10, 10)).then(|| format!("--size {width}x{height}")));
        words.extend((self.rules.seed != 1).then(|| format!("--seed {}", self.rules.seed)));
        words.extend(self.unusual_stall().map(|stall| format!("--stall {stall}")));
        words.extend(Some(unusual_flags(solver.limits)).filter(|flags| !flags.is_empty()));
        words.join(" ")
    }
}

/// The start of `message`, on one printable line.
fn excerpt(message: &str) -> String {
    let mut line = message.split_whitespace().collect::<Vec<_>>().join(" ");
    if let Some((end, _)) = line.char_indices().nth(LONGEST_MESSAGE) {
        line.replace_range(end.., "…");
    }
    text::printable(&line).into_owned()
}

//! What went wrong with each solver, and how to see it again.

use arena_game::FaultStreak;
use arena_results::{GameSet, text};

use super::numbers;
use super::summary::{Report, Solver};
use crate::command_line::CommandLine;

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

    fn fault_summary(&self, solver: &Solver) -> Option<FaultSummary> {
        let totals = &solver.totals;
        let groups = totals.fault_groups();
        let command = self.command(solver, groups.first()?.first_game);
        let faults = numbers::grouped(totals.faults());
        let games = numbers::games(totals.games);
        let mut headline = format!("{} faulted in {faults} of {games}.", solver.label());
        if let Some(game) = totals.withdrawn_after {
            headline += &format!(" It was withdrawn after game {game}, for {} faults in a row.", FaultStreak::LIMIT);
        }
        let causes = groups.iter().map(|group| {
            let games = match group.games {
                1 => format!("game {}", group.first_game),
                count => format!("{}, first in game {}", numbers::games(count), group.first_game),
            };
            let message = group.message.map(|message| format!(": {}", text::excerpt(message))).unwrap_or_default();
            format!("{} in {games}{message}", group.cause)
        });
        let remark = solver.games_before_fault.map(|_| {
            format!("Game {} does not fault so on its own: that takes earlier games, or chance.", groups[0].first_game)
        });
        Some(FaultSummary { headline, causes: causes.chain(remark).collect(), command })
    }

    fn command(&self, solver: &Solver, game: u64) -> String {
        let run = CommandLine::new("run").argument(&solver.entry.argument);
        let run = match solver.games_before_fault {
            Some(GameSet::Fixed { games, shard }) => {
                run.flag("games", games).optional_flag("shard", shard).flag("jobs", 1)
            }
            _ => run.flag("game", game),
        };
        run.unusual_rules(&self.rules).unusual_limits(solver.limits).to_string()
    }
}

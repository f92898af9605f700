//! The commands that the pages print. None is sealed, so that each works on every system.

use arena_league::{Entry, Round, Settings};
use arena_results::Limits;
use solver_api::Board;

use super::results_files;
use crate::command_line::CommandLine;

pub(super) fn limits(settings: &Settings) -> Limits {
    Limits { sealed: false, allow_read: &[], ..settings.limits }
}

/// A command that plays `solver` on a board, under the league's rules.
pub(super) fn on_board(subcommand: &str, solver: &str, board: Board, settings: &Settings) -> CommandLine {
    CommandLine::new(subcommand).argument(solver).flag("size", board).rule_flags(settings.rules.unusual())
}

/// Plays so many games on the public seed, under the league's rules and limits.
pub(super) fn run(solver: &str, board: Board, games: u64, settings: &Settings) -> String {
    on_board("run", solver, board, settings).flag("games", games).unusual_limits(limits(settings)).to_string()
}

/// One command for each of the league's boards.
pub(super) fn check(solver: &str, settings: &Settings) -> Vec<String> {
    let check = |&board| on_board("check", solver, board, settings).unusual_limits(limits(settings)).to_string();
    settings.boards.iter().map(check).collect()
}

/// Plays the entry's games on a board again, and has them compared with the published ones.
pub(super) fn play_again(round: &Round, entry: &Entry, board: Board) -> [String; 2] {
    let again = format!("again-{board}.jsonl");
    let run = CommandLine::new("run")
        .argument(&entry.argument())
        .rules(&round.ranked_games(entry, board).rules)
        .flag("games", round.settings.games)
        .unusual_limits(limits(&round.settings))
        .flag("out", &again);
    let report = CommandLine::new("report").argument(&results_files::path(&entry.name, board)).argument(&again);
    [format!("{run} --force"), format!("{report} --verify")]
}

//! One module per command, each with its `Args` and an `execute`.

mod build;
mod check;
mod completions;
mod entrants;
mod league;
mod list;
mod new;
mod output;
mod play;
mod positions;
mod replay;
mod report;
mod run;
mod showing;
mod tune;
mod update;
mod verify;
mod watch;

use anyhow::Result;
use arena_runner::Runner;
use clap::Subcommand;

use crate::status::Status;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Plays a batch of games and says which solver is better
    Run(run::Args),
    /// Prints the report from results files, merging shards
    Report(report::Args),
    /// Shows a stored game, and the move that lost it
    Replay(replay::Args),
    /// Takes from lost games the positions where they could still be saved, to play with --start
    Positions(positions::Args),
    /// Plays one game live, with the solver's own marks on the board
    Watch(watch::Args),
    /// Lets you play by keyboard, then shows how the stock solvers did in that game
    Play(play::Args),
    /// Shows solvers' names, versions, descriptions and options
    List(list::Args),
    /// Writes a solver that already plays, in Rust, Python, JavaScript or C++
    New(new::Args),
    /// Brings a solver's copy of the arena's libraries up to date
    Update(update::Args),
    /// Builds a solver crate into the one file to share
    Build(build::Args),
    /// Tests a solver for illegal moves, faults and games that do not repeat
    Check(check::Args),
    /// Searches a solver's options for the best setting, and tests that on fresh games
    Tune(tune::Args),
    /// Ranks every solver in a folder on secret games, and writes a leaderboard to publish
    League(league::Args),
    /// Checks results files or a league's site: every game, that none is missing, and the standings
    Verify(verify::Args),
    /// Prints a completion script for a shell
    Completions(completions::Args),
}

impl Command {
    /// `grammar` describes the whole command line, for completions.
    pub fn execute(self, runner: &Runner, grammar: fn() -> clap::Command) -> Result<Status> {
        match self {
            Self::Run(args) => run::execute(args, runner),
            Self::Report(args) => report::execute(args),
            Self::Replay(args) => replay::execute(args),
            Self::Positions(args) => positions::execute(args),
            Self::Watch(args) => watch::execute(args, runner),
            Self::Play(args) => play::execute(args, runner),
            Self::List(args) => list::execute(args, runner),
            Self::New(args) => new::execute(args),
            Self::Update(args) => update::execute(args),
            Self::Build(args) => build::execute(args, runner),
            Self::Check(args) => check::execute(args, runner),
            Self::Tune(args) => tune::execute(args, runner),
            Self::League(args) => league::execute(args),
            Self::Verify(args) => verify::execute(args),
            Self::Completions(args) => completions::execute(args, grammar()),
        }
    }
}

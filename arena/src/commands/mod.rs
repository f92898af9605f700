//! One module per command, each with its `Args` and an `execute`.

mod check;
mod completions;
mod list;
mod new;
mod report;
mod run;

use anyhow::Result;
use clap::Subcommand;

use crate::cli::Status;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Plays a batch of games and says which solver is better
    Run(run::Args),
    /// Prints the report from results files, merging shards
    Report(report::Args),
    /// Shows solvers' names, versions, descriptions and options
    List(list::Args),
    /// Writes a solver crate that builds and plays
    New(new::Args),
    /// Tests a solver for illegal moves, faults and games that do not repeat
    Check(check::Args),
    /// Prints a completion script for a shell
    Completions(completions::Args),
}

impl Command {
    pub fn execute(self) -> Result<Status> {
        match self {
            Self::Run(args) => run::execute(args),
            Self::Report(args) => report::execute(args),
            Self::List(args) => list::execute(args),
            Self::New(args) => new::execute(args),
            Self::Check(args) => check::execute(args),
            Self::Completions(args) => completions::execute(args),
        }
    }
}

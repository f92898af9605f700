//! One module per command, each with its `Args` and an `execute`.

mod completions;
mod list;

use anyhow::Result;
use clap::Subcommand;

use crate::cli::Status;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Shows solvers' names, versions, descriptions and options
    List(list::Args),
    /// Prints a completion script for a shell
    Completions(completions::Args),
}

impl Command {
    pub fn execute(self) -> Result<Status> {
        match self {
            Self::List(args) => list::execute(args),
            Self::Completions(args) => completions::execute(args),
        }
    }
}

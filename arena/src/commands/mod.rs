//! One module per command, each with its `Args` and an `execute`.

mod completions;

use anyhow::Result;
use clap::Subcommand;

use crate::cli::Status;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Prints a completion script for a shell
    Completions(completions::Args),
}

impl Command {
    pub fn execute(self) -> Result<Status> {
        match self {
            Self::Completions(args) => completions::execute(args),
        }
    }
}

use std::io::{self, Write};

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use crate::cli::{Cli, Status};

#[derive(clap::Args)]
pub(crate) struct Args {
    shell: Shell,
}

pub(super) fn execute(args: Args) -> Result<Status> {
    // `generate` panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "snake-arena", &mut script);
    io::stdout().write_all(&script)?;
    Ok(Status::Done)
}

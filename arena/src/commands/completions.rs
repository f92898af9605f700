use std::io::{self, Write};

use anyhow::Result;
use clap_complete::Shell;

use crate::status::Status;

#[derive(clap::Args)]
pub(crate) struct Args {
    shell: Shell,
}

pub(super) fn execute(args: Args, mut grammar: clap::Command) -> Result<Status> {
    // `generate` panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut grammar, "snake-arena", &mut script);
    io::stdout().write_all(&script)?;
    Ok(Status::Done)
}

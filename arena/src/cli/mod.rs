//! Arguments in, exit status out.

pub(crate) mod flags;

use std::io;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use crate::commands::Command;
use crate::{batch, os, text};

/// A fast, fair arena for Snake-playing programs
#[derive(Parser)]
#[command(name = "snake-arena", version)]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Command,
}

/// How a command that could do its work ended. An error is bad usage or input, status 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Done = 0,
    /// A solver faulted or failed `check`, or a game failed `--verify`.
    Failed = 1,
    Interrupted = 130,
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    match execute() {
        Ok(status) => ExitCode::from(status as u8),
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            let subject = if output_error(&error).is_some() { "cannot write the output: " } else { "" };
            text::tell(format_args!("error: {subject}{error:#}"));
            ExitCode::from(2)
        }
    }
}

fn execute() -> Result<Status> {
    // Not a subcommand, or shells would offer to complete it.
    if std::env::args_os().nth(1).is_some_and(|argument| argument == batch::WORKER_ARGUMENT) {
        return batch::serve().map(|()| Status::Done);
    }
    os::prepare();
    Cli::parse().command.execute()
}

/// A reader such as `head` has seen enough.
pub(crate) fn is_closed_pipe(error: &anyhow::Error) -> bool {
    output_error(error).is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

/// A bare I/O error is about stdout; any other has a context that names its file.
fn output_error(error: &anyhow::Error) -> Option<&io::Error> {
    error.chain().next()?.downcast_ref()
}

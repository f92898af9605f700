//! Arguments in, exit status out.

use std::process::ExitCode;

use anyhow::Result;
use clap::{Arg, CommandFactory, FromArgMatches, Parser};

use crate::commands::Command;
use crate::status::{Status, is_closed_pipe, stdout_error};
use crate::{host, stderr};

/// A fast, fair arena for Snake-playing programs
#[derive(Parser)]
#[command(name = "snake-arena", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let status = match execute() {
        Ok(status) => status,
        Err(error) if is_closed_pipe(&error) => Status::Done,
        Err(error) if stdout_error(&error).is_some() => {
            stderr::error(error.context("cannot write the output"));
            Status::BadInput
        }
        Err(error) => {
            stderr::error(error);
            Status::BadInput
        }
    };
    stderr::flush();
    ExitCode::from(status as u8)
}

fn execute() -> Result<Status> {
    // This is not a subcommand, because shells would offer to complete one.
    if std::env::args_os().nth(1).is_some_and(|argument| argument == arena_runner::WORKER_ARGUMENT) {
        arena_runner::serve()?;
        return Ok(Status::Done);
    }
    arena_runner::prepare_process();
    let cli = Cli::from_arg_matches(&grammar().get_matches()).unwrap_or_else(|error| error.exit());
    cli.command.execute(&host::runner(), grammar)
}

/// In `--seed -1`, the number is a bad value and not an unknown flag.
fn grammar() -> clap::Command {
    let allow_negative = |arg: Arg| {
        let takes_a_value = arg.get_action().takes_values();
        arg.allow_negative_numbers(takes_a_value)
    };
    Cli::command().mut_subcommands(|command| command.mut_args(allow_negative))
}

//! The program behind the `snake-arena` command. Its interface is the command line; to write a solver, see `solver-api`.
//!
//! This crate holds the commands and all that they print or draw. `docs/architecture.md` follows a game from here through
//! the crates below, and back to the report.

// These macros panic when the stream is closed.
#![warn(clippy::print_stdout, clippy::print_stderr)]

mod check;
mod cli;
mod command_line;
mod commands;
mod flags;
mod host;
mod html;
mod interrupt;
mod league;
mod picture;
mod postmortem;
mod report;
mod scaffold;
mod seed;
mod status;
mod stderr;
mod terminal;
mod verify;
mod viewer;

pub use cli::main;

//! The program behind the `snake-arena` command. Its interface is the command line; to write a solver, see `solver-api`.
//!
//! Data flows one way: arguments → plan → workers → game records → results file and statistics → report.

// These macros panic when the stream is closed.
#![warn(clippy::print_stdout, clippy::print_stderr)]

mod batch;
mod check;
mod cli;
mod commands;
mod game;
mod html;
mod interrupt;
mod os;
mod plugin;
mod record;
mod replay;
mod report;
mod scaffold;
mod stats;
mod stderr;
mod text;
mod viewer;

pub use cli::main;

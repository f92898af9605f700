//! Solvers that run as processes of their own: how to start one, and which files make it what it is.

mod command;
mod error;
mod fingerprint;
mod listing;
mod manifest;
mod open;
mod script;

pub(crate) use self::command::ProgramCommand;
pub(crate) use self::error::ProgramError;
pub use self::manifest::MANIFEST;
pub use self::open::Program;
pub(crate) use self::script::{LONGEST_FIRST_LINE, interpreter_of};

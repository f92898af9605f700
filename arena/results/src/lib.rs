//! The results file, which `docs/results.md` describes. Every later release must read what this one writes.
//!
//! A [`Writer`] appends lines. [`Results`] reads them in any order: it indexes the games first, and only then looks up
//! in the headers who played them.
//!
//! This crate is an internal part of `snake-arena`, and its interface may change in any release.

#![allow(missing_docs)]
#![warn(clippy::print_stdout, clippy::print_stderr)]

pub mod bounds;
mod error;
mod exclusive;
mod files;
mod game_line;
mod game_set;
mod header;
mod lines;
mod results;
mod resume;
mod roster;
mod start_file;
mod syncer;
#[cfg(test)]
mod tests;
pub mod text;
mod writer;

pub use self::error::{FileError, OpenError, ReadError, Warning, WriteError};
pub use self::files::decoded;
pub use self::game_set::{GameSet, Shard};
pub use self::header::{Header, Limits, OPENING as HEADER_OPENING, SolverEntry, rules_difference};
pub use self::results::{FalseGame, FileGroup, Results};
pub use self::resume::EarlierGames;
pub use self::start_file::read_start;
pub use self::writer::{IfExists, Writer};

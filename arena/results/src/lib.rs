//! The results file, which `docs/results.md` describes. Every later release must read what this one writes.
//!
//! A [`Writer`] appends lines. [`Results`] reads them in any order: it indexes the games first, and only then looks up
//! in the headers who played them.
//!
//! This crate is an internal part of `snake-arena`, and its interface may change in any release.

#![allow(missing_docs)]
#![warn(clippy::print_stdout, clippy::print_stderr)]

pub mod bounds;
mod decoding;
mod entry;
mod error;
mod exclusive;
mod files;
mod game_line;
mod game_set;
mod header;
mod index;
mod indexer;
mod limits;
mod lines;
mod open;
mod results;
mod resume;
mod roster;
mod rounding;
mod start_file;
mod syncer;
#[cfg(test)]
mod tests;
pub mod text;
mod warning;
mod writer;

pub use self::decoding::decoded;
pub use self::entry::SolverEntry;
pub use self::error::{FileError, OpenError, ReadError, WriteError};
pub use self::game_set::{GameSet, Shard};
pub use self::header::{Header, OPENING as HEADER_OPENING, rules_difference};
pub use self::limits::Limits;
pub use self::open::{FalseGame, FileGroup};
pub use self::results::Results;
pub use self::resume::EarlierGames;
pub use self::start_file::{StartError, read_start};
pub use self::warning::Warning;
pub use self::writer::{IfExists, Writer};

//! The results file, which `docs/results.md` describes. Every later release must read what this one writes.
//!
//! A [`Writer`] appends lines. [`Results`] takes them in any order: it indexes the games first, and only then asks the
//! headers who played them.

mod entry;
mod game_line;
mod header;
mod index;
mod lines;
mod missing;
mod plugin_limits;
mod results;
mod resume;
mod roster;
mod scoreboard;
mod source;
mod syncer;
#[cfg(test)]
mod tests;
mod verify;
mod writer;

pub(crate) use self::entry::SolverEntry;
pub(crate) use self::header::{Batch, Header, Shard};
pub(crate) use self::plugin_limits::unusual_flags;
pub(crate) use self::results::Results;
pub(crate) use self::resume::Played;
pub(crate) use self::scoreboard::Scoreboard;
pub(crate) use self::verify::verify;
pub(crate) use self::writer::{IfExists, Writer};

/// The largest figures that a file may hold. A file beyond them is refused, and none is written.
mod limit {
    /// Below 2⁵³, so that readers with floating-point numbers count exactly.
    pub const GAMES: u64 = 1_000_000_000_000_000;
    pub const SOLVERS: usize = 256;
    pub const LABELS: usize = 4096;
    pub const SCORE: u32 = 128 * 128 - 1;
    /// As many as fit in a line.
    pub const MOVES: u64 = 3_000_000_000;
    pub const HEADER_BYTES: usize = 1 << 20;
    pub const LINE_BYTES: usize = 1 << 30;
}

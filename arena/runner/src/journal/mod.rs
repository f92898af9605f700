//! A worker's games, written move by move to memory that the supervisor shares.
//!
//! A plugin can overwrite any of that memory, so the supervisor's side takes nothing on trust.

mod layout;
mod reader;
mod snapshot;
#[cfg(test)]
mod tests;
mod writer;

pub(crate) use self::layout::{Heartbeat, Stage};
pub(crate) use self::reader::{JournalError, Reader};
pub(crate) use self::snapshot::{Journal, Snapshot};
pub(crate) use self::writer::Writer;

//! The supervisor's side of the journal.

use std::io;
use std::path::PathBuf;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use arena_game::Moves;

use super::layout::{FIRST_ENTRY, FUEL, HEADER, Heartbeat, open_entry};
use crate::os::{SharedFile, SharedWords};

/// The shared memory of one worker.
pub(crate) struct Journal {
    /// This is dropped first, since Windows cannot delete a file that is mapped.
    words: SharedWords,
    file: SharedFile,
}

impl Journal {
    /// This holds some thousands of short games, or two million moves of a long one.
    const BYTES: u64 = 512 << 10;
    /// The size to fall back on when `ulimit -f` forbids the usual one.
    const FEWEST_BYTES: u64 = 512;

    pub fn new() -> io::Result<Self> {
        let file = SharedFile::new()?;
        file.file().set_len(Self::BYTES).or_else(|_| file.file().set_len(Self::FEWEST_BYTES))?;
        Ok(Self { words: SharedWords::map(file.file())?, file })
    }

    /// Where the worker opens it.
    pub fn path(&self) -> PathBuf {
        self.file.path()
    }

    pub fn heartbeat(&self) -> Heartbeat {
        Heartbeat::of(&self.words)
    }

    /// Takes out all that the worker has written. The worker must be waiting or dead.
    pub fn take(&self) -> Snapshot {
        Snapshot::take(&self.words)
    }
}

/// A private copy of a journal's contents.
pub(crate) struct Snapshot {
    /// The closed entries.
    pub(super) closed: Vec<u64>,
    /// The packed moves of the open entry.
    pub(super) open: Vec<u64>,
    pub(super) open_count: u64,
    pub(super) open_fuel: u64,
}

impl Snapshot {
    /// Copies the journal in `words`, and empties it.
    pub(super) fn take(words: &[AtomicU64]) -> Self {
        let copy = |words: &[AtomicU64]| words.iter().map(|word| word.load(Relaxed)).collect();
        let Heartbeat { open, count, .. } = Heartbeat::of(words);
        let rest = &words[open + HEADER..];
        let open_count = count.min(rest.len() as u64 * Moves::PER_WORD);
        let snapshot = Self {
            closed: copy(&words[FIRST_ENTRY..open]),
            open: copy(&rest[..Moves::words_for(open_count) as usize]),
            open_count,
            open_fuel: words[open + FUEL].load(Relaxed),
        };
        open_entry(words, FIRST_ENTRY);
        snapshot
    }

    pub fn is_blank(&self) -> bool {
        self.closed.is_empty() && self.open.is_empty()
    }
}

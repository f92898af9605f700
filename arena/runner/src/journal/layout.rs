//! What each word of the journal means.
//!
//! Two words of state come first, then entries. An entry is a game or, when a game does not fit, a part of one:
//! `[ending, move count, nanoseconds, fuel, packed moves…]`. The last entry is *open*: the worker is still writing it.

use std::fmt;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use arena_game::{Ending, Outcome};
use serde::{Deserialize, Serialize};
use solver_api::Direction;

/// The word that holds the [`Stage`].
const STAGE: usize = 0;
/// The word that holds where the open entry starts.
const OPEN: usize = 1;
pub(super) const FIRST_ENTRY: usize = 2;

// The places of an entry's first words, and how many they are.
pub(super) const ENDING: usize = 0;
pub(super) const COUNT: usize = 1;
pub(super) const NANOS: usize = 2;
/// This word is 0 if no fuel was counted.
pub(super) const FUEL: usize = 3;
pub(super) const HEADER: usize = 4;

/// The ending of an entry whose game goes on in the next.
pub(super) const UNFINISHED: u64 = u64::MAX;

/// Which call into its solver a worker is making, if any.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Stage {
    Loading,
    Idle,
    Creating,
    Moving,
    Marking,
    Dropping,
}

impl Stage {
    /// Tells the supervisor that the worker whose journal is in `words` has entered this stage.
    #[inline]
    pub fn announce(self, words: &[AtomicU64]) {
        words[STAGE].store(self as u64, Relaxed);
    }
}

/// Completes "it crashed …".
impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Loading => "while loading",
            Self::Idle => "between calls",
            Self::Creating => "in `new`",
            Self::Moving => "in `next_move`",
            Self::Marking => "in `mark`",
            Self::Dropping => "in `drop`",
        })
    }
}

/// Where a worker has got to. It changes with every call into the plugin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Heartbeat {
    pub stage: Stage,
    /// Where the open entry starts.
    pub open: usize,
    /// The moves in the open entry.
    pub count: u64,
}

impl Heartbeat {
    pub fn of(words: &[AtomicU64]) -> Self {
        let stages = [Stage::Loading, Stage::Idle, Stage::Creating, Stage::Moving, Stage::Marking, Stage::Dropping];
        let stage = stages.get(words[STAGE].load(Relaxed) as usize).copied().unwrap_or(Stage::Moving);
        let open = (words[OPEN].load(Acquire) as usize).clamp(FIRST_ENTRY, words.len() - HEADER);
        Self { stage, open, count: words[open + COUNT].load(Acquire) }
    }

    pub fn is_same_game(self, other: Self) -> bool {
        self.open == other.open
    }
}

/// How a game ended, in one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct GameEnd {
    pub ending: Ending,
    pub score: u32,
}

impl GameEnd {
    pub fn pack(self) -> u64 {
        let Ending { outcome, fatal } = self.ending;
        let outcome = Outcome::ALL.iter().position(|&known| known == outcome).expect("ALL is complete");
        outcome as u64 | fatal.map_or(4, |direction| direction as u64) << 8 | u64::from(self.score) << 32
    }

    pub fn unpack(word: u64) -> Option<Self> {
        let byte = |index: usize| usize::from(word.to_le_bytes()[index]);
        let ending = Ending { outcome: *Outcome::ALL.get(byte(0))?, fatal: Direction::ALL.get(byte(1)).copied() };
        Some(Self { ending, score: (word >> 32) as u32 })
    }
}

/// Starts an empty entry at the word `at`.
pub(super) fn open_entry(words: &[AtomicU64], at: usize) {
    words[at + COUNT].store(0, Relaxed);
    words[at + FUEL].store(0, Relaxed);
    words[OPEN].store(at as u64, Release);
}

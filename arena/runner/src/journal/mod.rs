//! A worker's games, written move by move to memory that the supervisor shares.
//!
//! Two words of state come first, then entries. An entry is a game or, when a game does not fit, a part of one:
//! `[ending, move count, nanoseconds, fuel, packed moves…]`. The last entry is *open*: the worker is still writing it.
//!
//! The worker has a [`Writer`]. The supervisor takes a [`Snapshot`] of its [`Journal`], and a [`Reader`] turns that into
//! games. A plugin can overwrite any of the memory, so the supervisor's side takes nothing on trust.

#[cfg(test)]
mod tests;

use std::num::NonZeroU64;
use std::path::PathBuf;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::{fmt, io, mem};

use arena_game::{Ending, Fault, Game, GameRecord, Moves, Outcome, Replay, Rules};
use arena_results::bounds;
use serde::{Deserialize, Serialize};
use solver_api::Direction;

use crate::os::{SharedFile, SharedWords};

/// The word that holds the [`Stage`].
const STAGE: usize = 0;
/// The word that holds where the open entry starts.
const OPEN: usize = 1;
const FIRST_ENTRY: usize = 2;

// The places of an entry's first words, and how many they are.
const ENDING: usize = 0;
const COUNT: usize = 1;
const NANOS: usize = 2;
/// This word is 0 if no fuel was counted.
const FUEL: usize = 3;
const HEADER: usize = 4;

/// The ending of an entry whose game goes on in the next.
const UNFINISHED: u64 = u64::MAX;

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
struct GameEnd {
    ending: Ending,
    score: u32,
}

impl GameEnd {
    fn pack(self) -> u64 {
        let Ending { outcome, fatal } = self.ending;
        let outcome = Outcome::ALL.iter().position(|&known| known == outcome).expect("ALL is complete");
        outcome as u64 | fatal.map_or(4, |direction| direction as u64) << 8 | u64::from(self.score) << 32
    }

    fn unpack(word: u64) -> Option<Self> {
        let byte = |index: usize| usize::from(word.to_le_bytes()[index]);
        let ending = Ending { outcome: *Outcome::ALL.get(byte(0))?, fatal: Direction::ALL.get(byte(1)).copied() };
        Some(Self { ending, score: (word >> 32) as u32 })
    }
}

/// Starts an empty entry at the word `at`.
fn open_entry(words: &[AtomicU64], at: usize) {
    words[at + COUNT].store(0, Relaxed);
    words[at + FUEL].store(0, Relaxed);
    words[OPEN].store(at as u64, Release);
}

/// The worker's side of the journal.
pub(crate) struct Writer<'a> {
    words: &'a [AtomicU64],
    /// Where the open entry starts.
    open: usize,
    /// The moves in the open entry.
    count: u64,
    /// The last, partly filled word of moves.
    packed: u64,
    /// The words that `count` and `packed` are stored in. They are looked up once, and not for every move.
    count_cell: &'a AtomicU64,
    packed_cell: &'a AtomicU64,
}

impl<'a> Writer<'a> {
    /// Starts at the first entry. The supervisor must have read what was there.
    pub fn new(words: &'a [AtomicU64]) -> Self {
        Self::at(words, FIRST_ENTRY)
    }

    fn at(words: &'a [AtomicU64], open: usize) -> Self {
        open_entry(words, open);
        // If the journal is full, any word will do, since no move is pushed until it has been rewound.
        let packed_cell = &words[(open + HEADER).min(words.len() - 1)];
        Self { words, open, count: 0, packed: 0, count_cell: &words[open + COUNT], packed_cell }
    }

    pub fn rewind(&mut self) {
        *self = Self::new(self.words);
    }

    /// Whether there is room for another word of moves, and for the header of the entry after it.
    #[inline]
    pub fn has_room(&self) -> bool {
        self.next_word() + 1 + HEADER <= self.words.len()
    }

    /// Records a move, and says whether there is room for another.
    #[inline]
    pub fn push(&mut self, direction: Direction) -> bool {
        self.packed |= Moves::bits(self.count, direction);
        self.packed_cell.store(self.packed, Relaxed);
        self.count += 1;
        self.count_cell.store(self.count, Release);
        if !self.count.is_multiple_of(Moves::PER_WORD) {
            return true;
        }
        self.packed = 0;
        self.packed_cell = &self.words[self.next_word()];
        self.has_room()
    }

    /// Notes the fuel that the game of the open entry has used.
    pub fn set_fuel(&mut self, fuel: u64) {
        self.words[self.open + FUEL].store(fuel, Relaxed);
    }

    pub fn finish(&mut self, ending: Ending, score: u32, nanos: u64) {
        self.words[self.open + NANOS].store(nanos, Relaxed);
        self.close_entry(GameEnd { ending, score }.pack());
    }

    /// Closes the entry in mid-game, after [`push`](Self::push) has found no room.
    pub fn suspend(&mut self) {
        self.close_entry(UNFINISHED);
    }

    #[inline]
    fn next_word(&self) -> usize {
        self.open + HEADER + (self.count / Moves::PER_WORD) as usize
    }

    fn close_entry(&mut self, ending: u64) {
        self.words[self.open + ENDING].store(ending, Relaxed);
        *self = Self::at(self.words, self.open + HEADER + Moves::words_for(self.count) as usize);
    }
}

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
    closed: Vec<u64>,
    /// The packed moves of the open entry.
    open: Vec<u64>,
    open_count: u64,
    open_fuel: u64,
}

impl Snapshot {
    /// Copies the journal in `words`, and empties it.
    fn take(words: &[AtomicU64]) -> Self {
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

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum JournalError {
    /// The journal holds something that no worker would have written.
    Corrupt,
    /// The game has more moves than a results file could hold.
    GameTooLong,
}

/// Puts games together from one worker's successive snapshots.
pub(crate) struct Reader {
    rules: Rules,
    /// The moves so far of a game that did not fit in the snapshots before.
    moves: Moves,
}

impl Reader {
    pub fn new(rules: Rules) -> Self {
        Self { rules, moves: Moves::default() }
    }

    /// Adds the snapshot's finished games to `finished`, and takes a number for each from `numbers`.
    /// If it is corrupt, the games before the damage are still added.
    pub fn read(
        &mut self,
        snapshot: &Snapshot,
        numbers: &mut impl Iterator<Item = u64>,
        finished: &mut Vec<GameRecord>,
    ) -> Result<(), JournalError> {
        use JournalError::Corrupt;

        let mut rest = &snapshot.closed[..];
        while !rest.is_empty() {
            let (header, body) = rest.split_first_chunk::<HEADER>().ok_or(Corrupt)?;
            let count = header[COUNT];
            let (words, next) = body.split_at_checked(Moves::words_for(count) as usize).ok_or(Corrupt)?;
            self.check_length(self.moves.len() + count)?;
            if header[ENDING] == UNFINISHED && count % Moves::PER_WORD == 0 {
                self.moves.extend_from_words(words.iter().copied(), count);
            } else {
                let is_possible = |end: &GameEnd| (end.score as usize) < self.rules.board.area();
                let GameEnd { ending, score } = GameEnd::unpack(header[ENDING]).filter(is_possible).ok_or(Corrupt)?;
                let game = numbers.next().ok_or(Corrupt)?;
                self.moves.extend_from_words(words.iter().copied(), count);
                let Ending { outcome, fatal } = ending;
                let moves = mem::take(&mut self.moves);
                let nanos = header[NANOS];
                let fuel = NonZeroU64::new(header[FUEL]);
                finished.push(GameRecord { game, outcome, score, moves, fatal, message: None, nanos, fuel });
            }
            rest = next;
        }
        Ok(())
    }

    /// Checks that a game can have this many moves. That bounds the memory which the reader takes.
    fn check_length(&self, moves: u64) -> Result<(), JournalError> {
        if moves > self.rules.stall.saturating_mul(self.rules.board.area() as u64) {
            return Err(JournalError::Corrupt);
        }
        if moves > bounds::MOVES { Err(JournalError::GameTooLong) } else { Ok(()) }
    }

    /// The game that a dead worker was playing, as far as its moves keep to the rules. `last` must have been read.
    pub fn unfinished_game(mut self, last: &Snapshot, number: u64, fault: Fault) -> GameRecord {
        self.moves.extend_from_words(last.open.iter().copied(), last.open_count);
        let mut replay = Replay::new(Game::new(&self.rules, number), self.moves.iter());
        let legal = replay.by_ref().map(|made| made.direction).collect();
        let record = GameRecord::new(replay.game(), legal, Outcome::Fault(fault).into());
        GameRecord { fuel: NonZeroU64::new(last.open_fuel), ..record }
    }
}

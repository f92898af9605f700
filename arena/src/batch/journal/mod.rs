//! A worker's games, written move by move to memory that the supervisor shares.
//!
//! Two words of state come first, then entries. An entry is a game or, when a game does not fit, a part of one:
//! `[ending, move count, nanoseconds, packed moves…]`. The entry at `OPEN` is still being written. Since a plugin can
//! overwrite any of it, the reader takes nothing on trust.

mod reader;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::{fmt, io};

use serde::{Deserialize, Serialize};
use solver_api::Direction;

pub(super) use self::reader::{Page, Reader};
use crate::game::{Moves, Outcome};
use crate::os::{SharedFile, SharedWords};

/// The word that holds the [`Stage`].
const STAGE: usize = 0;
/// The word that holds where the open entry starts.
const OPEN: usize = 1;
const FIRST_ENTRY: usize = 2;

const ENDING: usize = 0;
const COUNT: usize = 1;
const NANOS: usize = 2;
const HEADER: usize = 3;

/// The ending of an entry whose game goes on in the next.
const UNFINISHED: u64 = u64::MAX;

/// Whose code a worker is running.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Stage {
    Loading,
    Idle,
    Creating,
    Moving,
    Dropping,
}

/// Completes "it crashed …".
impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Loading => "while loading",
            Self::Idle => "between calls",
            Self::Creating => "in `new`",
            Self::Moving => "in `next_move`",
            Self::Dropping => "in `drop`",
        })
    }
}

/// Where a worker has got to. It changes with every call into the plugin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Pulse {
    pub stage: Stage,
    pub open: usize,
    pub count: u64,
}

impl Pulse {
    pub fn of(words: &[AtomicU64]) -> Self {
        let stages = [Stage::Loading, Stage::Idle, Stage::Creating, Stage::Moving, Stage::Dropping];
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
    pub outcome: Outcome,
    pub fatal: Option<Direction>,
    pub score: u32,
}

impl GameEnd {
    fn pack(self) -> u64 {
        let outcome = Outcome::ALL.iter().position(|&known| known == self.outcome).expect("ALL is complete");
        outcome as u64 | self.fatal.map_or(4, |direction| direction as u64) << 8 | u64::from(self.score) << 32
    }

    fn unpack(word: u64) -> Option<Self> {
        let byte = |index: usize| usize::from(word.to_le_bytes()[index]);
        let outcome = *Outcome::ALL.get(byte(0))?;
        Some(Self { outcome, fatal: Direction::ALL.get(byte(1)).copied(), score: (word >> 32) as u32 })
    }
}

pub(super) fn open(path: &Path) -> io::Result<SharedWords> {
    SharedWords::map(&File::options().read(true).write(true).open(path)?)
}

/// The worker's side.
pub(super) struct Writer<'a> {
    words: &'a [AtomicU64],
    open: usize,
    count: u64,
    /// The last, partly filled word of moves.
    packed: u64,
    /// Where `count` and `packed` go, looked up ahead of the moves.
    count_cell: &'a AtomicU64,
    packed_cell: &'a AtomicU64,
}

impl<'a> Writer<'a> {
    /// Starts at the top: the supervisor must have read what was there.
    pub fn new(words: &'a [AtomicU64]) -> Self {
        Self::at(words, FIRST_ENTRY)
    }

    fn at(words: &'a [AtomicU64], open: usize) -> Self {
        open_entry(words, open);
        // With no room, nothing is pushed before a rewind.
        let packed_cell = &words[(open + HEADER).min(words.len() - 1)];
        Self { words, open, count: 0, packed: 0, count_cell: &words[open + COUNT], packed_cell }
    }

    pub fn rewind(&mut self) {
        *self = Self::new(self.words);
    }

    pub fn enter(&self, stage: Stage) {
        self.words[STAGE].store(stage as u64, Relaxed);
    }

    /// Whether there is room for another word of moves, and for the header of the entry after it.
    #[inline]
    pub fn has_room(&self) -> bool {
        self.next_word() + 1 + HEADER <= self.words.len()
    }

    /// Records a move, and says whether there is room for another.
    #[inline]
    pub fn push(&mut self, direction: Direction) -> bool {
        self.packed |= (direction as u64) << (2 * (self.count % Moves::PER_WORD));
        self.packed_cell.store(self.packed, Relaxed);
        self.count += 1;
        self.count_cell.store(self.count, Release);
        if !self.count.is_multiple_of(Moves::PER_WORD) {
            return true;
        }
        (self.packed, self.packed_cell) = (0, &self.words[self.next_word()]);
        self.has_room()
    }

    pub fn finish(&mut self, end: GameEnd, nanos: u64) {
        self.words[self.open + NANOS].store(nanos, Relaxed);
        self.close_entry(end.pack());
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
        *self = Self::at(self.words, self.open + HEADER + self.count.div_ceil(Moves::PER_WORD) as usize);
    }
}

fn open_entry(words: &[AtomicU64], at: usize) {
    words[at + COUNT].store(0, Relaxed);
    words[OPEN].store(at as u64, Release);
}

/// The supervisor's side.
pub(super) struct Journal {
    file: SharedFile,
    words: SharedWords,
}

impl Journal {
    /// Some thousands of short games, or two million moves of a long one.
    const BYTES: u64 = 512 << 10;

    pub fn new() -> io::Result<Self> {
        let file = SharedFile::new()?;
        // A small one does under `ulimit -f`.
        file.file().set_len(Self::BYTES).or_else(|_| file.file().set_len(512))?;
        Ok(Self { words: SharedWords::map(file.file())?, file })
    }

    pub fn path(&self) -> PathBuf {
        self.file.path()
    }

    pub fn pulse(&self) -> Pulse {
        Pulse::of(&self.words)
    }

    /// Takes out all that a waiting or dead worker has written.
    pub fn take(&self) -> Page {
        let copy = |words: &[AtomicU64]| words.iter().map(|word| word.load(Relaxed)).collect();
        let Pulse { open, count, .. } = self.pulse();
        let rest = &self.words[open + HEADER..];
        let open_count = count.min(rest.len() as u64 * Moves::PER_WORD);
        let page = Page {
            closed: copy(&self.words[FIRST_ENTRY..open]),
            open: copy(&rest[..open_count.div_ceil(Moves::PER_WORD) as usize]),
            open_count,
        };
        open_entry(&self.words, FIRST_ENTRY);
        page
    }
}

#[cfg(test)]
mod tests {
    use std::convert::Infallible;

    use solver_api::{Board, Rng};

    use super::*;
    use crate::game::{Game, GameRecord, Rules};

    fn rules() -> Rules {
        Rules::new(Board::new(10, 10).unwrap(), 1)
    }

    #[test]
    fn games_of_any_length_cross_a_small_journal_whole() {
        let (journal, mut rng) = (Journal::new().unwrap(), Rng::new(1));
        let games: Vec<Moves> =
            (0..300).map(|length| (0..length).map(|_| Direction::ALL[rng.below(4)]).collect()).collect();
        let (mut reader, mut numbers, mut read) = (Reader::new(rules()), 0.., Vec::new());
        let mut hand_over = |writer: &mut Writer| {
            let keep = |record: &GameRecord| {
                read.push((record.score, record.moves.clone()));
                Ok::<_, Infallible>(())
            };
            assert_eq!(reader.read(&journal.take(), &mut numbers, keep), Ok(true));
            writer.rewind();
        };
        let mut writer = Writer::new(&journal.words[..16]);
        for (score, moves) in (0..100).cycle().zip(&games) {
            if !writer.has_room() {
                hand_over(&mut writer);
            }
            for direction in moves.iter() {
                if !writer.push(direction) {
                    writer.suspend();
                    hand_over(&mut writer);
                }
            }
            writer.finish(GameEnd { outcome: Outcome::Stalled, fatal: None, score }, 0);
        }
        hand_over(&mut writer);
        assert!(read.into_iter().eq((0..100).cycle().zip(games)));
    }

    #[test]
    fn an_overwritten_journal_yields_a_game_that_keeps_to_the_rules() {
        let (journal, mut rng) = (Journal::new().unwrap(), Rng::new(1));
        for _ in 0..200 {
            journal.words[..64].iter().for_each(|word| word.store(rng.next_u64() >> rng.below(64), Relaxed));
            let (page, mut reader) = (journal.take(), Reader::new(rules()));
            reader.read(&page, &mut (0..3), |_| Ok::<_, Infallible>(())).unwrap();
            let record = reader.salvage(&page, 0, Outcome::Stalled, String::new());
            let mut game = Game::new(rules(), 0);
            assert!(record.moves.iter().all(|direction| game.step(direction).is_none()));
        }
    }
}

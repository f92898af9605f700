//! The worker's side of the journal.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Relaxed, Release};

use arena_game::{Ending, Moves};
use solver_api::Direction;

use super::layout::{COUNT, ENDING, FIRST_ENTRY, FUEL, GameEnd, HEADER, NANOS, UNFINISHED, open_entry};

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

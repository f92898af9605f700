//! A breadth-first flood over the packed mask: shifting a set of tiles one step each way gives all its neighbours.

mod narrow;
mod wide;

use std::collections::VecDeque;

use solver_api::{Board, Direction, Directions, Marks};

/// Where a flood begins and ends. Tiles are named by [`Board::index`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Task<'a> {
    board: Board,
    open: &'a [u64],
    source: usize,
    /// The flood stops at the first ring that holds one of these tiles. One in the wall is never reached.
    goals: [usize; 3],
}

impl<'a> Task<'a> {
    /// To flood all that can be reached of `open`, a packed mask, from `source`, which need not be open itself.
    #[inline(always)]
    pub(crate) fn new(board: Board, open: &'a [u64], source: usize) -> Self {
        Self { board, open, source, goals: [0; 3] }
    }

    /// The same, but only as far as a tile that a head with this heading can step to.
    #[inline(always)]
    pub(crate) fn until_before(self, head: usize, heading: Direction) -> Self {
        let beside = |direction| self.board.neighbour(head, direction);
        Self { goals: [beside(heading.turn_left()), beside(heading), beside(heading.turn_right())], ..self }
    }
}

/// The tiles that a flood has reached, and the way back from each to its source.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rings {
    source: usize,
    /// As many as the packed mask has, and a spare one.
    words: Vec<Word>,
    scratch: wide::Scratch,
}

/// What a flood found out about 64 tiles.
#[derive(Clone, Copy, Debug, Default)]
struct Word {
    /// Ring `n` holds the tiles `n` steps from the source. On a grid, the neighbours of such a tile are in ring `n - 1`
    /// or `n + 1`, and these two numbers differ in bit 1. So two sets, picked by that bit, stand for all the rings.
    sets: [u64; 2],
    /// The neighbours of the tiles in `sets`.
    touched: u64,
}

#[inline]
fn set_of(ring: u32) -> usize {
    (ring >> 1 & 1) as usize
}

#[inline]
fn has_bit(word: u64, index: usize) -> bool {
    word >> (index % 64) & 1 == 1
}

/// The 64 bits of two words from bit `start` on. WebAssembly would call a library to shift 128 bits.
#[inline(always)]
fn word_from(start: usize, [low, high]: [u64; 2]) -> u64 {
    if cfg!(target_family = "wasm") {
        low >> start | high << 1 << (63 - start)
    } else {
        ((u128::from(high) << 64 | u128::from(low)) >> start) as u64
    }
}

impl Rings {
    /// Gives the number of the first ring that holds a goal. With no such ring, it floods all that it can.
    #[inline(always)]
    pub(crate) fn flood(&mut self, task: Task) -> Option<u32> {
        self.source = task.source;
        if narrow::fits(task.board) {
            narrow::flood(task, &mut self.words)
        } else {
            wide::flood(task, &mut self.scratch, &mut self.words)
        }
    }

    /// The ways from the tile at `index`, which is `steps` from the source, to a tile one step nearer.
    #[inline(always)]
    pub(crate) fn inwards(&self, board: Board, index: usize, steps: u32) -> Directions {
        let (set, stride) = (set_of(steps - 1), board.stride());
        if stride < 32 {
            // One word's worth of bits, from the tile above, holds all four neighbours.
            let above = index - stride;
            let pair = &self.words[above / 64..][..2];
            let near = word_from(above % 64, [pair[0].sets[set], pair[1].sets[set]]);
            return Directions::matching(|direction| has_bit(near, board.neighbour(stride, direction)));
        }
        let is_nearer = |next: usize| has_bit(self.words[next / 64].sets[set], next);
        let nearer = [is_nearer(index - stride), is_nearer(index + 1), is_nearer(index + stride), is_nearer(index - 1)];
        Directions::matching(|direction| nearer[direction as usize])
    }

    /// Whether the flood reached a neighbour of the tile at `index`.
    #[inline]
    pub(crate) fn touches(&self, index: usize) -> bool {
        has_bit(self.words[index / 64].touched, index)
    }

    /// The number of tiles reached, the source among them.
    pub(crate) fn area(&self) -> usize {
        self.words.iter().map(|word| (word.sets[0] | word.sets[1]).count_ones() as usize).sum()
    }

    /// Marks each tile reached with the number of its ring.
    pub(crate) fn mark(&self, board: Board, marks: &mut Marks) {
        let mut unmarked: Vec<u64> = self.words.iter().map(|word| word.sets[0] | word.sets[1]).collect();
        let mut queue = VecDeque::from([(self.source, 0)]);
        while let Some((index, number)) = queue.pop_front() {
            if let Some(word) = unmarked.get_mut(index / 64).filter(|word| has_bit(**word, index)) {
                *word ^= 1 << (index % 64);
                marks.ring(board.tile_at(index), number);
                queue.extend(Direction::ALL.map(|direction| (board.neighbour(index, direction), number + 1)));
            }
        }
    }
}

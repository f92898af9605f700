//! Lists of moves, and the one way in which moves are packed: two bits each, the first in the lowest bits.

use solver_api::Direction;

/// Where a game writes its moves as they are made.
pub trait MoveLog {
    fn push(&mut self, direction: Direction);
}

/// The log that keeps nothing.
impl MoveLog for () {
    #[inline]
    fn push(&mut self, _: Direction) {}
}

/// A packed list of moves. The bits after the last move are 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Moves {
    words: Vec<u64>,
    len: u64,
}

impl Moves {
    pub const PER_WORD: u64 = 32;
    const PER_BYTE: u64 = 4;

    /// The bits that move number `index` adds to its word.
    #[inline]
    pub fn bits(index: u64, direction: Direction) -> u64 {
        (direction as u64) << Self::shift(index)
    }

    #[inline]
    fn shift(index: u64) -> u64 {
        2 * (index % Self::PER_WORD)
    }

    /// How many words `count` moves take.
    #[inline]
    pub fn words_for(count: u64) -> u64 {
        count.div_ceil(Self::PER_WORD)
    }

    /// How many bytes `count` moves take.
    pub fn bytes_for(count: u64) -> u64 {
        count.div_ceil(Self::PER_BYTE)
    }

    /// The inverse of [`write_bytes`](Self::write_bytes). There must be exactly as many bytes as `count` moves take.
    pub fn from_bytes(bytes: &[u8], count: u64) -> Self {
        let word = |bytes: &[u8]| bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
        let mut moves = Self::default();
        moves.extend_from_words(bytes.chunks(size_of::<u64>()).map(word), count);
        moves
    }

    /// Replaces `bytes` with the moves, as results files and web pages hold them.
    pub fn write_bytes(&self, bytes: &mut Vec<u8>) {
        bytes.clear();
        bytes.extend(self.words.iter().flat_map(|word| word.to_le_bytes()));
        bytes.truncate(Self::bytes_for(self.len) as usize);
    }

    /// Appends `count` moves from exactly as many `words` as they take. The list must end at the end of a word.
    pub fn extend_from_words(&mut self, words: impl IntoIterator<Item = u64>, count: u64) {
        debug_assert_eq!(self.len % Self::PER_WORD, 0);
        self.words.extend(words);
        self.len += count;
        debug_assert_eq!(self.words.len() as u64, Self::words_for(self.len));
        if let (Some(last), used_bits @ 1..) = (self.words.last_mut(), Self::shift(self.len)) {
            *last &= (1 << used_bits) - 1;
        }
    }

    #[inline]
    pub fn len(&self) -> u64 {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    pub fn get(&self, index: u64) -> Option<Direction> {
        (index < self.len).then(|| self.at(index))
    }

    #[inline]
    fn at(&self, index: u64) -> Direction {
        Direction::from_turns((self.words[(index / Self::PER_WORD) as usize] >> Self::shift(index)) as u32)
    }

    /// The last `count` moves, or all if there are fewer, from the latest backwards.
    pub(crate) fn latest_first(&self, count: u64) -> impl Iterator<Item = Direction> {
        (self.len.saturating_sub(count)..self.len).rev().map(|index| self.at(index))
    }

    /// How far right and how far down the moves lead in all.
    pub(crate) fn displacement(&self) -> (i64, i64) {
        const LOW_BITS: u64 = 0x5555_5555_5555_5555;
        let count = |direction: Direction| -> i64 {
            let matches = |word: &u64| {
                let difference = word ^ (LOW_BITS * direction as u64);
                i64::from((!(difference | difference >> 1) & LOW_BITS).count_ones())
            };
            self.words.iter().map(matches).sum()
        };
        let [right, down, left] = [Direction::Right, Direction::Down, Direction::Left].map(count);
        // The unused bits of the last word read as moves up, so those are not counted directly.
        let up = self.len as i64 - right - down - left;
        (right - left, down - up)
    }

    pub fn iter(&self) -> impl Iterator<Item = Direction> + Clone {
        (0..).map_while(|index| self.get(index))
    }
}

impl MoveLog for Moves {
    #[inline]
    fn push(&mut self, direction: Direction) {
        let bits = Self::bits(self.len, direction);
        match self.words.last_mut() {
            Some(last) if Self::shift(self.len) > 0 => *last |= bits,
            _ => self.words.push(bits),
        }
        self.len += 1;
    }
}

impl FromIterator<Direction> for Moves {
    fn from_iter<I: IntoIterator<Item = Direction>>(directions: I) -> Self {
        let mut moves = Self::default();
        directions.into_iter().for_each(|direction| moves.push(direction));
        moves
    }
}

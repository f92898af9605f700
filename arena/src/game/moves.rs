use solver_api::Direction;

/// A list of moves at two bits each, the first in the lowest bits. Spare bits are 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Moves {
    words: Vec<u64>,
    len: u64,
}

impl Moves {
    pub const PER_WORD: u64 = 32;

    pub fn len(&self) -> u64 {
        self.len
    }

    pub fn words(&self) -> &[u64] {
        &self.words
    }

    pub fn clear(&mut self) {
        self.words.clear();
        self.len = 0;
    }

    pub fn push(&mut self, direction: Direction) {
        let shift = 2 * (self.len % Self::PER_WORD);
        match self.words.last_mut() {
            Some(last) if shift > 0 => *last |= (direction as u64) << shift,
            _ => self.words.push(direction as u64),
        }
        self.len += 1;
    }

    /// Appends `count` moves from exactly as many `words` as they need, to a list that fills its last word.
    pub fn extend_packed(&mut self, words: impl IntoIterator<Item = u64>, count: u64) {
        debug_assert_eq!(self.len % Self::PER_WORD, 0);
        self.words.extend(words);
        self.len += count;
        debug_assert_eq!(self.words.len() as u64, self.len.div_ceil(Self::PER_WORD));
        if let (Some(last), used @ 1..) = (self.words.last_mut(), self.len % Self::PER_WORD) {
            *last &= (1 << (2 * used)) - 1;
        }
    }

    pub fn get(&self, index: u64) -> Option<Direction> {
        let word = || self.words[(index / Self::PER_WORD) as usize];
        (index < self.len).then(|| Direction::from_turns((word() >> (2 * (index % Self::PER_WORD))) as u32))
    }

    pub fn iter(&self) -> impl Iterator<Item = Direction> + Clone {
        (0..).map_while(|index| self.get(index))
    }
}

impl FromIterator<Direction> for Moves {
    fn from_iter<I: IntoIterator<Item = Direction>>(directions: I) -> Self {
        let mut moves = Self::default();
        directions.into_iter().for_each(|direction| moves.push(direction));
        moves
    }
}

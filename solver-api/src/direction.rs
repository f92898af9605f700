use std::fmt;

/// A way to move. `direction as usize` is its place in [`Direction::ALL`].
///
/// ```
/// # use solver_api::*;
/// assert_eq!(Direction::Left.to_string(), "left");
/// ```
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Direction {
    /// Towards `y - 1`.
    Up,
    /// Towards `x + 1`.
    Right,
    /// Towards `y + 1`.
    Down,
    /// Towards `x - 1`.
    Left,
}

impl Direction {
    /// The four directions, clockwise from up.
    ///
    /// ```
    /// # use solver_api::*;
    /// assert_eq!(Direction::ALL[Direction::Down as usize], Direction::Down);
    /// ```
    pub const ALL: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];

    /// The direction `turns` quarter turns clockwise from up.
    ///
    /// ```
    /// # use solver_api::*;
    /// assert_eq!(Direction::from_turns(5), Direction::Right);
    /// ```
    #[inline]
    pub const fn from_turns(turns: u32) -> Self {
        match turns % 4 {
            0 => Self::Up,
            1 => Self::Right,
            2 => Self::Down,
            _ => Self::Left,
        }
    }

    /// The way back.
    ///
    /// ```
    /// # use solver_api::*;
    /// assert_eq!(Direction::Up.opposite(), Direction::Down);
    /// ```
    #[inline]
    #[must_use]
    pub const fn opposite(self) -> Self {
        Self::from_turns(self as u32 ^ 2)
    }

    /// A quarter turn clockwise.
    ///
    /// ```
    /// # use solver_api::*;
    /// assert_eq!(Direction::Up.turn_right(), Direction::Right);
    /// ```
    #[inline]
    #[must_use]
    pub const fn turn_right(self) -> Self {
        Self::from_turns(self as u32 + 1)
    }

    /// A quarter turn anticlockwise.
    ///
    /// ```
    /// # use solver_api::*;
    /// assert_eq!(Direction::Up.turn_left(), Direction::Left);
    /// ```
    #[inline]
    #[must_use]
    pub const fn turn_left(self) -> Self {
        Self::from_turns(self as u32 + 3)
    }

    /// `U`, `R`, `D` or `L`, as in diagrams and replays.
    ///
    /// ```
    /// # use solver_api::*;
    /// assert_eq!(Direction::Down.letter(), 'D');
    /// ```
    pub const fn letter(self) -> char {
        ['U', 'R', 'D', 'L'][self as usize]
    }

    /// The inverse of [`letter`](Self::letter).
    ///
    /// ```
    /// # use solver_api::*;
    /// assert_eq!(Direction::from_letter('L'), Some(Direction::Left));
    /// ```
    pub fn from_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|direction| direction.letter() == letter)
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["up", "right", "down", "left"][*self as usize])
    }
}

/// A set of directions in one byte, and an iterator over it, clockwise from up.
///
/// ```
/// # use solver_api::*;
/// let set: Directions = [Direction::Left, Direction::Up].into_iter().collect();
/// assert_eq!(set.len(), 2);
/// assert!(set.eq([Direction::Up, Direction::Left]));
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Directions(u8);

/// `WITHOUT_FIRST[set][n]` is `set` less its first `n` members. With it a random choice costs no branch.
const WITHOUT_FIRST: [[u8; 4]; 16] = {
    let mut table = [[0; 4]; 16];
    let mut entry = 0;
    while entry < 64 {
        let (set, n) = (entry / 4, entry % 4);
        table[set][n] = if n == 0 { set as u8 } else { table[set][n - 1] & table[set][n - 1].wrapping_sub(1) };
        entry += 1;
    }
    table
};

impl Directions {
    /// The directions that pass `test`, which is asked about each of the four.
    ///
    /// ```
    /// # use solver_api::*;
    /// assert_eq!(Directions::matching(|direction| direction != Direction::Up).len(), 3);
    /// ```
    #[inline(always)]
    pub fn matching(mut test: impl FnMut(Direction) -> bool) -> Self {
        let mut bit = |direction| u8::from(test(direction)) << direction as u8;
        Self(bit(Direction::Up) | bit(Direction::Right) | bit(Direction::Down) | bit(Direction::Left))
    }

    /// Whether `direction` is in the set.
    ///
    /// ```
    /// # use solver_api::*;
    /// assert!(Directions::matching(|_| true).contains(Direction::Up));
    /// ```
    #[inline]
    pub const fn contains(&self, direction: Direction) -> bool {
        self.0 >> direction as u8 & 1 == 1
    }

    /// Whether there is none.
    ///
    /// ```
    /// # use solver_api::*;
    /// assert!(Directions::default().is_empty());
    /// ```
    #[inline]
    pub const fn is_empty(&self) -> bool {
        self.0 == 0
    }

    /// The set less `direction`.
    ///
    /// ```
    /// # use solver_api::*;
    /// assert!(!Directions::matching(|_| true).without(Direction::Up).contains(Direction::Up));
    /// ```
    #[inline]
    #[must_use]
    pub const fn without(self, direction: Direction) -> Self {
        Self(self.0 & !(1 << direction as u8))
    }
}

impl Iterator for Directions {
    type Item = Direction;

    #[inline]
    fn next(&mut self) -> Option<Direction> {
        let rest = self.0.checked_sub(1)? & self.0;
        Some(Direction::from_turns(std::mem::replace(&mut self.0, rest).trailing_zeros()))
    }

    #[inline]
    fn nth(&mut self, n: usize) -> Option<Direction> {
        self.0 = WITHOUT_FIRST[usize::from(self.0 % 16)].get(n).copied().unwrap_or(0);
        self.next()
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.len(), Some(self.len()))
    }
}

impl ExactSizeIterator for Directions {
    #[inline]
    fn len(&self) -> usize {
        // Baseline x86-64 has no instruction for `count_ones`.
        const SIZES: &[u8; 16] = &[0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];
        SIZES[usize::from(self.0 % 16)].into()
    }
}

impl FromIterator<Direction> for Directions {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Direction>>(directions: I) -> Self {
        Self(directions.into_iter().fold(0, |set, direction| set | 1 << direction as u8))
    }
}

impl fmt::Debug for Directions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(*self).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_set_skips_and_counts_like_a_list() {
        for set in (0..16).map(Directions) {
            let list: Vec<_> = Direction::ALL.into_iter().filter(|&direction| set.contains(direction)).collect();
            assert_eq!(set.len(), list.len());
            for n in 0..6 {
                let mut rest = set;
                assert_eq!(rest.nth(n), list.get(n).copied());
                assert!(rest.eq(list.iter().copied().skip(n + 1)));
            }
        }
    }
}

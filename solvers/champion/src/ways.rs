//! Sets of directions.

use std::ops::{BitAnd, Not};

use solver_api::Direction;

/// Some of the four ways out of a tile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Ways(u8);

impl Ways {
    pub(crate) fn matching(test: impl Fn(Direction) -> bool) -> Self {
        Self(Direction::ALL.into_iter().map(|way| u8::from(test(way)) << way as u8).sum())
    }

    pub(crate) fn has(self, way: Direction) -> bool {
        self.0 >> way as u8 & 1 == 1
    }

    pub(crate) fn without(self, way: Direction) -> Self {
        Self(self.0 & !(1 << way as u8))
    }

    pub(crate) fn toggle(&mut self, way: Direction) {
        self.0 ^= 1 << way as u8;
    }
}

impl BitAnd for Ways {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Not for Ways {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 0b1111)
    }
}

impl Iterator for Ways {
    type Item = Direction;

    fn next(&mut self) -> Option<Direction> {
        let rest = self.0.checked_sub(1)? & self.0;
        Some(Direction::from_turns(std::mem::replace(&mut self.0, rest).trailing_zeros()))
    }
}

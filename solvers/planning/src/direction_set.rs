//! Sets of directions.

use std::ops::{BitAnd, Not};

use solver_api::Direction;

/// A set of directions. Unlike `solver_api::Directions`, it supports the set operations that a search needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct DirectionSet(u8);

impl DirectionSet {
    /// The directions that pass `test`.
    pub fn matching(test: impl Fn(Direction) -> bool) -> Self {
        Self(Direction::ALL.into_iter().map(|way| u8::from(test(way)) << way as u8).sum())
    }

    /// Whether `way` is in the set.
    #[inline]
    pub fn has(self, way: Direction) -> bool {
        self.0 >> way as u8 & 1 == 1
    }

    /// The same set, less `way`.
    #[inline]
    pub fn without(self, way: Direction) -> Self {
        Self(self.0 & !(1 << way as u8))
    }

    /// Adds `way` if it is absent, and removes it otherwise.
    #[inline]
    pub fn toggle(&mut self, way: Direction) {
        self.0 ^= 1 << way as u8;
    }
}

impl BitAnd for DirectionSet {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Not for DirectionSet {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0 ^ 0b1111)
    }
}

impl Iterator for DirectionSet {
    type Item = Direction;

    #[inline]
    fn next(&mut self) -> Option<Direction> {
        let rest = self.0.checked_sub(1)? & self.0;
        Some(Direction::from_turns(std::mem::replace(&mut self.0, rest).trailing_zeros()))
    }
}

//! A snake of any shape, before its first move.

use std::iter;

use solver_api::{Direction, Tile};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snake {
    pub head: Tile,
    pub heading: Direction,
    /// The rest of the body, from the neck to the tail. With the head apart, a classic start allocates nothing.
    pub behind: Vec<Tile>,
}

impl Snake {
    pub(crate) fn straight(head: Tile, heading: Direction, length: usize) -> Self {
        let line = iter::successors(Some(head), |tile| Some(tile.step(heading.opposite())));
        Self { head, heading, behind: line.take(length).skip(1).collect() }
    }

    /// Its tiles, from the head to the tail.
    #[inline]
    pub fn body(&self) -> impl DoubleEndedIterator<Item = Tile> {
        iter::once(self.head).chain(self.behind.iter().copied())
    }

    pub fn length(&self) -> usize {
        1 + self.behind.len()
    }
}

use std::fmt;

use crate::Direction;

/// A place on or off the board. `(0, 0)` is the top left tile, and up is `y - 1`.
///
/// ```
/// # use solver_api::*;
/// assert_eq!(Tile::new(3, 4).to_string(), "(3, 4)");
/// ```
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(not(target_family = "wasm"), derive(abi_stable::StableAbi))]
pub struct Tile {
    /// The column, from the left.
    pub x: i32,
    /// The row, from the top.
    pub y: i32,
}

impl Tile {
    /// The tile in column `x` and row `y`.
    ///
    /// ```
    /// # use solver_api::*;
    /// assert_eq!(Tile::new(3, 4), Tile { x: 3, y: 4 });
    /// ```
    #[inline]
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The neighbour in `direction`, which may be off the board.
    ///
    /// ```
    /// # use solver_api::*;
    /// assert_eq!(Tile::new(0, 0).step(Direction::Up), Tile::new(0, -1));
    /// ```
    #[inline]
    #[must_use]
    pub const fn step(self, direction: Direction) -> Self {
        const STEPS: &[Tile; 4] = &[Tile::new(0, -1), Tile::new(1, 0), Tile::new(0, 1), Tile::new(-1, 0)];
        let Self { x, y } = STEPS[direction as usize];
        Self::new(self.x + x, self.y + y)
    }

    /// The direction that leads to `other` in one step, if it is a neighbour.
    ///
    /// ```
    /// # use solver_api::*;
    /// assert_eq!(Tile::new(1, 1).direction_to(Tile::new(0, 1)), Some(Direction::Left));
    /// assert_eq!(Tile::new(1, 1).direction_to(Tile::new(0, 0)), None);
    /// ```
    #[inline]
    pub fn direction_to(self, other: Self) -> Option<Direction> {
        Direction::ALL.into_iter().find(|&direction| self.step(direction) == other)
    }

    /// The number of steps to `other` on an empty board: the Manhattan distance.
    ///
    /// ```
    /// # use solver_api::*;
    /// assert_eq!(Tile::new(0, 0).distance(Tile::new(3, 4)), 7);
    /// ```
    #[inline]
    pub const fn distance(self, other: Self) -> u32 {
        self.x.abs_diff(other.x) + self.y.abs_diff(other.y)
    }

    /// The square of the straight-line distance to `other`.
    ///
    /// ```
    /// # use solver_api::*;
    /// assert_eq!(Tile::new(0, 0).distance_squared(Tile::new(3, 4)), 25);
    /// ```
    #[inline]
    pub const fn distance_squared(self, other: Self) -> u32 {
        ((self.x - other.x).pow(2) + (self.y - other.y).pow(2)) as u32
    }
}

impl fmt::Display for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}

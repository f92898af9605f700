use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Limits;
use crate::game::Rules;
use crate::plugin::Entrant;

/// Who plays which games, and with what means.
#[derive(Clone, Copy)]
pub(crate) struct Plan<'a> {
    pub rules: Rules,
    pub entrants: &'a [Entrant],
    pub games: GameSet,
    pub jobs: usize,
    pub limits: Limits,
}

/// Evenly spaced game numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct GameSet {
    first: u64,
    step: u64,
    len: u64,
}

impl GameSet {
    pub fn all(games: u64) -> Self {
        Self::shard(games, 0, 1)
    }

    /// The games below `games` that leave `index` when divided by `of`.
    pub fn shard(games: u64, index: u64, of: u64) -> Self {
        Self { first: index, step: of, len: games.saturating_sub(index).div_ceil(of) }
    }

    pub fn one(game: u64) -> Self {
        Self { first: game, step: 1, len: 1 }
    }

    pub fn len(self) -> u64 {
        self.len
    }

    pub fn nth(self, index: u64) -> u64 {
        self.first + index * self.step
    }

    pub fn index_of(self, game: u64) -> Option<u64> {
        let offset = game.checked_sub(self.first)?;
        Some(offset / self.step).filter(|&index| offset % self.step == 0 && index < self.len)
    }

    /// The games at these places, of which there is at least one.
    pub(super) fn slice(self, indices: Range<u64>) -> Self {
        Self { first: self.nth(indices.start), len: indices.end - indices.start, ..self }
    }

    pub fn iter(self) -> impl Iterator<Item = u64> {
        (0..self.len).map(move |index| self.nth(index))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shard_holds_the_games_with_its_remainder() {
        for (games, index, of) in [(10, 0, 3), (10, 2, 3), (9, 0, 3), (2, 5, 7)] {
            assert!(GameSet::shard(games, index, of).iter().eq((0..games).filter(|game| game % of == index)));
        }
        assert!(GameSet::one(u64::MAX).iter().eq([u64::MAX]));
    }
}

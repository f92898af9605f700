//! Which games a run plays.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// The games that a run sets out to play, in order. A game's *index* is its place in that order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum GameSet {
    /// The games below `games`, or one shard's share of them.
    Fixed {
        games: u64,
        shard: Option<Shard>,
    },
    /// The games from 0 until the ranking is settled, `games` at most.
    UntilDecided {
        games: u64,
    },
    /// The games from 0 until a gate has its answer, `games` at most.
    Gated {
        games: u64,
    },
    Only(u64),
}

impl GameSet {
    /// All the games below `games`.
    pub fn first(games: u64) -> Self {
        Self::Fixed { games, shard: None }
    }

    /// `count` games from `first` on, `step` apart. `step` and `count` must be at least 1. A header cannot hold this.
    pub fn spaced(first: u64, step: u64, count: u64) -> Self {
        Self::Fixed { games: first + (count - 1) * step + 1, shard: Some(Shard { index: first, of: step }) }
    }

    /// How many games there are.
    pub fn count(self) -> u64 {
        match self {
            Self::Fixed { games, shard: Some(Shard { index, of }) } => games.saturating_sub(index).div_ceil(of),
            Self::Fixed { games, shard: None } | Self::UntilDecided { games } | Self::Gated { games } => games,
            Self::Only(_) => 1,
        }
    }

    /// The number of the game at `index`.
    #[inline]
    pub fn nth(self, index: u64) -> u64 {
        let (first, step) = self.first_and_step();
        first + index * step
    }

    pub fn contains(self, game: u64) -> bool {
        let (first, step) = self.first_and_step();
        game.checked_sub(first).is_some_and(|offset| offset % step == 0 && offset / step < self.count())
    }

    #[inline]
    fn first_and_step(self) -> (u64, u64) {
        match self {
            Self::Fixed { shard: Some(Shard { index, of }), .. } => (index, of),
            Self::Fixed { shard: None, .. } | Self::UntilDecided { .. } | Self::Gated { .. } => (0, 1),
            Self::Only(game) => (game, 1),
        }
    }

    /// Whether the user asked for a single game. One game that is a share of a batch does not count.
    pub fn is_one_game(self) -> bool {
        self.count() == 1 && !matches!(self, Self::Fixed { shard: Some(_), .. })
    }

    /// Whether the results so far decide when the run stops.
    pub fn may_stop_early(self) -> bool {
        matches!(self, Self::UntilDecided { .. } | Self::Gated { .. })
    }

    /// How many games from 0 on these sets may play, if all their shards are run.
    pub fn planned_games<'a>(sets: impl IntoIterator<Item = &'a Self>) -> u64 {
        let games = |set: &Self| match *set {
            Self::Fixed { games, .. } | Self::UntilDecided { games } | Self::Gated { games } => games,
            Self::Only(_) => 0,
        };
        sets.into_iter().map(games).max().unwrap_or(0)
    }

    /// How many of the planned games are played whatever the results.
    pub fn fixed_games(sets: &[Self]) -> u64 {
        Self::planned_games(sets.iter().filter(|set| !set.may_stop_early()))
    }
}

/// The games whose number leaves the remainder `index` when divided by `of`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub index: u64,
    pub of: u64,
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.split_once('/').map(|(index, of)| (index.trim().parse(), of.trim().parse())) {
            Some((Ok(index), Ok(of))) if index < of => Ok(Self { index, of }),
            Some((Ok(_), Ok(of @ 1..))) => Err(format!("shards count from 0: use 0/{of} to {}/{of}", of - 1)),
            _ => Err("expected I/N with 0 ≤ I < N, like 0/4".into()),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.of)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn numbers(set: GameSet) -> impl Iterator<Item = u64> {
        (0..set.count()).map(move |index| set.nth(index))
    }

    #[test]
    fn a_shard_holds_the_games_with_its_remainder() {
        for (games, index, of) in [(10, 0, 3), (10, 2, 3), (9, 0, 3), (2, 5, 7)] {
            let shard = GameSet::Fixed { games, shard: Some(Shard { index, of }) };
            assert!(numbers(shard).eq((0..games).filter(|game| game % of == index)));
            assert!(numbers(shard).eq((0..20).filter(|&game| shard.contains(game))));
        }
        assert!(numbers(GameSet::spaced(7, 2, 3)).eq([7, 9, 11]));
        assert!(numbers(GameSet::Only(u64::MAX)).eq([u64::MAX]));
    }
}

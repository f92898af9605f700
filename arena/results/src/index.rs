//! What is kept in memory of each stored game.

use std::num::NonZeroU64;

use arena_game::{GameSummary, Outcome};

use crate::error::Impossibility;

/// A game's figures, and where its line starts. The fields of [`GameSummary`] are spelt out so that the digest fits in
/// what would be padding.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Indexed {
    pub game: u64,
    pub offset: u64,
    pub moves: u64,
    pub nanos: u64,
    pub fuel: Option<NonZeroU64>,
    /// A hash of the moves, to tell a repeated game from a conflicting one.
    pub digest: u32,
    pub score: u16,
    pub outcome: Outcome,
}

impl Indexed {
    pub fn summary(&self) -> GameSummary {
        let Self { outcome, score, moves, nanos, fuel, .. } = *self;
        GameSummary { outcome, score: score.into(), moves, nanos, fuel }
    }

    pub fn has_same_play(&self, other: &Self) -> bool {
        let play = |game: &Self| (game.outcome, game.score, game.moves, game.digest);
        play(self) == play(other)
    }
}

/// A well-formed line that no game could have produced.
#[derive(Debug)]
pub(crate) struct ImpossibleGame {
    pub solver: usize,
    pub game: u64,
    pub reason: Impossibility,
}

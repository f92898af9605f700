//! What is kept of a finished game.

use std::num::NonZeroU64;

use solver_api::Direction;

use crate::game::Game;
use crate::moves::Moves;
use crate::outcome::{Ending, Outcome};
use crate::replay::Replay;
use crate::rules::Rules;

/// One solver's play of one game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameRecord {
    pub game: u64,
    pub outcome: Outcome,
    pub score: u32,
    pub moves: Moves,
    /// The move that killed, for a death by collision.
    pub fatal: Option<Direction>,
    /// What is known of a fault, such as a panic's place and text. It may come from the plugin.
    pub message: Option<String>,
    /// The time spent playing. It is the only field that differs from run to run.
    pub nanos: u64,
    /// The work that the solver did, if that was counted.
    pub fuel: Option<NonZeroU64>,
}

/// The figures of a [`GameRecord`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GameSummary {
    pub outcome: Outcome,
    pub score: u32,
    pub moves: u64,
    pub nanos: u64,
    pub fuel: Option<NonZeroU64>,
}

impl GameRecord {
    /// The record of `game`, which has ended after `moves`. It has no message, time or fuel.
    pub fn new(game: &Game, moves: Moves, Ending { outcome, fatal }: Ending) -> Self {
        let score = game.position().score() as u32;
        Self { game: game.number(), outcome, score, moves, fatal, message: None, nanos: 0, fuel: None }
    }

    pub fn replay(&self, rules: &Rules) -> Replay<impl Iterator<Item = Direction> + use<'_>> {
        Replay::new(Game::new(rules, self.game), self.moves.iter())
    }

    /// The answer that the solver gave after `made` moves, which may be the fatal move.
    pub fn answer(&self, made: u64) -> Option<Direction> {
        if made == self.moves.len() { self.fatal } else { self.moves.get(made) }
    }

    #[inline]
    pub fn summary(&self) -> GameSummary {
        let Self { outcome, score, nanos, fuel, .. } = *self;
        GameSummary { outcome, score, moves: self.moves.len(), nanos, fuel }
    }
}

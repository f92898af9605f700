//! What is kept of a finished game, and what can be learnt from that.

use std::num::NonZeroU64;

use solver_api::{Direction, Tile};

use crate::game::Game;
use crate::moves::Moves;
use crate::outcome::{Death, Ending, Outcome};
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

    /// Whether every move from the last position is fatal. For a false record the answer means nothing.
    ///
    /// A batch asks this of most lost games, so the answer seldom takes a replay.
    pub fn ends_trapped(&self, rules: &Rules) -> bool {
        // Some of the body may still lie where it started.
        if self.moves.len() <= u64::from(self.score) {
            return self.replay(rules).into_game().position().view().legal_moves().is_empty();
        }
        let Some(head) = self.last_head(rules) else { return false };
        let neighbours = Direction::ALL.into_iter().filter(|&way| rules.board.contains(head.step(way))).count();

        // The latest moves trace the body. Its last tile is left out, since the tail moves away.
        let mut tile = head;
        let body = self.moves.latest_first(u64::from(self.score).saturating_sub(1)).map(|direction| {
            tile = tile.step(direction.opposite());
            tile
        });
        body.filter(|tile| tile.distance(head) == 1).count() == neighbours
    }

    /// `None` if the moves lead off the board.
    fn last_head(&self, rules: &Rules) -> Option<Tile> {
        let start = rules.start(self.game).head;
        let (right, down) = self.moves.displacement();
        let (x, y) = (i64::from(start.x) + right, i64::from(start.y) + down);
        Some(Tile::new(x.try_into().ok()?, y.try_into().ok()?)).filter(|&head| rules.board.contains(head))
    }

    /// Whether the solver gave up although it had a legal move.
    pub fn is_resignation(&self, rules: &Rules) -> bool {
        self.outcome == Outcome::Died(Death::GaveUp) && !self.ends_trapped(rules)
    }
}

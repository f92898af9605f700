//! A finished game, replayed and explained. No plugin is needed.

mod escape;
mod json;
mod marks;
mod output;
mod plain;
mod search;
mod stall;
mod timeline;
mod words;

use std::ops::Range;

use anyhow::{Result, anyhow};
use solver_api::{Direction, Tile};

pub(crate) use self::escape::Escape;
pub(crate) use self::marks::{MarkLog, TurnMarks};
pub(crate) use self::output::{Format, print};
pub(crate) use self::timeline::Timeline;
pub(crate) use self::words::moves;
use crate::game::{Game, GameRecord, Outcome, Rules};
use crate::{record, text};

/// One solver's game, known to follow the rules, with its post-mortem.
#[derive(Clone, Debug)]
pub(crate) struct Trace {
    pub label: String,
    pub rules: Rules,
    pub record: GameRecord,
    pub start: Tile,
    pub heading: Direction,
    /// Every fruit placed, in order.
    pub fruits: Vec<Tile>,
    /// Present if and only if the snake died.
    pub escape: Option<Escape>,
    /// The first lap of the loop in which a stalled game ended: the positions at both ends of the range are equal.
    pub stall_loop: Option<Range<u64>>,
    /// Empty unless the game was watched.
    pub marks: MarkLog,
}

impl Trace {
    /// Fails if the record is not a game of these rules.
    pub fn new(label: &str, rules: Rules, record: GameRecord) -> Result<Self> {
        ensure_true(label, rules, &record)?;
        let first = Game::new(rules, record.game);
        let (start, heading) = (first.position().view().head(), first.position().view().heading());
        let fruits = fruits_met(first.clone(), record.moves.iter());
        let escape = matches!(record.outcome, Outcome::Died(_)).then(|| escape::last(first.clone(), &record));
        let stall_loop = (record.outcome == Outcome::Stalled).then(|| stall::find_loop(&record, rules.stall)).flatten();
        let marks = MarkLog::default();
        Ok(Self { label: label.into(), rules, record, start, heading, fruits, escape, stall_loop, marks })
    }

    pub fn timeline(&self) -> Timeline {
        Timeline::of(self.rules, self.record.game, self.record.moves.iter())
    }
}

/// Fails, naming the game, if the record is not a game of these rules.
pub(crate) fn ensure_true(label: &str, rules: Rules, record: &GameRecord) -> Result<()> {
    record::verify(rules, record).map_err(|flaw| {
        let (game, label) = (record.game, text::printable(label));
        anyhow!("game {game} of {label} is false: {flaw}; `report --verify` lists every such game")
    })
}

/// `game` after these legal moves.
pub(crate) fn after(mut game: Game, moves: impl IntoIterator<Item = Direction>) -> Game {
    for direction in moves {
        game.step(direction);
    }
    game
}

/// The fruit on the board, and each that is placed during these legal moves.
fn fruits_met(mut game: Game, moves: impl IntoIterator<Item = Direction>) -> Vec<Tile> {
    let mut fruits = Vec::from_iter(game.position().fruit());
    for direction in moves {
        let score = game.position().score();
        game.step(direction);
        if game.position().score() > score {
            fruits.extend(game.position().fruit());
        }
    }
    fruits
}

/// The answer that the solver gave after `made` moves, be it the fatal one.
pub(crate) fn answer(record: &GameRecord, made: u64) -> Option<Direction> {
    if made == record.moves.len() { record.fatal } else { record.moves.get(made) }
}

#[cfg(test)]
pub(crate) mod samples;

use std::ops::Range;

use arena_game::{Flaw, Game, GameRecord, Outcome, Replay, Rules, Snake, verify};
use solver_api::Tile;

use super::escape::{self, Escape};
use super::marks::MarkLog;
use super::timeline::Timeline;
use super::{stall, tail};

/// One solver's game, known to follow the rules, with its post-mortem.
#[derive(Clone, Debug)]
pub struct Trace {
    pub label: String,
    pub rules: Rules,
    pub record: GameRecord,
    pub start: Snake,
    /// Every fruit placed, in order.
    pub fruits: Vec<Tile>,
    /// Present if the snake died, unless no escape is found even from its start.
    pub escape: Option<Escape>,
    /// For a death, the number of moves after which the head could last reach the tail.
    pub tail_in_reach: Option<u64>,
    /// The first lap of the loop in which a stalled game ended: the positions at both ends of the range are equal.
    pub stall_loop: Option<Range<u64>>,
    /// Empty unless the game was watched.
    pub marks: MarkLog,
}

impl Trace {
    /// Fails if the record is not a game of these rules.
    pub fn new(label: &str, rules: &Rules, record: GameRecord) -> Result<Self, Flaw> {
        verify(rules, &record)?;
        let first = Game::endless(rules, record.game);
        let has_died = matches!(record.outcome, Outcome::Died(_));
        Ok(Self {
            label: label.into(),
            rules: rules.clone(),
            start: rules.start(record.game),
            fruits: Replay::new(first.clone(), record.moves.iter()).fruits(),
            tail_in_reach: has_died.then(|| tail::last_in_reach(&first, &record)).flatten(),
            escape: has_died.then(|| escape::last(first, &record)).flatten(),
            stall_loop: (record.outcome == Outcome::Stalled).then(|| stall::find_loop(rules, &record)).flatten(),
            marks: MarkLog::default(),
            record,
        })
    }

    /// The number of moves after which a lost game could last be saved, as far as the post-mortem can tell.
    pub fn last_chance(&self) -> Option<u64> {
        match (self.record.outcome, &self.stall_loop) {
            (Outcome::Stalled, Some(lap)) => Some(lap.start),
            (Outcome::Stalled, None) => Some(self.record.moves.len() - self.rules.stall),
            // A fruit on the only way to the tail can still seal the snake in.
            _ => self.escape.as_ref().map(|escape| escape.at.min(self.tail_in_reach.unwrap_or(escape.at))),
        }
    }

    pub fn timeline(&self) -> Timeline {
        Timeline::of(&self.rules, self.record.game, self.record.moves.iter())
    }
}

use std::ops::Range;

use arena_game::{Flaw, Game, GameRecord, Outcome, Replay, Rules, verify};
use solver_api::{Direction, Tile};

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
    pub start: Tile,
    pub heading: Direction,
    /// Every fruit placed, in order.
    pub fruits: Vec<Tile>,
    /// Present if and only if the snake died.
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
    pub fn new(label: &str, rules: Rules, record: GameRecord) -> Result<Self, Flaw> {
        verify(rules, &record)?;
        let first = Game::new(rules, record.game);
        let start = first.position().view().head();
        let heading = first.position().view().heading();
        let fruits = Replay::new(first.clone(), record.moves.iter()).fruits();
        let escape = matches!(record.outcome, Outcome::Died(_)).then(|| escape::last(first.clone(), &record));
        let tail_in_reach = escape.is_some().then(|| tail::last_in_reach(&first, &record));
        let stall_loop = (record.outcome == Outcome::Stalled).then(|| stall::find_loop(&record, rules.stall)).flatten();
        let marks = MarkLog::default();
        Ok(Self {
            label: label.into(),
            rules,
            record,
            start,
            heading,
            fruits,
            escape,
            tail_in_reach,
            stall_loop,
            marks,
        })
    }

    pub fn timeline(&self) -> Timeline {
        Timeline::of(self.rules, self.record.game, self.record.moves.iter())
    }
}

//! One finished game, checked and explained ([`Trace`]), and quick access to any of its positions ([`Timeline`]).

use std::ops::Range;

use arena_game::{Flaw, Game, GameRecord, Moves, Outcome, Replay, Rules, Snake, verify};
use solver_api::{Direction, Tile};

use super::escape::{Escape, last_escape, tail_last_in_reach};
use super::marks::MarkLog;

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
            tail_in_reach: has_died.then(|| tail_last_in_reach(&first, &record)).flatten(),
            escape: has_died.then(|| last_escape(first, &record)).flatten(),
            stall_loop: (record.outcome == Outcome::Stalled).then(|| find_loop(rules, &record)).flatten(),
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

/// The first lap of the shortest loop through the last position, among the moves since the last fruit.
pub(super) fn find_loop(rules: &Rules, record: &GameRecord) -> Option<Range<u64>> {
    let moves = &record.moves;
    let end = record.moves.len();
    let last_meal = end.checked_sub(rules.stall)?;
    // The head's tile and this many of the latest moves fix the body and the heading.
    let shape = u64::from(record.score.max(1));
    // The body of the start counts as the moves that would have laid it.
    let body: Vec<_> = rules.start(record.game).body().collect();
    let move_before = |made: u64, back: u64| match made.checked_sub(back) {
        Some(index) => moves.get(index),
        None => body.get((back - made) as usize)?.direction_to(body[(back - made) as usize - 1]),
    };
    let repeats = |made: u64, back: u64, lap: u64| {
        move_before(made, back).is_some_and(|direction| move_before(made + lap, back) == Some(direction))
    };

    let origin = Tile::new(0, 0);
    let mut head = origin;
    let mut start = (last_meal..end).rev().find(|&made| {
        head = moves.get(made).map_or(head, |direction| head.step(direction.opposite()));
        head == origin && (1..=shape).all(|back| repeats(made, back, end - made))
    })?;
    let lap = end - start;
    while start > last_meal && repeats(start, shape + 1, lap) {
        start -= 1;
    }
    Some(start..start + lap)
}

/// The moves between checkpoints, for each tile of the board. A checkpoint takes about 17 bytes a tile, so checkpoints
/// cost about a byte a move.
const SPACING_PER_TILE: u64 = 16;

/// A game so far, any of whose positions can be had in a time that does not depend on the game's length.
#[derive(Clone, Debug)]
pub struct Timeline {
    moves: Moves,
    /// The number of moves made when each fruit was eaten.
    meals: Vec<u64>,
    spacing: u64,
    checkpoints: Vec<Game>,
    end: Game,
}

impl Timeline {
    pub fn new(rules: &Rules, number: u64) -> Self {
        let end = Game::endless(rules, number);
        let spacing = SPACING_PER_TILE * rules.board.area() as u64;
        Self { moves: Moves::default(), meals: Vec::new(), spacing, checkpoints: vec![end.clone()], end }
    }

    pub fn of(rules: &Rules, number: u64, moves: impl Iterator<Item = Direction>) -> Self {
        let mut timeline = Self::new(rules, number);
        for direction in moves {
            timeline.push(direction);
        }
        timeline
    }

    /// Plays a move. A fatal move is not kept.
    pub fn push(&mut self, direction: Direction) {
        let score = self.end.position().score();
        self.end.play(Some(direction), &mut self.moves);
        if self.end.position().score() > score {
            self.meals.push(self.moves.len());
        }
        if self.moves.len() == self.checkpoints.len() as u64 * self.spacing {
            self.checkpoints.push(self.end.clone());
        }
    }

    pub fn moves(&self) -> &Moves {
        &self.moves
    }

    pub fn meals(&self) -> &[u64] {
        &self.meals
    }

    /// The game after `made` moves, or at its end.
    pub fn at(&self, made: u64) -> Game {
        if made >= self.moves.len() {
            return self.end.clone();
        }
        let checkpoint = made / self.spacing;
        let since = (checkpoint * self.spacing..made).filter_map(|index| self.moves.get(index));
        Replay::new(self.checkpoints[checkpoint as usize].clone(), since).into_game()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::samples;

    #[test]
    fn the_first_lap_starts_and_ends_in_one_position() {
        for game in 0..20 {
            let trace = samples::trace("8x8", game, samples::in_circles);
            assert_eq!(trace.record.outcome, Outcome::Stalled);
            let (lap, timeline) = (trace.stall_loop.clone().unwrap(), trace.timeline());
            let diagram = |made| timeline.at(made).position().to_string();
            assert_eq!((lap.start + 1..).find(|&made| diagram(made) == diagram(lap.start)), Some(lap.end));
            assert!(lap.start <= 1 || diagram(lap.start - 1) != diagram(lap.end - 1));
        }
    }

    #[test]
    fn every_position_is_the_one_that_playing_from_the_start_gives() {
        let trace = samples::trace("6x6", 0, samples::round_the_board);
        let (timeline, game) = (trace.timeline(), Game::endless(&trace.rules, 0));
        let long = samples::trace("6x6", 0, samples::in_circles).timeline();
        assert!(long.checkpoints.len() > 2);
        for (timeline, mut game) in [(&timeline, game.clone()), (&long, game.clone())] {
            for (made, direction) in (1..).zip(timeline.moves().iter()) {
                game.step(direction);
                assert_eq!(timeline.at(made).position().to_string(), game.position().to_string());
                assert_eq!(timeline.meals().partition_point(|&meal| meal <= made), game.position().score());
            }
        }
    }
}

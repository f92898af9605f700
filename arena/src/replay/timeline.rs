use solver_api::Direction;

use super::after;
use crate::game::{Game, Moves, Outcome, Rules};

/// Moves between checkpoints, per tile of the board. A checkpoint takes about 17 bytes a tile, so one a move.
const SPACING_PER_TILE: u64 = 16;

/// A game so far, any of whose positions can be had in a time that does not depend on the game's length.
#[derive(Clone, Debug)]
pub(crate) struct Timeline {
    moves: Moves,
    /// The number of moves made when each fruit was eaten.
    meals: Vec<u64>,
    spacing: u64,
    checkpoints: Vec<Game>,
    end: Game,
}

impl Timeline {
    pub fn new(rules: Rules, number: u64) -> Self {
        let end = Game::new(rules, number);
        let spacing = SPACING_PER_TILE * rules.board.area() as u64;
        Self { moves: Moves::default(), meals: Vec::new(), spacing, checkpoints: vec![end.clone()], end }
    }

    pub fn of(rules: Rules, number: u64, moves: impl Iterator<Item = Direction>) -> Self {
        let mut timeline = Self::new(rules, number);
        for direction in moves {
            timeline.push(direction);
        }
        timeline
    }

    /// Plays a move, and gives the outcome if that ends the game. A fatal move is not kept.
    pub fn push(&mut self, direction: Direction) -> Option<Outcome> {
        let outcome = self.end.step(direction);
        if !matches!(outcome, Some(Outcome::Died(_))) {
            self.moves.push(direction);
            if self.end.position().score() > self.meals.len() {
                self.meals.push(self.moves.len());
            }
            if self.moves.len().is_multiple_of(self.spacing) {
                self.checkpoints.push(self.end.clone());
            }
        }
        outcome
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
        after(self.checkpoints[checkpoint as usize].clone(), since)
    }
}

#[cfg(test)]
mod tests {
    use crate::replay::samples;

    use super::*;

    #[test]
    fn every_position_is_the_one_that_playing_from_the_start_gives() {
        let trace = samples::trace("6x6", 0, samples::round_the_board);
        let (timeline, game) = (trace.timeline(), Game::new(trace.rules, 0));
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

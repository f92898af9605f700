use arena_game::{Game, Moves, Replay, Rules};
use solver_api::Direction;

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

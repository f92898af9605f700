//! Playing stored moves again.

use solver_api::{Direction, Tile};

use crate::game::Game;
use crate::outcome::Ending;

/// Plays moves one at a time, and yields each one that is made. It stops early if the game ends.
#[derive(Clone, Debug)]
pub struct Replay<I> {
    game: Game,
    moves: I,
    made: u64,
    ending: Option<Ending>,
}

/// A move of a [`Replay`], and the state of the game just after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ReplayedMove {
    pub direction: Direction,
    /// How many moves the replay has made, this one included.
    pub made: u64,
    pub ate: bool,
    pub score: usize,
    /// There is none once the game is won.
    pub fruit: Option<Tile>,
}

impl<I: Iterator<Item = Direction>> Replay<I> {
    pub fn new(game: Game, moves: impl IntoIterator<IntoIter = I>) -> Self {
        Self { game, moves: moves.into_iter(), made: 0, ending: None }
    }

    /// Plays all the moves that are left.
    pub(crate) fn play_out(mut self) -> Self {
        self.by_ref().for_each(drop);
        self
    }

    /// The game after all the moves.
    pub fn into_game(self) -> Game {
        self.play_out().game
    }

    /// The fruit on the board now, and each one that is placed during the moves that are left.
    pub fn fruits(self) -> Vec<Tile> {
        let on_the_board = self.game.position().fruit();
        on_the_board.into_iter().chain(self.filter(|made| made.ate).filter_map(|made| made.fruit)).collect()
    }

    /// The game as it stands.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// How many moves have been made. A fatal move does not count.
    pub fn made(&self) -> u64 {
        self.made
    }

    /// How the game ended, if it has.
    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }
}

impl<I: Iterator<Item = Direction>> Iterator for Replay<I> {
    type Item = ReplayedMove;

    #[inline]
    fn next(&mut self) -> Option<ReplayedMove> {
        if self.ending.is_some() {
            return None;
        }
        let direction = self.moves.next()?;
        let score_before = self.game.position().score();
        self.ending = self.game.play(Some(direction), &mut ());
        if self.ending.is_some_and(|ending| ending.fatal.is_some()) {
            return None;
        }
        self.made += 1;
        let position = self.game.position();
        let score = position.score();
        Some(ReplayedMove { direction, made: self.made, ate: score > score_before, score, fruit: position.fruit() })
    }
}

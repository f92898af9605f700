//! The game loop, and the seam between it and every kind of solver.

use solver_api::{Direction, View};

use crate::game::Game;
use crate::moves::MoveLog;
use crate::outcome::Ending;

/// Whatever chooses the moves of one game.
pub trait Player {
    /// How asking for a move can fail.
    type Error;

    /// The move to make in this position, or `None` to give up.
    fn next_move(&mut self, view: &View) -> Result<Option<Direction>, Self::Error>;
}

/// A function is a player that cannot fail.
impl<F: FnMut(&View) -> Option<Direction>> Player for F {
    type Error = std::convert::Infallible;

    #[inline]
    fn next_move(&mut self, view: &View) -> Result<Option<Direction>, Self::Error> {
        Ok(self(view))
    }
}

/// Lets `player` play `game` to its end. If the player fails, `game` and `log` hold the moves made until then.
#[inline]
pub fn play<P: Player>(game: &mut Game, player: &mut P, log: &mut impl MoveLog) -> Result<Ending, P::Error> {
    loop {
        let answer = player.next_move(&game.position().view())?;
        if let Some(ending) = game.play(answer, log) {
            return Ok(ending);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Death, Moves, Outcome, Rules};

    /// Gives these answers in turn, and then fails.
    struct Scripted(std::vec::IntoIter<Option<Direction>>);

    impl Player for Scripted {
        type Error = &'static str;

        fn next_move(&mut self, _: &View) -> Result<Option<Direction>, Self::Error> {
            self.0.next().ok_or("out of answers")
        }
    }

    /// How a game ends if its first move is straight on and `then` answers next, and how many moves it logs.
    fn after_one_move(
        stall: u64,
        then: fn(Direction) -> Vec<Option<Direction>>,
    ) -> (Result<Ending, &'static str>, u64) {
        let mut game = Game::new(&Rules { stall, ..Rules::new("64".parse().unwrap(), 1) }, 0);
        let heading = game.position().view().heading();
        let answers = [vec![Some(heading)], then(heading)].concat();
        let mut moves = Moves::default();
        (play(&mut game, &mut Scripted(answers.into_iter()), &mut moves), moves.len())
    }

    #[test]
    fn a_fatal_move_is_in_the_ending_and_not_in_the_log() {
        let (ending, logged) = after_one_move(9, |heading| vec![Some(heading.opposite())]);
        let Ending { outcome, fatal } = ending.unwrap();
        assert_eq!((outcome, fatal.is_some(), logged), (Outcome::Died(Death::Reversed), true, 1));
    }

    #[test]
    fn giving_up_has_no_fatal_move() {
        assert_eq!(after_one_move(9, |_| vec![None]), (Ok(Outcome::Died(Death::GaveUp).into()), 1));
    }

    #[test]
    fn the_move_that_stalls_is_logged() {
        assert_eq!(after_one_move(1, |_| vec![]), (Ok(Outcome::Stalled.into()), 1));
    }

    #[test]
    fn a_failure_leaves_the_moves_so_far() {
        assert_eq!(after_one_move(9, |_| vec![]), (Err("out of answers"), 1));
    }
}

//! One game in progress.

use solver_api::{Direction, Position, Rng, Step};

use crate::moves::MoveLog;
use crate::outcome::{Death, Ending, Outcome};
use crate::rules::Rules;
use crate::seeds::Seeds;

/// A position, together with the seeds that decide its future fruit. A player is shown only the position.
#[derive(Clone, Debug)]
pub struct Game {
    position: Position,
    seeds: Seeds,
    /// The stream of the next fruit. It is seeded one fruit early, so that the processor can do that beside other work.
    next_fruit: Rng,
    stall: u64,
    moves_since_fruit: u64,
}

impl Game {
    pub fn new(rules: Rules, number: u64) -> Self {
        let seeds = Seeds::new(rules.seed, number);
        let position = Position::random_start(rules.board, &mut seeds.start());
        let mut game = Self { position, seeds, next_fruit: seeds.fruit(0), stall: rules.stall, moves_since_fruit: 0 };
        game.place_fruit();
        game
    }

    /// Becomes game `number` under the same rules, without allocating.
    pub fn restart(&mut self, number: u64) {
        self.seeds = self.seeds.of_game(number);
        self.position.restart(&mut self.seeds.start());
        self.next_fruit = self.seeds.fruit(0);
        self.moves_since_fruit = 0;
        self.place_fruit();
    }

    #[inline]
    pub fn position(&self) -> &Position {
        &self.position
    }

    pub fn number(&self) -> u64 {
        self.seeds.game()
    }

    pub fn seeds(&self) -> Seeds {
        self.seeds
    }

    /// Plays a player's answer, where `None` gives up, and adds the move to `log` unless it is fatal.
    /// Returns the ending if the game is now over.
    #[inline(always)]
    pub fn play(&mut self, answer: Option<Direction>, log: &mut impl MoveLog) -> Option<Ending> {
        let Some(direction) = answer else { return Some(Outcome::Died(Death::GaveUp).into()) };
        match self.step(direction) {
            Some(outcome @ Outcome::Died(_)) => Some(Ending { outcome, fatal: Some(direction) }),
            outcome => {
                log.push(direction);
                outcome.map(Ending::from)
            }
        }
    }

    /// Makes a move without recording it, and returns the outcome if the game is now over.
    /// A fatal move changes nothing.
    #[inline(always)]
    pub fn step(&mut self, direction: Direction) -> Option<Outcome> {
        match self.position.advance(direction) {
            Ok(Step::Moved) => {
                self.moves_since_fruit += 1;
                (self.moves_since_fruit == self.stall).then_some(Outcome::Stalled)
            }
            Ok(Step::Ate) if self.position.is_won() => Some(Outcome::Won),
            Ok(Step::Ate) => {
                self.moves_since_fruit = 0;
                self.place_fruit();
                None
            }
            Err(collision) => Some(Outcome::Died(collision.into())),
        }
    }

    fn place_fruit(&mut self) {
        self.position.place_random_fruit(&mut self.next_fruit);
        self.next_fruit = self.seeds.fruit(self.position.score() + 1);
    }
}

#[cfg(test)]
mod tests {
    use solver_api::{Board, Rng};

    use super::*;

    #[test]
    fn a_restarted_game_goes_as_a_new_one_does() {
        let rules = Rules { stall: 12, ..Rules::new(Board::new(3, 4).unwrap(), 5) };
        let mut rng = Rng::new(1);
        let mut reused = Game::new(rules, 0);
        for number in 1..500 {
            reused.restart(number);
            let mut new = Game::new(rules, number);
            loop {
                let [a, b] = [&reused, &new].map(|game| game.position().view());
                assert_eq!((a.body(), a.fruit(), a.heading(), a.tick()), (b.body(), b.fruit(), b.heading(), b.tick()));
                assert_eq!((a.mask(), a.packed_mask(), a.tail()), (b.mask(), b.packed_mask(), b.tail()));
                let direction = rng.choose(a.legal_moves()).unwrap_or(Direction::Up);
                let outcome = new.step(direction);
                assert_eq!(reused.step(direction), outcome);
                if outcome.is_some() {
                    break;
                }
            }
        }
    }
}

//! One game in progress.

use solver_api::{Direction, Position, Rng, Step, Tile};

use crate::moves::MoveLog;
use crate::outcome::{Death, Ending, Outcome};
use crate::rules::Rules;
use crate::seeds::Seeds;

/// A position, together with the seeds that decide its future fruit. A player is shown only the position.
#[derive(Clone, Debug)]
pub struct Game {
    position: Position,
    rules: Rules,
    number: u64,
    /// The stream of the next fruit. It is seeded one fruit early, so that the processor can do that beside other work.
    next_fruit: Rng,
    moves_since_fruit: u64,
    /// The moves that the cap still allowed when the fruit was placed.
    moves_to_cap: u64,
    /// The lesser of that and the stall limit, so that one comparison after each move serves both.
    moves_for_fruit: u64,
}

impl Game {
    pub fn new(rules: &Rules, number: u64) -> Self {
        let mut game = Self {
            position: Position::new(rules.board, Tile::new(0, 0), Direction::Right),
            rules: rules.clone(),
            number,
            next_fruit: Rng::new(0),
            moves_since_fruit: 0,
            moves_to_cap: 0,
            moves_for_fruit: 0,
        };
        game.restart(number);
        game
    }

    /// The same game with no stall limit and no cap, for lines of play that may go beyond them.
    pub fn endless(rules: &Rules, number: u64) -> Self {
        let mut rules = Rules { stall: u64::MAX, ..rules.clone() };
        rules.variant.max_moves = None;
        Self::new(&rules, number)
    }

    /// Becomes game `number` under the same rules, in the same memory.
    pub fn restart(&mut self, number: u64) {
        let snake = self.rules.start(number);
        self.number = number;
        self.position.restart_as(snake.body().rev(), snake.heading);
        self.next_fruit = self.seeds().fruit(self.position.score());
        self.place_fruit(self.rules.variant.max_moves.unwrap_or(u64::MAX));
        if let Some(fruit) = self.rules.position(number).and_then(|position| position.fruit) {
            assert!(self.position.place_fruit(fruit), "a diagram's fruit is on an open tile");
        }
    }

    #[inline]
    pub fn position(&self) -> &Position {
        &self.position
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub fn number(&self) -> u64 {
        self.number
    }

    #[inline]
    pub fn seeds(&self) -> Seeds {
        Seeds::new(self.rules.seed, self.number)
    }

    /// Plays a player's answer, where `None` gives up, and adds the move to `log` unless it is fatal.
    /// Returns the ending if the game is now over.
    #[inline(always)]
    pub fn play(&mut self, answer: Option<Direction>, log: &mut impl MoveLog) -> Option<Ending> {
        let Some(answer) = answer else { return Some(Outcome::Died(Death::GaveUp).into()) };
        let (direction, step) = self.rules.variant.reverse.advance(&mut self.position, answer);
        let outcome = match step {
            Ok(Step::Moved) => {
                self.moves_since_fruit += 1;
                (self.moves_since_fruit == self.moves_for_fruit).then(|| self.limit_reached())
            }
            Ok(Step::Ate) if self.position.is_won() => Some(Outcome::Won),
            Ok(Step::Ate) => {
                self.place_fruit(self.moves_to_cap - self.moves_since_fruit - 1);
                (self.moves_to_cap == 0).then_some(Outcome::Capped)
            }
            Err(collision) => return Some(Ending { outcome: Outcome::Died(collision.into()), fatal: Some(direction) }),
        };
        log.push(direction);
        outcome.map(Ending::from)
    }

    /// Makes a move without recording it, and returns the outcome if the game is now over.
    /// A fatal move changes nothing. No move may follow any other ending.
    #[inline(always)]
    pub fn step(&mut self, direction: Direction) -> Option<Outcome> {
        self.play(Some(direction), &mut ()).map(|ending| ending.outcome)
    }

    /// A stall on the move of the cap is a stall.
    #[inline]
    fn limit_reached(&self) -> Outcome {
        if self.moves_since_fruit == self.rules.stall { Outcome::Stalled } else { Outcome::Capped }
    }

    fn place_fruit(&mut self, moves_to_cap: u64) {
        self.position.place_random_fruit(&mut self.next_fruit);
        self.next_fruit = self.seeds().fruit(self.position.score() + 1);
        self.moves_since_fruit = 0;
        self.moves_to_cap = moves_to_cap;
        self.moves_for_fruit = moves_to_cap.min(self.rules.stall);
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
        let mut reused = Game::new(&rules, 0);
        for number in 1..500 {
            reused.restart(number);
            let mut new = Game::new(&rules, number);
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

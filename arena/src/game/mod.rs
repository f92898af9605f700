//! One game: its start, its fruit and its end. Movement itself is [`Position::advance`].

mod moves;
mod outcome;
mod seeds;

use serde::{Deserialize, Serialize};
use solver_api::{Board, Direction, Position, Step};

pub(crate) use self::moves::Moves;
pub(crate) use self::outcome::{Death, Fault, GameRecord, GameSummary, Outcome};
pub(crate) use self::seeds::Seeds;

/// With a game's number, all that the game depends on besides the solver.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Rules {
    #[serde(with = "board_as_text")]
    pub board: Board,
    pub seed: u64,
    /// The number of moves in a row without a fruit that ends a game; at least 1.
    pub stall: u64,
}

impl Rules {
    pub fn new(board: Board, seed: u64) -> Self {
        Self { board, seed, stall: 50 * board.area() as u64 }
    }
}

mod board_as_text {
    use serde::{Deserialize, Deserializer, Serializer, de};
    use solver_api::Board;

    pub fn serialize<S: Serializer>(board: &Board, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(board)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Board, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Game {
    position: Position,
    seeds: Seeds,
    stall: u64,
    hungry: u64,
}

impl Game {
    pub fn new(rules: Rules, number: u64) -> Self {
        let seeds = Seeds::new(rules.seed, number);
        let mut position = Position::random_start(rules.board, &mut seeds.start());
        position.place_random_fruit(&mut seeds.fruit(0));
        Self { position, seeds, stall: rules.stall, hungry: 0 }
    }

    #[inline]
    pub fn position(&self) -> &Position {
        &self.position
    }

    pub fn seeds(&self) -> Seeds {
        self.seeds
    }

    /// Plays a move, and gives the outcome if that ends the game. A fatal move changes nothing.
    #[inline(always)]
    pub fn step(&mut self, direction: Direction) -> Option<Outcome> {
        match self.position.advance(direction) {
            Ok(Step::Moved) => {
                self.hungry += 1;
                (self.hungry == self.stall).then_some(Outcome::Stalled)
            }
            Ok(Step::Ate) => self.after_meal(),
            Err(collision) => Some(Outcome::Died(collision.into())),
        }
    }

    fn after_meal(&mut self) -> Option<Outcome> {
        self.hungry = 0;
        self.position.place_random_fruit(&mut self.seeds.fruit(self.position.score()));
        self.position.is_won().then_some(Outcome::Won)
    }
}

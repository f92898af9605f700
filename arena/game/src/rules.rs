use serde::{Deserialize, Serialize};
use solver_api::Board;

/// Everything that a game depends on, apart from its number and its player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rules {
    #[serde(with = "board_as_text")]
    pub board: Board,
    pub seed: u64,
    /// The number of moves in a row without a fruit that ends a game; at least 1.
    pub stall: u64,
}

impl Rules {
    /// The rules with the board's default stall limit.
    pub fn new(board: Board, seed: u64) -> Self {
        Self { board, seed, stall: 50 * board.area() as u64 }
    }

    /// The stall limit, unless it is the board's default.
    pub fn unusual_stall(self) -> Option<u64> {
        (self != Self::new(self.board, self.seed)).then_some(self.stall)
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

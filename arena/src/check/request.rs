use std::time::Duration;

use arena_game::{Rules, RulesError, Variant};
use arena_results::Limits;
use solver_api::Board;

/// The usual board, the smallest, an odd square, a wide and a tall one, a corridor, a large one and the largest.
const SHAPES: [(i32, i32); 8] = [(10, 10), (2, 2), (5, 5), (7, 4), (6, 9), (2, 11), (31, 20), (128, 128)];

/// Above this area a whole game may take millions of moves.
pub(super) const SMALL_AREA: usize = 144;

/// What the user asked for; the check chooses the rest.
pub(crate) struct Request {
    pub board: Option<Board>,
    pub seed: u64,
    pub stall: Option<u64>,
    pub variant: Variant,
    pub games: Option<u64>,
    /// The time for all of one solver's boards. There is no limit if the number of games is given.
    pub time: Option<Duration>,
    pub limits: Limits,
}

impl Request {
    /// The rules for each board to try. A board is left out if the start does not fit it, unless that leaves none.
    pub fn rules(&self) -> Result<Vec<Rules>, RulesError> {
        let shapes = SHAPES.into_iter().flat_map(|(width, height)| Board::new(width, height));
        let boards = self.board.map_or_else(|| shapes.collect(), |board| vec![board]);
        // A start that fits any of the shapes fits the last.
        self.rules_on(boards[boards.len() - 1])?;
        Ok(boards.into_iter().flat_map(|board| self.rules_on(board)).collect())
    }

    /// A large board gets a low stall limit, so that any solver's games end after some hundreds of moves.
    fn rules_on(&self, board: Board) -> Result<Rules, RulesError> {
        let short = (board.area() > SMALL_AREA).then_some((board.width() + board.height()) as u64 / 2);
        Rules::checked(board, self.seed, self.stall.or(short), self.variant.clone())
    }
}

use arena_game::Rules;
use arena_results::Limits;
use solver_api::Board;

/// The smallest board, an odd square, the usual one, a wide and a tall one, a corridor, a large one and the largest.
const SHAPES: [(i32, i32); 8] = [(2, 2), (5, 5), (10, 10), (7, 4), (6, 9), (2, 11), (31, 20), (128, 128)];

/// Above this area a whole game may take millions of moves.
pub(super) const SMALL_AREA: usize = 144;

/// What the user asked for; the check chooses the rest.
#[derive(Clone, Copy)]
pub(crate) struct Request {
    pub board: Option<Board>,
    pub seed: u64,
    pub stall: Option<u64>,
    pub games: Option<u64>,
    pub limits: Limits,
}

impl Request {
    pub(super) fn boards(&self) -> Vec<Board> {
        let shapes = SHAPES.into_iter().flat_map(|(width, height)| Board::new(width, height));
        self.board.map_or_else(|| shapes.collect(), |board| vec![board])
    }

    /// A large board gets a low stall limit, so that any solver's games end after some hundreds of moves.
    pub(super) fn rules(&self, board: Board) -> Rules {
        let usual = Rules::new(board, self.seed);
        let short = (board.area() > SMALL_AREA).then_some((board.width() + board.height()) as u64 / 2);
        Rules { stall: self.stall.or(short).unwrap_or(usual.stall), ..usual }
    }
}

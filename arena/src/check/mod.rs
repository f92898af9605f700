//! `snake-arena check`: plays a solver on boards of several shapes, and judges what it did.

mod command;
mod metadata;
mod properties;
mod trial;

use anyhow::Result;
use solver_api::Board;

pub(crate) use self::properties::judge;
pub(crate) use self::trial::Trial;
use crate::batch::Limits;
use crate::game::Rules;
use crate::plugin::Entrant;

/// The least, an odd square, the usual, both oblongs, a corridor, and the largest.
const SHAPES: [(i32, i32); 8] = [(2, 2), (5, 5), (10, 10), (7, 4), (6, 9), (2, 11), (31, 20), (128, 128)];

/// Above this area a whole game may take millions of moves.
const SMALL_AREA: usize = 144;

/// What the user asked for; the check chooses the rest.
#[derive(Clone, Copy)]
pub(crate) struct Request {
    pub board: Option<Board>,
    pub seed: u64,
    pub stall: Option<u64>,
    pub games: Option<u64>,
    pub limits: Limits,
}

pub(crate) struct Finding {
    pub property: &'static str,
    pub verdict: Verdict,
}

pub(crate) enum Verdict {
    Passed(String),
    Failed {
        reason: String,
        reproduce: String,
    },
    /// Another failure stands in the way.
    Skipped(&'static str),
}

/// What came of one board.
pub(crate) enum Attempt {
    Played(Trial),
    Refused { board: Board, reason: String },
}

impl Request {
    fn boards(&self) -> Vec<Board> {
        let shapes = SHAPES.into_iter().flat_map(|(width, height)| Board::new(width, height));
        self.board.map_or_else(|| shapes.collect(), |board| vec![board])
    }

    /// On a large board, a game ends at the first fruit that lies far off: after some hundreds of moves, for any solver.
    fn rules(&self, board: Board) -> Rules {
        let usual = Rules::new(board, self.seed);
        let short = (board.area() > SMALL_AREA).then_some((board.width() + board.height()) as u64 / 2);
        Rules { stall: self.stall.or(short).unwrap_or(usual.stall), ..usual }
    }
}

/// Tries each board and tells `progress` of it. A solver that overruns a limit gets no more, since each try is a wait.
pub(crate) fn attempt_boards(
    entrant: &Entrant,
    request: &Request,
    mut progress: impl FnMut(&Attempt) -> Result<()>,
) -> Result<Vec<Attempt>> {
    let mut attempts = Vec::new();
    for board in request.boards() {
        let rules = request.rules(board);
        let attempt = match entrant.refusal(rules, request.limits)? {
            Some(reason) => Attempt::Refused { board, reason },
            None => Attempt::Played(Trial::play(entrant, rules, request)?),
        };
        progress(&attempt)?;
        let overran = matches!(&attempt, Attempt::Played(trial) if trial.overran());
        attempts.push(attempt);
        if overran {
            break;
        }
    }
    Ok(attempts)
}

//! What a worker needs from any kind of solver. The game loop is compiled once for each kind, so none pays for another.

use std::collections::BTreeMap;

use arena_game::{Outcome, Player};
use solver_api::{Board, View};

use crate::protocol::{CallError, WireMark};

/// The most that is kept of any one text from a solver, in bytes.
pub(super) const LONGEST_TEXT: usize = 1000;
/// The most marks that are kept of one move, for each tile of the board.
pub(super) const MARKS_PER_TILE: usize = 8;

/// A solver's code, ready to make a player for each game.
pub(super) trait LoadedSolver {
    type Player: SolverPlayer;
    /// Whether the solver's work is done in other processes, while the worker waits.
    const RUNS_IN_CHILD: bool = false;

    /// `seed` is for the solver's own random numbers, and `options` are those that the user gave.
    fn create(&self, board: Board, seed: u64, options: &BTreeMap<String, String>) -> Result<Self::Player, CallError>;

    /// The fuel that the last player used, once it is gone. It is 0 for a kind of solver whose work is not counted.
    fn fuel_used(&self) -> u64 {
        0
    }
}

/// The player of one game. After an error it is dropped without any further call.
pub(super) trait SolverPlayer: Player<Error = CallError> {
    /// Is called before the first move, if [`marks`](Self::marks) will be called after each.
    fn expect_marks(&mut self) {}

    /// Whether the move for `view` was part of an earlier answer, so that the solver will not be called for it.
    fn has_planned_move(&self, _view: &View) -> bool {
        false
    }

    /// The marks that go with the move just chosen for `view`. Only those on the board are returned.
    fn marks(&mut self, view: &View) -> Result<Vec<WireMark>, CallError>;

    /// `ending` is the outcome and the score, if a game was played.
    fn destroy(self, ending: Option<(Outcome, usize)>) -> Result<(), CallError>;
}

/// As much as is kept of a text from a solver.
pub(super) fn shortened(text: &[u8]) -> String {
    let kept = String::from_utf8_lossy(&text[..text.len().min(LONGEST_TEXT)]);
    if text.len() > LONGEST_TEXT { format!("{}…", kept.trim_end_matches('\u{fffd}')) } else { kept.into() }
}

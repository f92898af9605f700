//! What a worker needs from any kind of solver. The game loop is compiled once for each kind, so none pays for another.

use std::collections::BTreeMap;

use arena_game::Player;
use solver_api::{Board, View};

use crate::protocol::{CallError, WireMark};

/// A solver's code, ready to make a player for each game.
pub(super) trait LoadedSolver {
    type Instance: Instance;

    /// `seed` is for the solver's own random numbers, and `options` are those that the user gave.
    fn create(&self, board: Board, seed: u64, options: &BTreeMap<String, String>) -> Result<Self::Instance, CallError>;
}

/// The player of one game. After an error it is dropped without any further call.
pub(super) trait Instance: Player<Error = CallError> {
    /// The marks that go with the move just chosen for `view`. Only those on the board are returned.
    fn marks(&mut self, view: &View) -> Result<Vec<WireMark>, CallError>;

    fn destroy(self) -> Result<(), CallError>;
}

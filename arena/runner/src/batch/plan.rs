//! What goes into a batch, and what comes out of it.

use std::ops::ControlFlow;

use arena_game::{GameRecord, GameSummary, Rules};
use arena_results::{GameSet, Limits};

use crate::call_times::CallTimes;
use crate::error::RunError;
use crate::solver::Entrant;

/// The solvers, games, job count and limits of a batch.
#[derive(Clone, Copy)]
pub struct Plan<'a> {
    pub rules: &'a Rules,
    pub entrants: &'a [Entrant],
    pub games: GameSet,
    /// How many workers may play at once.
    pub jobs: usize,
    pub limits: Limits,
}

/// Receives a batch's games. Solvers are numbered as in [`Plan::entrants`]. An error from any method ends the batch.
pub trait Observer {
    type Error: From<RunError>;

    /// The result of a game that need not be played. The game still appears in its row.
    fn already_played(&self, _solver: usize, _game: u64) -> Option<GameSummary> {
        None
    }

    /// Whether more games may begin. Once this is false, the batch stops early as soon as those under way are finished.
    fn takes_more_games(&self) -> bool {
        true
    }

    /// Takes each game as soon as it is finished, in no fixed order, and before its row.
    fn game(&mut self, solver: usize, record: &GameRecord) -> Result<(), Self::Error>;

    /// Takes all solvers' results for one game. Rows come in game order, and end with the last game that any solver was
    /// given. A result is `None` if its solver was withdrawn or the batch was cancelled. `Break` stops the batch.
    fn row(&mut self, _game: u64, _row: &[Option<GameSummary>]) -> Result<ControlFlow<()>, Self::Error> {
        Ok(ControlFlow::Continue(()))
    }

    /// Whether to time every call to `next_move`, and to load plugins so that a profiler can name their functions.
    fn wants_profile(&self) -> bool {
        false
    }

    /// Takes the times of some of a solver's calls, if a profile is wanted.
    fn call_times(&mut self, _solver: usize, _times: &CallTimes) {}

    /// Is called about ten times a second, for work such as flushing a file or showing progress.
    fn tick(&mut self) -> Result<(), Self::Error> {
        Ok(())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BatchEnd {
    Finished,
    /// The observer had seen enough.
    StoppedEarly,
    Cancelled,
}

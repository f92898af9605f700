use std::time::Duration;

use arena_game::GameRecord;
use solver_api::{Direction, Mark, Tile};

use super::failure::Failure;
use crate::call_times::CallTimes;
use crate::os::Trace;
use crate::protocol::Loaded;

/// Something that a worker has done. `games` are those that it has finished since its last event, in order.
#[derive(Debug)]
pub(crate) enum Event {
    Loaded(Loaded),
    Traced(Trace),
    /// A watched solver has answered.
    Turn(Turn),
    /// A watched solver waits to be resumed.
    Paused,
    CallTimes(CallTimes),
    /// It is still carrying out its order.
    Progressed {
        games: Vec<GameRecord>,
    },
    /// It has carried out its order, in the time `took`, and waits for another.
    Finished {
        games: Vec<GameRecord>,
        took: Duration,
    },
    /// It has failed and is gone. `faulted` is the game that the failure cost, if any, which comes after `games`.
    Failed {
        games: Vec<GameRecord>,
        faulted: Option<GameRecord>,
        failure: Failure,
        /// Whether the cause may lie outside the solver, as when the system kills a process to free memory.
        may_be_blameless: bool,
    },
}

/// A solver's answer to a position.
#[derive(Clone, Debug)]
pub struct Turn {
    pub direction: Option<Direction>,
    pub marks: Vec<(Tile, Mark)>,
    /// Whether the cycle is left out of `marks` because it is the same as in the turn before.
    pub keeps_cycle: bool,
}

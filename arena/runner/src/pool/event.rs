use std::time::Duration;

use arena_game::GameRecord;
use solver_api::{Direction, Mark, Tile};

use super::failure::Failure;
use crate::protocol::Loaded;

/// Something that a worker has done. `games` are those that it has finished since its last event, in order.
#[derive(Debug)]
pub(crate) enum Event {
    Loaded(Loaded),
    /// A watched solver has answered, and waits to be resumed.
    Turn(Turn),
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
    Stopped {
        games: Vec<GameRecord>,
        faulted: Option<GameRecord>,
        failure: Failure,
    },
}

/// A solver's answer to a position.
#[derive(Clone, Debug)]
pub struct Turn {
    pub direction: Option<Direction>,
    pub marks: Vec<(Tile, Mark)>,
}

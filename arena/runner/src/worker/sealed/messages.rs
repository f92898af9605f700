//! The JSON lines between a worker and its sealed plugin. Both are the same build, so they may change freely.

use std::collections::BTreeMap;
use std::time::Duration;

use arena_game::Reverse;
use serde::{Deserialize, Serialize};

use crate::protocol::{CallError, WireMark};
use crate::solver::SolverInfo;

/// Each gets one response, apart from any panics. The plugin can read them all.
#[derive(Serialize, Deserialize)]
pub(super) enum Request {
    Load {
        print_panics: bool,
    },
    Create {
        width: i32,
        height: i32,
        seed: u64,
        options: BTreeMap<String, String>,
        reverse: Reverse,
    },
    Play(Play),
    /// Asks for the marks of the last move, which must have been the only one of its run.
    Mark,
    Destroy,
}

/// Asks for a run of moves. It ends when the snake eats or dies, if not before.
#[derive(Serialize, Deserialize)]
pub(super) struct Play {
    /// The position as a diagram, for the first run of a game.
    pub start: Option<String>,
    pub fruit: (i32, i32),
    pub most_moves: u64,
    /// No further move is begun once the run has taken this long.
    pub microseconds: u64,
}

impl Play {
    pub fn time(&self) -> Duration {
        Duration::from_micros(self.microseconds)
    }
}

#[derive(Serialize, Deserialize)]
pub(super) enum Response {
    Loaded(Result<SolverInfo, String>),
    /// The text of a panic, which the plugin may yet catch.
    Panic(String),
    /// The solver has been created or destroyed.
    Done,
    /// The moves as letters, and what came after them.
    Run(String, Option<Stop>),
    Marks(Vec<WireMark>),
    Failed(CallError),
}

/// An answer that is no move.
#[derive(Serialize, Deserialize)]
pub(super) enum Stop {
    GaveUp,
    Failed(CallError),
}

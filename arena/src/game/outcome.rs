//! How a game ended, and what is kept of it.

use solver_api::{Collision, Direction};

use super::Moves;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Outcome {
    Won,
    Died(Death),
    Stalled,
    Fault(Fault),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Death {
    Wall,
    Body,
    Reversed,
    GaveUp,
}

/// How a plugin broke.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Fault {
    Panic,
    Crash,
    Timeout,
    Memory,
    BadMove,
}

impl Outcome {
    pub const ALL: [Self; 11] = [
        Self::Won,
        Self::Died(Death::Wall),
        Self::Died(Death::Body),
        Self::Died(Death::Reversed),
        Self::Died(Death::GaveUp),
        Self::Stalled,
        Self::Fault(Fault::Panic),
        Self::Fault(Fault::Crash),
        Self::Fault(Fault::Timeout),
        Self::Fault(Fault::Memory),
        Self::Fault(Fault::BadMove),
    ];

    /// The `outcome` of the JSON formats.
    pub fn name(self) -> &'static str {
        match self {
            Self::Won => "won",
            Self::Died(_) => "died",
            Self::Stalled => "stalled",
            Self::Fault(_) => "fault",
        }
    }

    /// The `cause` of the JSON formats.
    pub fn cause(self) -> Option<&'static str> {
        match self {
            Self::Won | Self::Stalled => None,
            Self::Died(Death::Wall) => Some("wall"),
            Self::Died(Death::Body) => Some("body"),
            Self::Died(Death::Reversed) => Some("reversed"),
            Self::Died(Death::GaveUp) => Some("gave-up"),
            Self::Fault(Fault::Panic) => Some("panic"),
            Self::Fault(Fault::Crash) => Some("crash"),
            Self::Fault(Fault::Timeout) => Some("timeout"),
            Self::Fault(Fault::Memory) => Some("memory"),
            Self::Fault(Fault::BadMove) => Some("bad-move"),
        }
    }

    pub fn is_fault(self) -> bool {
        matches!(self, Self::Fault(_))
    }
}

impl From<Collision> for Death {
    fn from(collision: Collision) -> Self {
        match collision {
            Collision::Wall => Self::Wall,
            Collision::Body => Self::Body,
            Collision::Reversed => Self::Reversed,
        }
    }
}

/// One solver's play of one game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct GameRecord {
    pub game: u64,
    pub outcome: Outcome,
    pub score: u32,
    pub moves: Moves,
    /// The move that killed, for a death by collision.
    pub fatal: Option<Direction>,
    /// What is known of a fault, such as a panic's place and text. It may come from the plugin.
    pub message: Option<String>,
    /// Time spent playing: the one field that differs from run to run.
    pub nanos: u64,
}

/// The figures of a [`GameRecord`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct GameSummary {
    pub outcome: Outcome,
    pub score: u32,
    pub moves: u64,
    pub nanos: u64,
}

impl GameRecord {
    pub fn summary(&self) -> GameSummary {
        GameSummary { outcome: self.outcome, score: self.score, moves: self.moves.len(), nanos: self.nanos }
    }
}

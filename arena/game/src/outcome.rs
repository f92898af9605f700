//! How a game can end, and how many faults in a row withdraw a solver from a batch.

use std::fmt;

use serde::{Deserialize, Serialize};
use solver_api::{Collision, Direction};

/// An outcome, with the move that caused it if that was a collision.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ending {
    pub outcome: Outcome,
    pub fatal: Option<Direction>,
}

impl From<Outcome> for Ending {
    #[inline]
    fn from(outcome: Outcome) -> Self {
        Self { outcome, fatal: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Outcome {
    Won,
    Died(Death),
    Stalled,
    Capped,
    Fault(Fault),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Death {
    Wall,
    Body,
    Reversed,
    GaveUp,
}

/// A way for a solver to fail that is no move of the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Fault {
    Panic,
    Crash,
    Timeout,
    Memory,
    BadMove,
}

impl Outcome {
    pub const ALL: [Self; 12] = [
        Self::Won,
        Self::Died(Death::Wall),
        Self::Died(Death::Body),
        Self::Died(Death::Reversed),
        Self::Died(Death::GaveUp),
        Self::Stalled,
        Self::Capped,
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
            Self::Capped => "capped",
            Self::Fault(_) => "fault",
        }
    }

    /// The `cause` of the JSON formats.
    pub fn cause(self) -> Option<&'static str> {
        match self {
            Self::Won | Self::Stalled | Self::Capped => None,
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

    /// Whether the game ended at a limit of time or memory, which it need not reach at the same move another time.
    pub fn is_over_limit(self) -> bool {
        matches!(self, Self::Fault(Fault::Timeout | Fault::Memory))
    }

    #[inline]
    pub fn is_fault(self) -> bool {
        matches!(self, Self::Fault(_))
    }
}

/// Like `won` or `died (wall)`.
impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.cause() {
            Some(cause) => write!(f, "{} ({cause})", self.name()),
            None => f.write_str(self.name()),
        }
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

/// Counts a solver's faults in a row. Its games must be added in game order.
#[derive(Clone, Copy, Debug, Default)]
pub struct FaultStreak(u32);

impl FaultStreak {
    /// A solver that faults this many games in a row gets no more.
    pub const LIMIT: u32 = 10;

    /// Counts the next game. Once the solver is withdrawn, later games change nothing.
    #[inline]
    pub fn add(&mut self, outcome: Outcome) {
        if !self.is_withdrawn() {
            self.0 = if outcome.is_fault() { self.0 + 1 } else { 0 };
        }
    }

    #[inline]
    pub fn is_withdrawn(self) -> bool {
        self.0 == Self::LIMIT
    }
}

//! Why an entry cannot play, and whose doing that is.

use std::error::Error;
use std::iter;

use arena_results::WriteError;
use arena_runner::{AdmissionError, RunError};
use serde::{Deserialize, Serialize};

use crate::error::LeagueError;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    /// It holds nothing that was said in a ranked game.
    #[serde(rename = "failure", alias = "reason")]
    pub reason: String,
    #[serde(default)]
    pub(crate) owner: Owner,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Owner {
    /// Its files are no solver, or are not those that were hashed.
    Entry,
    /// A package that the machine lacks looks just like one that the entry misspells.
    #[default]
    EntryOrMachine,
    /// It was killed, a tool has written in its folder, or it has lost something that it had earlier in this league.
    Machine,
}

impl Failure {
    pub(crate) fn new(owner: Owner, reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), owner }
    }

    /// Whether a final must wait for the entry. One that `has_played` before is given the benefit of the doubt.
    pub(crate) fn holds_final(&self, has_played: bool) -> bool {
        match self.owner {
            Owner::Entry => false,
            Owner::EntryOrMachine => has_played,
            Owner::Machine => true,
        }
    }
}

/// Why the work on one entry stopped.
pub(crate) enum EntryError {
    /// This stops no other entry.
    Failed(Failure),
    /// Its files are not those that were hashed.
    Changed,
    /// Its files were written to while it played, though they may be the same again.
    Touched,
    /// This ends the call.
    League(LeagueError),
}

impl EntryError {
    /// A failure of the entry's own.
    pub fn own(reason: impl Into<String>) -> Self {
        Self::Failed(Failure::new(Owner::Entry, reason))
    }
}

impl From<RunError> for EntryError {
    fn from(error: RunError) -> Self {
        match error {
            RunError::Cancelled => Self::League(LeagueError::Cancelled),
            RunError::StartWorker(_) => Self::League(LeagueError::Run(error)),
            RunError::SolverChanged(_) => Self::Changed,
            RunError::GameTooLong { source, .. } => Self::own(format!("a game is too long: {source}")),
            RunError::Unloadable(reason) => Self::Failed(Failure::new(Owner::EntryOrMachine, reason)),
            RunError::KilledWhileLoading(reason) => Self::Failed(Failure::new(Owner::Machine, reason)),
        }
    }
}

impl From<AdmissionError> for EntryError {
    fn from(error: AdmissionError) -> Self {
        if let AdmissionError::Load { source, .. } = error {
            return source.into();
        }
        // The error's own message only says which solver is meant, unless it has no cause.
        let causes: Vec<_> = iter::successors(error.source(), |&it| it.source()).map(ToString::to_string).collect();
        let reason = if causes.is_empty() { error.to_string() } else { causes.join(": ") };
        Self::Failed(Failure::new(
            if error.may_be_the_machines() { Owner::EntryOrMachine } else { Owner::Entry },
            reason,
        ))
    }
}

impl From<LeagueError> for EntryError {
    fn from(error: LeagueError) -> Self {
        Self::League(error)
    }
}

impl From<WriteError> for EntryError {
    fn from(error: WriteError) -> Self {
        Self::League(error.into())
    }
}

//! What can end a turn early, by whose doing it is.

use anyhow::Error;
use arena_results::WriteError;
use arena_runner::{AdmissionError, RunError};

pub(super) enum Setback {
    /// The entry cannot play, for this reason. It holds nothing that was said in a ranked game.
    Failed(String),
    /// The entry's files are no longer those that were hashed.
    Changed,
    Cancelled,
    /// This is no entry's doing, and ends the call.
    System(Error),
}

impl From<RunError> for Setback {
    fn from(error: RunError) -> Self {
        match error {
            RunError::Cancelled => Self::Cancelled,
            RunError::SolverChanged(_) => Self::Changed,
            RunError::StartWorker(_) => Self::System(error.into()),
            RunError::GameTooLong { source, .. } => Self::Failed(format!("a game is too long: {source}")),
            RunError::Unloadable(reason) => Self::Failed(reason),
        }
    }
}

impl From<AdmissionError> for Setback {
    fn from(error: AdmissionError) -> Self {
        match error {
            AdmissionError::Load { source, .. } => source.into(),
            _ => Self::Failed(cause_of(error)),
        }
    }
}

impl From<WriteError> for Setback {
    fn from(error: WriteError) -> Self {
        Self::System(error.into())
    }
}

impl From<Error> for Setback {
    fn from(error: Error) -> Self {
        Self::System(error)
    }
}

/// The error without its opening, which only says which solver is meant.
pub(super) fn cause_of(error: AdmissionError) -> String {
    let error = Error::new(error);
    let causes: Vec<_> = error.chain().skip(1).map(ToString::to_string).collect();
    if causes.is_empty() { error.to_string() } else { causes.join(": ") }
}

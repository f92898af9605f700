//! Working out what a solver did, from the way in which its worker ended.

use std::process::ExitStatus;

use arena_game::Fault;

use super::output::AbortCause;
use super::watchdog::Overrun;
use crate::journal::Heartbeat;
use crate::os;
use crate::protocol::CallError;

/// The first sign that a worker cannot go on.
pub(super) enum Symptom {
    /// Its replies have ended. It may have reported a panic, and then a failed call, before that.
    Disconnected {
        panic: Option<(String, Heartbeat)>,
        error: Option<CallError>,
    },
    OverLimit(Overrun),
    Unloadable(String),
    /// Its journal or its replies make no sense.
    Corrupt,
}

/// What is known of a worker once it has ended.
pub(super) struct Exit {
    pub status: Option<ExitStatus>,
    pub abort_cause: Option<AbortCause>,
    pub heartbeat: Heartbeat,
}

/// What a solver did to end its worker.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Failure {
    Unloadable(String),
    Refused(String),
    /// The words complete "the solver …".
    Fault(Fault, String),
}

impl Failure {
    pub(super) fn diagnose(symptom: Symptom, exit: &Exit) -> Self {
        let in_stage = |fault, what: &str| Self::Fault(fault, format!("{what} {}", exit.heartbeat.stage));
        let panicked = |place_and_text| Self::Fault(Fault::Panic, format!("panicked at {place_and_text}"));
        match symptom {
            Symptom::OverLimit(overrun) => in_stage(overrun.fault, &overrun.what),
            Symptom::Unloadable(reason) => Self::Unloadable(reason),
            Symptom::Corrupt => in_stage(Fault::Crash, "overwrote the arena's memory"),
            Symptom::Disconnected { panic, error: Some(error) } => match error {
                CallError::Panic => panic.map_or(in_stage(Fault::Panic, "panicked"), |(text, _)| panicked(text)),
                CallError::Refused(reason) => Self::Refused(reason),
                CallError::BadMove(code) => Self::Fault(Fault::BadMove, format!("returned the invalid move {code}")),
            },
            Symptom::Disconnected { panic, error: None } => {
                let has_aborted = exit.status.is_some_and(os::is_abort);
                match (has_aborted, exit.abort_cause, panic) {
                    (true, Some(AbortCause::StackOverflow), _) => in_stage(Fault::Crash, "overflowed its stack"),
                    (true, Some(AbortCause::AllocationFailed), _) => {
                        in_stage(Fault::Memory, "failed to allocate memory")
                    }
                    // A panic in an earlier call must have been caught, so it explains nothing.
                    (true, None, Some((text, at))) if at == exit.heartbeat => panicked(text),
                    _ => in_stage(Fault::Crash, &exit.status.map_or("vanished".into(), os::describe_exit)),
                }
            }
        }
    }

    /// The cause and the message to record for the game that this cost.
    pub fn to_fault(&self) -> (Fault, String) {
        match self {
            Self::Unloadable(reason) => (Fault::Crash, format!("did not load again: {reason}")),
            Self::Refused(reason) => (Fault::Panic, format!("refused to play: {reason}")),
            Self::Fault(fault, message) => (*fault, message.clone()),
        }
    }
}

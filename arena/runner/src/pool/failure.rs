//! Working out what a solver did, from the way in which its worker ended.
//!
//! The pool first sees a [`Symptom`], such as a failed call or a broken limit. With the worker's [`Exit`] that is
//! diagnosed as a [`Failure`], and a game that the failure cost is recorded with a [`Fault`].

use std::process::ExitStatus;

use arena_game::Fault;
use arena_results::Limits;

use super::denial;
use super::output::AbortCause;
use super::watchdog::{Overrun, ran_out_of_time, took_longer_than};
use crate::error::GameTooLong;
use crate::journal::{Heartbeat, JournalError, Stage};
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
    GameTooLong,
}

impl From<JournalError> for Symptom {
    fn from(error: JournalError) -> Self {
        match error {
            JournalError::Corrupt => Self::Corrupt,
            JournalError::GameTooLong => Self::GameTooLong,
        }
    }
}

/// What is known of a worker once it has ended.
pub(super) struct Exit {
    pub status: Option<ExitStatus>,
    pub abort_cause: Option<AbortCause>,
    pub heartbeat: Heartbeat,
    pub is_program: bool,
    pub solver_can_kill: bool,
}

impl Exit {
    /// Whether its game may be played once more. A second try could help a solver that has seen the game, so that takes
    /// a worker that never got going, or one that was killed although its solver cannot have sent the signal.
    pub fn may_be_blameless(&self, symptom: &Symptom) -> bool {
        let was_killed =
            matches!(symptom, Symptom::Disconnected { error: None, .. }) && self.status.is_some_and(os::is_kill);
        was_killed && !self.solver_can_kill || self.heartbeat.stage == Stage::Loading
    }
}

/// What a solver did to end its worker.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Failure {
    Unloadable(String),
    Refused(String),
    /// This ends the run, and is recorded as no game's fault.
    GameTooLong(GameTooLong),
    /// The words complete "the solver …".
    Fault(Fault, String),
    /// A crash by a signal that no mistake in its code would have raised.
    Killed(String),
}

impl Failure {
    pub(super) fn diagnose(symptom: Symptom, exit: &Exit, limits: Limits) -> Self {
        let mut failure = Self::describe(symptom, exit);
        match &mut failure {
            // What such a program was refused is found out by tracing it.
            _ if exit.is_program && exit.heartbeat.stage == Stage::Loading => {}
            Self::Fault(Fault::Crash, message) => {
                denial::add_hint(message, exit.abort_cause == Some(AbortCause::RefusedCall), limits);
            }
            Self::Fault(Fault::Panic, message) | Self::Refused(message) | Self::Unloadable(message) => {
                denial::add_hint(message, false, limits);
            }
            Self::Fault(..) | Self::Killed(_) | Self::GameTooLong(_) => {}
        }
        failure
    }

    fn describe(symptom: Symptom, exit: &Exit) -> Self {
        let in_stage = |fault, what: &str| Self::Fault(fault, format!("{what} {}", exit.heartbeat.stage));
        let panicked = |place_and_text| Self::Fault(Fault::Panic, format!("panicked at {place_and_text}"));
        match symptom {
            // Node.js waits for input in a way that cannot be told from other waiting, so the line is quoted anyway.
            Symptom::OverLimit(Overrun {
                fault: Fault::Timeout, what, why_no_answer: Some(why), awaits_input, ..
            }) => {
                let waiting = if awaits_input { "it waits for input, but no answer has arrived, and " } else { "" };
                Self::Fault(Fault::Timeout, format!("{what} {}: {waiting}{why}", exit.heartbeat.stage))
            }
            Symptom::OverLimit(Overrun { fault, what, awaits_input: true, .. }) => Self::Fault(
                fault,
                format!(
                    "{what} {}: it waits for input, but its last answer has not arrived; write each as JSON on a line \
                     of its own, and flush stdout",
                    exit.heartbeat.stage
                ),
            ),
            Symptom::OverLimit(overrun) => in_stage(overrun.fault, &overrun.what),
            Symptom::Unloadable(reason) => Self::Unloadable(reason),
            Symptom::GameTooLong => Self::GameTooLong(GameTooLong::InAll),
            Symptom::Corrupt => in_stage(Fault::Crash, "overwrote the arena's memory"),
            Symptom::Disconnected { panic, error: Some(error) } => match error {
                CallError::NativePanic => panic.map_or(in_stage(Fault::Panic, "panicked"), |(text, _)| panicked(text)),
                CallError::PortablePanic(text) => panicked(text),
                CallError::Stopped(fault, what) => in_stage(fault, &what),
                CallError::Refused(reason) => Self::Refused(reason),
                CallError::Timeout(limit) => in_stage(Fault::Timeout, &took_longer_than(limit)),
                CallError::GameTimeout(limit) => in_stage(Fault::Timeout, &ran_out_of_time(limit)),
                CallError::Child(fault, what) => Self::Fault(fault, what),
                CallError::EndlessStall => Self::GameTooLong(GameTooLong::WithoutFruit),
                CallError::BadMove(code) => Self::Fault(Fault::BadMove, format!("returned the invalid move {code}")),
            },
            Symptom::Disconnected { panic, error: None } => {
                let has_aborted = exit.status.is_some_and(os::is_abort);
                let end = exit.status.map_or("vanished".into(), os::describe_exit);
                match (has_aborted, exit.abort_cause, panic) {
                    (true, Some(AbortCause::StackOverflow), _) => in_stage(Fault::Crash, "overflowed its stack"),
                    (true, Some(AbortCause::AllocationFailed), _) => {
                        in_stage(Fault::Memory, "failed to allocate memory")
                    }
                    // A panic in an earlier call must have been caught, so it explains nothing.
                    (true, _, Some((text, at))) if at == exit.heartbeat => panicked(text),
                    _ if exit.status.is_some_and(os::is_kill) => {
                        Self::Killed(format!("{end} {}", exit.heartbeat.stage))
                    }
                    _ => in_stage(Fault::Crash, &end),
                }
            }
        }
    }

    /// The cause and the message to record for the game that this cost, if it is recorded.
    pub fn to_fault(&self) -> Option<(Fault, String)> {
        match self {
            Self::Unloadable(reason) => Some((Fault::Crash, format!("did not load again: {reason}"))),
            Self::Refused(reason) => Some((Fault::Panic, format!("refused to play: {reason}"))),
            Self::Fault(fault, message) => Some((*fault, message.clone())),
            Self::Killed(message) => Some((Fault::Crash, message.clone())),
            Self::GameTooLong(_) => None,
        }
    }
}

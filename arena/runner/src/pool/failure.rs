//! Working out what a solver did, from the way in which its worker ended.
//!
//! The pool first sees a [`Symptom`], such as a failed call or a broken limit. With the worker's [`Exit`] that is
//! diagnosed as a [`Failure`], which puts it into words. A game that the failure cost is recorded with a [`Fault`].

use std::process::ExitStatus;

use arena_game::{Fault, Outcome};
use arena_results::Limits;

use super::denial;
use super::output::AbortCause;
use super::watchdog::Overrun;
use crate::error::{GameTooLong, RunError};
use crate::journal::{Heartbeat, JournalError, Stage};
use crate::os;
use crate::protocol::{CallError, TimeLimit};

pub(super) const OVERWROTE: &str = "overwrote the arena's memory";

/// The first sign that a worker cannot go on.
pub(super) enum Symptom {
    /// Its replies have ended. It may have reported a panic, and then a failed call, before that.
    Disconnected {
        panic: Option<(String, Heartbeat)>,
        error: Option<CallError>,
    },
    OverLimit(Overrun),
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
    pub kind: WorkerKind,
}

/// What a worker was started for, as far as that bears on its failures.
#[derive(Clone, Copy)]
pub(super) struct WorkerKind {
    pub is_program: bool,
    /// Whether it only compiles a portable plugin.
    pub is_compiler: bool,
    /// Whether the solver could send a signal to it.
    pub solver_can_kill: bool,
}

impl Exit {
    /// Whether its game may be played once more. A second try could help a solver that has seen the game, so that takes
    /// a worker that never got going, or one that was killed although its solver cannot have sent the signal.
    pub fn may_be_blameless(&self, symptom: &Symptom) -> bool {
        let was_killed =
            matches!(symptom, Symptom::Disconnected { error: None, .. }) && self.status.is_some_and(os::is_kill);
        was_killed && !self.kind.solver_can_kill || self.heartbeat.stage == Stage::Loading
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
        let mut failure = Self::describe(symptom, exit, limits);
        match &mut failure {
            // What such a program was refused is found out by tracing it.
            _ if exit.kind.is_program && exit.heartbeat.stage == Stage::Loading => {}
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

    fn describe(symptom: Symptom, exit: &Exit, limits: Limits) -> Self {
        // A compiler makes no calls, so it has no stage worth naming.
        let stage = if exit.kind.is_compiler { String::new() } else { format!(" {}", exit.heartbeat.stage) };
        let in_stage = |fault, what: &str| Self::Fault(fault, format!("{what}{stage}"));
        let panicked = |place_and_text| Self::Fault(Fault::Panic, format!("panicked at {place_and_text}"));
        match symptom {
            Symptom::OverLimit(Overrun::Memory { scratch_bytes, has_jvm }) => {
                in_stage(Fault::Memory, &used_too_much_memory(limits.memory, scratch_bytes, has_jvm))
            }
            Symptom::OverLimit(Overrun::Time { limit, awaits_input, why_no_answer, .. }) => {
                let cause = cause_of_timeout(awaits_input, why_no_answer);
                Self::Fault(Fault::Timeout, format!("{}{stage}{cause}", took_too_long(limit)))
            }
            Symptom::GameTooLong => Self::GameTooLong(GameTooLong::InAll),
            Symptom::Corrupt => in_stage(Fault::Crash, OVERWROTE),
            Symptom::Disconnected { panic, error: Some(error) } => match error {
                CallError::NativePanic => panic.map_or(in_stage(Fault::Panic, "panicked"), |(text, _)| panicked(text)),
                CallError::PortablePanic(text) => panicked(text),
                CallError::Stopped(fault, what) => in_stage(fault, &what),
                CallError::Refused(reason) if exit.heartbeat.stage == Stage::Loading => Self::Unloadable(reason),
                CallError::Refused(reason) => Self::Refused(reason),
                CallError::Timeout(limit) => in_stage(Fault::Timeout, &took_too_long(limit)),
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
                    _ if exit.status.is_some_and(os::is_kill) => Self::Killed(end + &stage),
                    _ => in_stage(Fault::Crash, &end),
                }
            }
        }
    }

    /// The error for a worker that failed before it had loaded. `subject` is what the sentence is about, like "it".
    pub fn into_load_error(self, subject: &str) -> RunError {
        match self {
            Self::Unloadable(reason) => RunError::Unloadable(reason),
            Self::Fault(_, what) => RunError::Unloadable(format!("{subject} {what}")),
            Self::Killed(what) => RunError::KilledWhileLoading(format!("{subject} {what}")),
            // A worker that has had no order sends these only if a plugin has written to its pipe.
            Self::Refused(_) | Self::GameTooLong(_) => {
                RunError::Unloadable(format!("{subject} {OVERWROTE} while loading"))
            }
        }
    }

    /// Whether a call that the sandbox refused could have ended in this way.
    pub(super) fn may_be_a_denial(&self) -> bool {
        match self {
            Self::Unloadable(_) => true,
            Self::Fault(fault, _) => !Outcome::Fault(*fault).is_over_limit(),
            Self::Refused(_) | Self::GameTooLong(_) | Self::Killed(_) => false,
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

fn used_too_much_memory(limit: u64, scratch_bytes: u64, has_jvm: bool) -> String {
    let detail = match has_jvm {
        _ if scratch_bytes > limit / 10 => " (its files in $TMPDIR count)",
        true => " (give `java` a smaller heap with -Xmx)",
        false => "",
    };
    format!("used more than {} MiB of memory{detail}", limit >> 20)
}

fn took_too_long(limit: TimeLimit) -> String {
    match limit {
        TimeLimit::Call(limit) => format!("took longer than {limit:?}"),
        TimeLimit::Game(limit) => format!("ran out of its {limit:?} for the game"),
    }
}

/// The clause that says why a program ran out of time, if that is known.
fn cause_of_timeout(awaits_input: bool, why_no_answer: Option<String>) -> String {
    match (awaits_input, why_no_answer) {
        (true, Some(why)) => format!(": it waits for input, but no answer has arrived, and {why}"),
        // Node.js waits for input in a way that cannot be told from other waiting, so the line is quoted anyway.
        (false, Some(why)) => format!(": {why}"),
        (true, None) => {
            ": it waits for input, but its last answer has not arrived; write each as JSON on a line of its \
                         own, and flush stdout"
                .into()
        }
        (false, None) => String::new(),
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::process::ExitStatusExt;

    use super::*;

    #[test]
    fn a_compiler_that_is_killed_is_an_error_that_may_be_the_machines() {
        let exit = Exit {
            status: Some(ExitStatus::from_raw(libc::SIGKILL)),
            abort_cause: None,
            heartbeat: Heartbeat { stage: Stage::Loading, open: 0, count: 0 },
            kind: WorkerKind { is_program: false, is_compiler: true, solver_can_kill: false },
        };
        let failure = Failure::diagnose(Symptom::Disconnected { panic: None, error: None }, &exit, Limits::default());
        let error = failure.into_load_error("its compiler");
        assert!(matches!(error, RunError::KilledWhileLoading(_)));
        assert_eq!(error.to_string(), "its compiler was killed by SIGKILL");
    }
}

//! Carries what a solver prints to the host.

use std::io::Read;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::denial::mentions_denial;
use crate::host::Host;
use crate::protocol::for_each_line;
use crate::solver::Source;

/// How Python, Java, .NET, Go, Rust and C++ begin to report an exception that nothing has caught.
#[rustfmt::skip]
const TRACEBACK_OPENINGS: [&str; 6] = [
    "Traceback (most recent call last)", "Exception in thread ", "Unhandled exception", "panic: ", "thread '",
    "terminate called ",
];

/// A program that lives or prints for longer than this after a traceback has survived it.
const LONGEST_HOLD: Duration = Duration::from_secs(2);
const MOST_HELD_LINES: usize = 2000;

/// The reasons for an abort that a worker's output can show. The exit status alone does not tell them from any other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum AbortCause {
    StackOverflow,
    AllocationFailed,
    RefusedCall,
}

/// One worker's output. A program's traceback is held back for a moment, so that the one which ends process after
/// process is printed once.
pub(super) struct Relay {
    host: Arc<dyn Host>,
    source: Source,
    /// When a traceback began, and the lines since.
    held: Mutex<Option<(Instant, Vec<String>)>>,
}

impl Relay {
    pub fn new(host: Arc<dyn Host>, source: Source) -> Self {
        Self { host, source, held: Mutex::default() }
    }

    /// Passes on `output` until it ends, and returns the last reason for an abort that it held.
    pub fn pass_on(&self, output: impl Read) -> Option<AbortCause> {
        let mut cause = None;
        for_each_line(output, |line| {
            let line = String::from_utf8_lossy(line);
            cause = abort_cause(&line).or(cause);
            match &mut *self.held() {
                Some((_, lines)) => lines.push(line.into()),
                held if self.source.is_program() && opens_traceback(&line) => {
                    *held = Some((Instant::now(), vec![line.into()]));
                }
                None => return self.host.solver_printed(&line),
            }
            self.release_if_survived();
        });
        if let (Some((_, lines)), Source::Program(program)) = (self.held().take(), &self.source) {
            // The indented lines are the stack. The message may differ from game to game.
            let stack = lines.iter().filter(|line| line.starts_with([' ', '\t'])).map(String::as_str).collect();
            if program.is_new_traceback(stack) {
                lines.iter().for_each(|line| self.host.solver_printed(line));
            }
        }
        cause
    }

    pub fn release_if_survived(&self) {
        let mut held = self.held();
        let survived = held.take_if(|(since, lines)| since.elapsed() > LONGEST_HOLD || lines.len() > MOST_HELD_LINES);
        survived.iter().flat_map(|(_, lines)| lines).for_each(|line| self.host.solver_printed(line));
    }

    fn held(&self) -> MutexGuard<'_, Option<(Instant, Vec<String>)>> {
        self.held.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn opens_traceback(line: &str) -> bool {
    // Node.js begins with the place of the `throw`, like `/bot/main.js:7`.
    let is_place = |(file, number): (&str, &str)| file.ends_with("js") && number.parse::<u32>().is_ok();
    TRACEBACK_OPENINGS.iter().any(|opening| line.starts_with(opening))
        || line.trim_end().rsplit_once(':').is_some_and(is_place)
}

fn abort_cause(line: &str) -> Option<AbortCause> {
    if line.ends_with("has overflowed its stack\n") {
        Some(AbortCause::StackOverflow)
    } else if line.ends_with(" bytes failed\n") && line.contains("memory allocation of") {
        Some(AbortCause::AllocationFailed)
    } else {
        mentions_denial(line).then_some(AbortCause::RefusedCall)
    }
}

//! Carries what a solver prints to the host.

use std::io::Read;

use super::denial::mentions_denial;
use crate::host::Host;
use crate::lines::for_each_line;

/// The reasons for an abort that a worker's output can show. The exit status alone does not tell them from any other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum AbortCause {
    StackOverflow,
    AllocationFailed,
    RefusedCall,
}

/// Passes on a worker's output until it ends, and returns the last reason for an abort that it held.
pub(super) fn relay(output: impl Read, host: &dyn Host) -> Option<AbortCause> {
    let mut cause = None;
    for_each_line(output, |line| {
        let text = String::from_utf8_lossy(line);
        if text.ends_with("has overflowed its stack\n") {
            cause = Some(AbortCause::StackOverflow);
        } else if text.ends_with(" bytes failed\n") && text.contains("memory allocation of") {
            cause = Some(AbortCause::AllocationFailed);
        } else if mentions_denial(&text) {
            cause = Some(AbortCause::RefusedCall);
        }
        host.solver_printed(&text);
    });
    cause
}

//! What a solver's side of the boundary does in the same way, whether it is built as a native or a portable plugin.

use std::panic::PanicHookInfo;

use crate::{Mark, Solver};

pub(crate) const GAVE_UP: u32 = 4;

// The kinds of mark.
pub(crate) const ROUTE: u32 = 0;
pub(crate) const CYCLE: u32 = 1;
pub(crate) const RING: u32 = 2;
pub(crate) const NUMBER: u32 = 3;
pub(crate) const NOTE: u32 = 4;

/// What only the solver's own crate knows at compile time.
#[doc(hidden)]
pub struct Crate {
    pub version: &'static str,
    pub description: &'static str,
    pub debug_build: bool,
}

impl Crate {
    pub(crate) fn version_of<S: Solver>(&self) -> &'static str {
        if S::VERSION.is_empty() { self.version } else { S::VERSION }
    }

    pub(crate) fn description_of<S: Solver>(&self) -> &'static str {
        if S::DESCRIPTION.is_empty() { self.description } else { S::DESCRIPTION }
    }
}

/// A mark's kind, number and text.
pub(crate) fn mark_fields(mark: &Mark) -> (u32, i64, &str) {
    match mark {
        Mark::Route => (ROUTE, 0, ""),
        Mark::Cycle => (CYCLE, 0, ""),
        Mark::Ring(steps) => (RING, i64::from(*steps), ""),
        Mark::Number(number) => (NUMBER, *number, ""),
        Mark::Note(text) => (NOTE, 0, text),
    }
}

/// The place of a panic, and then its message.
pub(crate) fn panic_text(info: &PanicHookInfo) -> String {
    let payload = info.payload();
    let message = payload.downcast_ref::<&str>().copied().or(payload.downcast_ref::<String>().map(String::as_str));
    let place = info.location().map_or(String::new(), |place| format!("{place}: "));
    format!("{place}{}", message.unwrap_or("a value that is not text"))
}

//! What games show: the statistics and verdicts of a batch, and the post-mortem of one game.
//!
//! This crate does no I/O. It is an internal part of `snake-arena`, and its interface may change in any release.

#![allow(missing_docs)]

mod postmortem;
#[cfg(any(test, feature = "samples"))]
pub mod samples;
mod stats;

pub use self::postmortem::{Escape, LossGroup, LossKind, Losses, MarkLog, Timeline, Trace, TurnMarks};
pub use self::stats::{
    Comparison, Distribution, Gate, GateVerdict, Interval, Metric, Place, PositionTotals, Tally, Totals, Verdict,
};

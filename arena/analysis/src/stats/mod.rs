//! Totals and comparisons, from the games' summaries alone.

mod gate;
mod interval;
mod leaderboard;
mod tally;
#[cfg(test)]
mod tests;
mod totals;

pub use self::gate::{Gate, GateVerdict};
pub use self::interval::Interval;
pub use self::leaderboard::Place;
pub use self::tally::{Comparison, Metric, Tally, Verdict};
pub use self::totals::{Distribution, PositionTotals, Totals};

//! Totals and comparisons, from the games' summaries alone. `docs/verdicts.md` explains the methods.

mod betting;
mod comparison;
mod differences;
mod distribution;
mod gate;
mod interval;
mod leaderboard;
mod paired;
mod tally;
#[cfg(test)]
mod tests;
mod totals;

pub use self::comparison::{Comparison, Metric, Verdict};
pub use self::distribution::Distribution;
pub use self::gate::{Gate, GateVerdict};
pub use self::interval::Interval;
pub use self::leaderboard::Place;
pub use self::tally::Tally;
pub use self::totals::{PositionTotals, Totals};

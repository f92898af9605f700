//! The rule that withdraws a broken solver from a batch.

use crate::outcome::Outcome;

/// Counts a solver's faults in a row. Its games must be added in game order.
#[derive(Clone, Copy, Debug, Default)]
pub struct FaultStreak(u32);

impl FaultStreak {
    /// A solver that faults this many games in a row gets no more.
    pub const LIMIT: u32 = 10;

    /// Counts the next game. Once the solver is withdrawn, later games change nothing.
    #[inline]
    pub fn add(&mut self, outcome: Outcome) {
        if !self.is_withdrawn() {
            self.0 = if outcome.is_fault() { self.0 + 1 } else { 0 };
        }
    }

    #[inline]
    pub fn is_withdrawn(self) -> bool {
        self.0 == Self::LIMIT
    }
}

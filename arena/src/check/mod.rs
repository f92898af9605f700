//! What `snake-arena check` finds out about a solver. `commands/check.rs` prints it.
//!
//! 1. A [`Request`] gives the rules for boards of several shapes.
//! 2. [`attempt_boards`] plays a [`Trial`](trials::Trial) on each: some games, the same games again, a few on their own, and one watched.
//! 3. [`judge`] reads the trials, and gives a [`Finding`] for each property that a sound solver has.

mod findings;
mod trials;

pub(crate) use self::findings::{Finding, Judgement, judge};
pub(crate) use self::trials::{Attempt, Request, attempt_boards, shortfall};

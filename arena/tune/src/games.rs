//! How the search has games played.

use std::ops::Range;

use crate::space::Setting;

/// Plays the solver that is being tuned. Games are known by number, and the same number is the same game for all.
pub trait Games {
    type Error;

    /// Plays each setting on `games`. A setting stops at its first fault, and a refusal counts as one.
    fn play(&mut self, settings: &[Setting], games: Range<u64>) -> Result<Vec<Played>, Self::Error>;

    /// Plays `best` and then the solver as it was given on `games`. Both go on after a fault.
    fn play_against_given(&mut self, best: &Setting, games: Range<u64>) -> Result<[Played; 2], Self::Error>;

    /// Whether the user has asked to stop. The last games that were asked for may then be missing.
    fn is_interrupted(&self) -> bool {
        false
    }

    /// Is told the best setting so far, after each round.
    fn show_leader(&mut self, _leader: &Setting) {}
}

/// One setting's games, in order from the first that was asked for.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Played {
    pub merits: Vec<f64>,
    pub has_faulted: bool,
}

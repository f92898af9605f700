//! The best setting against the solver as it was given, on games that the search never saw.

use arena_analysis::{Interval, Verdict};

use crate::games::Played;
use crate::trial::mean;

/// `a` is the best setting, and `b` is the solver as given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Confirmation {
    /// The games that both played. There are none if the best setting is the given one.
    pub games: u64,
    /// The mean merit of `a - b`.
    pub difference: f64,
    pub interval: Option<Interval>,
    pub verdict: Verdict,
    pub best_faulted: bool,
    pub given_faulted: bool,
}

impl Confirmation {
    /// A setting cannot differ from itself.
    pub(crate) const OF_GIVEN_SETTING: Self = Self {
        games: 0,
        difference: 0.0,
        interval: Some(Interval { low: 0.0, high: 0.0 }),
        verdict: Verdict::Undecided,
        best_faulted: false,
        given_faulted: false,
    };

    /// Both must have played at least one game.
    pub(crate) fn new([best, given]: &[Played; 2]) -> Self {
        let differences = || best.merits.iter().zip(&given.merits).map(|(a, b)| a - b);
        let interval = Interval::of_mean(differences());
        let verdict = match interval {
            _ if best.has_faulted && !given.has_faulted => Verdict::B,
            Some(Interval { low, .. }) if low > 0.0 => Verdict::A,
            Some(Interval { high, .. }) if high < 0.0 => Verdict::B,
            _ => Verdict::Undecided,
        };
        Self {
            games: differences().len() as u64,
            difference: mean(differences()),
            interval,
            verdict,
            best_faulted: best.has_faulted,
            given_faulted: given.has_faulted,
        }
    }
}

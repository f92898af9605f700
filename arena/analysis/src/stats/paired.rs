//! Intervals for merit, and for differences in it, on a number of games that was fixed beforehand.

use super::differences::Differences;
use super::interval::{Interval, Method};

/// Values are summed as whole numbers, in this many steps to a point of merit.
const STEPS: f64 = 1e6;

impl Interval {
    /// The 95% interval for the mean of merits, or of paired differences in merit. `None` for fewer than two games.
    pub fn of_mean(values: impl Iterator<Item = f64>) -> Option<Self> {
        Self::of_mean_by(values, Method::new(1, false))
    }

    /// The same, at the risk of `method`.
    pub(super) fn of_mean_by(values: impl Iterator<Item = f64>, method: Method) -> Option<Self> {
        let mut sums = Differences::default();
        values.for_each(|value| sums.add((value * STEPS).round() as i64));
        let Self { low, high } = method.interval(sums.sample()?)?;
        Some(Self { low: low / STEPS, high: high / STEPS })
    }
}

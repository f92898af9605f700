//! Comparing two solvers by merit, on a number of games that was fixed beforehand.

use super::differences::Differences;
use super::interval::{Interval, Method};

/// Differences are summed as whole numbers, in this many steps to a point of merit.
const STEPS: f64 = 1e6;

impl Interval {
    /// The 95% interval for the mean of paired differences in merit. `None` for fewer than two games.
    pub fn of_merit_differences(differences: impl Iterator<Item = f64>) -> Option<Self> {
        Self::of_merits(differences, Method::new(1, false))
    }

    /// The same, at the risk of `method`.
    pub(super) fn of_merits(differences: impl Iterator<Item = f64>, method: Method) -> Option<Self> {
        let mut sums = Differences::default();
        differences.for_each(|difference| sums.add((difference * STEPS).round() as i64));
        let Self { low, high } = method.interval(sums.sample()?)?;
        Some(Self { low: low / STEPS, high: high / STEPS })
    }
}

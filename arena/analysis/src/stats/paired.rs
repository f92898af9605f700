//! Intervals for merit, and for differences in it, on a number of games that was fixed beforehand.

use super::differences::Differences;
use super::interval::{Interval, Method, Sample};

/// Values are summed as whole numbers, in this many steps to a point of merit.
const STEPS: f64 = 1e6;

impl Interval {
    /// The 95% interval for the mean of merits, or of paired differences in merit. `None` for fewer than two games.
    pub fn of_mean(values: impl Iterator<Item = f64>) -> Option<Self> {
        Self::of_mean_by(values, Method::new(1, false), 0.0)
    }

    /// The same, at the risk of `method`. However alike the values are, it allows for one that is `floor` away.
    pub(super) fn of_mean_by(values: impl Iterator<Item = f64>, method: Method, floor: f64) -> Option<Self> {
        let Self { low, high } = method.interval(sample(values, floor)?)?;
        Some(Self { low: low / STEPS, high: high / STEPS })
    }
}

/// About how many games in all would show that the mean of such differences is not zero.
pub(super) fn games_to_settle(differences: impl Iterator<Item = f64>, method: Method, floor: f64) -> Option<u64> {
    method.games_to_settle(sample(differences, floor)?)
}

fn sample(values: impl Iterator<Item = f64>, floor: f64) -> Option<Sample> {
    let mut sums = Differences::default();
    values.for_each(|value| sums.add((value * STEPS).round() as i64));
    sums.sample().map(|sample| Sample { reach: sample.reach.max(floor * STEPS), ..sample })
}

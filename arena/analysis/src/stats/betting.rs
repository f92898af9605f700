//! A test that the mean of some values is above zero, which stays valid however often it is looked at.
//!
//! Imagine gamblers who each stake a fixed share of their wealth on the next value. If the mean is zero or less, the
//! chance that their wealth ever grows 25-fold is at most 1 in 25, by Ville's inequality. This assumes nothing about
//! the values but that they are independent and have a lower bound, so it allows for a disaster that has not yet happened.

use super::interval::{FORECAST_MARGIN, round_numbers};

/// The chance of being convinced wrongly. It is below the 5% that the gate promises, because the bound on the values is
/// itself an estimate.
const RISK: f64 = 0.04;

const GAMBLERS: usize = 12;

/// The share of its wealth that the boldest gambler would lose on the worst possible value. Each other stakes half as
/// much as the one before, which suits values that are more spread out.
const BOLDEST_STAKE: f64 = 0.99;

/// The boldest gambler is the quickest where values are alike, so it starts with this share of the wealth.
const BOLDEST_SHARE: f64 = 2.0 / 3.0;

#[derive(Clone, Debug)]
pub(super) struct Evidence {
    wealth: [f64; GAMBLERS],
    count: f64,
    sum: f64,
    squares: f64,
}

fn first_wealth(gambler: usize) -> f64 {
    if gambler == 0 { BOLDEST_SHARE } else { (1.0 - BOLDEST_SHARE) / (GAMBLERS - 1) as f64 }
}

/// The share of its wealth that a gambler wins for each unit of a value that is never below `-bound`.
fn rate(gambler: usize, bound: f64) -> f64 {
    BOLDEST_STAKE / bound / f64::from(1 << gambler)
}

impl Evidence {
    pub fn new() -> Self {
        Self { wealth: std::array::from_fn(first_wealth), count: 0.0, sum: 0.0, squares: 0.0 }
    }

    /// Takes a value, which could not have been below `-bound`.
    pub fn add(&mut self, value: f64, bound: f64) {
        for (gambler, wealth) in self.wealth.iter_mut().enumerate() {
            *wealth *= 1.0 + rate(gambler, bound) * value;
        }
        self.count += 1.0;
        self.sum += value;
        self.squares += value * value;
    }

    pub fn is_convincing(&self) -> bool {
        self.wealth.iter().sum::<f64>() >= 1.0 / RISK
    }

    /// About how many values in all, of this `mean` and the spread so far, would convince four times in five.
    pub fn values_needed(&self, mean: f64, bound: f64) -> Option<u64> {
        let variance = (self.squares / self.count - (self.sum / self.count).powi(2)).max(0.0);
        let mean_square = variance + mean * mean;
        let deviation = variance.sqrt();
        let convinces = |gambler: usize, count: f64| {
            let rate = rate(gambler, bound);
            let growth = rate * mean - rate * rate * mean_square / 2.0;
            let bad_luck = FORECAST_MARGIN * rate * deviation * count.sqrt();
            count * growth - bad_luck >= (1.0 / RISK / first_wealth(gambler)).ln()
        };
        let mut more = round_numbers().filter(|&count| count as f64 > self.count);
        more.find(|&count| (0..GAMBLERS).any(|gambler| convinces(gambler, count as f64)))
    }
}

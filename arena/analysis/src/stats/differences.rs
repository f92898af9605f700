//! Running sums of one pair's differences, in integers so that the same games always give the same figures.

use super::interval::Sample;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Differences {
    pub count: u64,
    pub positive: u64,
    pub negative: u64,
    sum: i128,
    squares: i128,
    least: i64,
    greatest: i64,
}

impl Differences {
    pub fn add(&mut self, difference: i64) {
        if self.count == 0 {
            (self.least, self.greatest) = (difference, difference);
        }
        self.count += 1;
        self.positive += u64::from(difference > 0);
        self.negative += u64::from(difference < 0);
        self.sum += i128::from(difference);
        self.squares += i128::from(difference).pow(2);
        self.least = self.least.min(difference);
        self.greatest = self.greatest.max(difference);
    }

    pub fn mean(&self) -> Option<f64> {
        (self.count > 0).then(|| self.sum as f64 / self.count as f64)
    }

    /// None for fewer than two games, which say nothing of the spread.
    pub fn sample(&self) -> Option<Sample> {
        let mean = self.mean().filter(|_| self.count > 1)?;
        let games = self.count as f64;
        // Squares are taken about a whole number beside the mean, exactly, so that a large mean costs no precision.
        let centre = i128::from(mean as i64);
        let rest = self.sum - centre * i128::from(self.count);
        let squares = (self.squares - centre * (self.sum + rest)) as f64 - (rest as f64).powi(2) / games;
        Some(Sample {
            games,
            untied: (self.positive + self.negative) as f64,
            mean,
            deviation: (squares.max(0.0) / (games - 1.0)).sqrt(),
            reach: (self.greatest as f64 - mean).max(mean - self.least as f64).max(1.0),
        })
    }
}

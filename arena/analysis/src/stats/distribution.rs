//! How often each whole number came up.

use std::collections::BTreeMap;

/// Its size grows with the different values, and not with their count. A figure is None where the values are too few.
#[derive(Clone, Debug, Default)]
pub struct Distribution {
    counts: BTreeMap<u64, u64>,
    count: u64,
    sum: u128,
}

impl Distribution {
    pub(crate) fn add(&mut self, value: u64) {
        *self.counts.entry(value).or_default() += 1;
        self.count += 1;
        self.sum += u128::from(value);
    }

    pub fn mean(&self) -> Option<f64> {
        (self.count > 0).then(|| self.sum as f64 / self.count as f64)
    }

    /// Of an even count, it lies halfway between the two middle values.
    pub fn median(&self) -> Option<f64> {
        let upper = self.nth(self.count / 2)?;
        Some(f64::midpoint(self.nth((self.count - 1) / 2)? as f64, upper as f64))
    }

    /// The standard deviation of a sample, which divides by one less than the count.
    pub fn deviation(&self) -> Option<f64> {
        let mean = self.mean().filter(|_| self.count > 1)?;
        let squares: f64 =
            self.counts.iter().map(|(&value, &count)| count as f64 * (value as f64 - mean).powi(2)).sum();
        Some((squares / (self.count - 1) as f64).sqrt())
    }

    /// The value at this place in rising order, from 0.
    fn nth(&self, place: u64) -> Option<u64> {
        let mut passed = 0;
        self.counts.iter().find_map(|(&value, &count)| {
            passed += count;
            (passed > place).then_some(value)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn figures(values: &[u64]) -> [Option<f64>; 3] {
        let mut distribution = Distribution::default();
        values.iter().for_each(|&value| distribution.add(value));
        [distribution.mean(), distribution.median(), distribution.deviation()]
    }

    #[test]
    fn each_figure_needs_enough_values() {
        assert_eq!(figures(&[]), [None; 3]);
        assert_eq!(figures(&[7]), [Some(7.0), Some(7.0), None]);
        assert_eq!(figures(&[9, 1, 5]), [5.0, 5.0, 4.0].map(Some));
        assert_eq!(figures(&[2, 10, 2, 2]), [4.0, 2.0, 4.0].map(Some));
        assert_eq!(figures(&[1, 8, 2, 9])[1], Some(5.0));
    }
}

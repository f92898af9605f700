//! The scale on which merit is modelled.

/// Leaves the better merits in proportion, and squeezes the worse ones logarithmically. Otherwise a setting that collapses
/// would hide the small differences between good ones. The best merit becomes 1, and the median 0.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Warp {
    median: f64,
    unit: f64,
    lowest: f64,
}

impl Warp {
    /// There must be at least one merit. `noise` is a typical standard error, and the unit is never less.
    pub fn new(mut merits: Vec<f64>, noise: f64) -> Self {
        merits.sort_by(f64::total_cmp);
        let last = merits.len() - 1;
        let median = merits[last / 2];
        Self { median, unit: (merits[last] - median).max(noise).max(1e-6), lowest: merits[0] }
    }

    pub fn apply(self, merit: f64) -> f64 {
        let linear = (merit - self.median) / self.unit;
        if linear >= 0.0 { linear } else { -(-linear).ln_1p() }
    }

    /// The derivative of [`Self::apply`].
    pub fn slope(self, merit: f64) -> f64 {
        1.0 / (self.unit + (self.median - merit).max(0.0))
    }

    /// The inverse of [`Self::apply`], but no lower than any merit that was seen.
    pub fn merit(self, warped: f64) -> f64 {
        let linear = if warped >= 0.0 { warped } else { -(-warped).exp_m1() };
        (self.median + self.unit * linear).max(self.lowest)
    }
}

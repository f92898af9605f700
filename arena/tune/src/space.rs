//! Settings, and ways to draw them.

use solver_api::Rng;

use crate::range::Range;

/// A value for each range, in the order of the ranges. [`Range::text`] spells each.
#[derive(Clone, Debug, PartialEq)]
pub struct Setting(pub Vec<f64>);

/// All the settings that some ranges allow.
#[derive(Clone, Copy)]
pub(crate) struct Space<'a> {
    pub ranges: &'a [Range],
}

impl Space<'_> {
    pub fn positions(self, setting: &Setting) -> Vec<f64> {
        self.ranges.iter().zip(&setting.0).map(|(range, &value)| range.position_of(value)).collect()
    }

    /// `count` random settings that cover each range evenly: a Latin hypercube. Some may be equal.
    pub fn spread(self, count: usize, rng: &mut Rng) -> Vec<Setting> {
        let mut settings = vec![Setting(Vec::new()); count];
        for range in self.ranges {
            rng.shuffle(&mut settings);
            for (slice, setting) in settings.iter_mut().enumerate() {
                setting.0.push(range.value_at((slice as f64 + uniform(rng)) / count as f64));
            }
        }
        rng.shuffle(&mut settings);
        settings
    }

    /// `setting` with some of its values changed, by anything from a hundredth of their ranges to a half.
    pub fn near(self, setting: &Setting, rng: &mut Rng) -> Setting {
        let reach = 0.01 * 50f64.powf(uniform(rng).sqrt());
        let options = self.ranges.len();
        let mut moved = setting.clone();
        for _ in 0..=rng.below(options + 1) {
            let option = rng.below(options);
            let range = &self.ranges[option];
            let stepped = range.value_at(range.position_of(setting.0[option]) + reach * (2.0 * uniform(rng) - 1.0));
            moved.0[option] = range.choices().map_or(stepped, |choices| rng.below(choices) as f64);
        }
        moved
    }
}

fn uniform(rng: &mut Rng) -> f64 {
    rng.next_u64() as f64 / u64::MAX as f64
}

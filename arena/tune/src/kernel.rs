//! How alike the merits of two settings are expected to be.

use crate::range::Range;

/// The covariance function of the model. Its parameters are all positive, and are fitted to the trials.
#[derive(Clone, Debug)]
pub(crate) struct Kernel {
    /// The variance of merit that changes smoothly with the options.
    smooth: Parameter,
    /// The variance of merit that a setting does not share even with its neighbours.
    rough: Parameter,
    options: Vec<OptionKernel>,
}

#[derive(Clone, Debug)]
struct OptionKernel {
    /// The odds of the share of variance that the option can change. With small odds, options act independently.
    odds: Parameter,
    /// The distance over which merit changes, as a share of the range. Choices have no distances.
    length: Option<Parameter>,
}

/// A value with a log-normal prior.
#[derive(Clone, Copy, Debug)]
struct Parameter {
    value: f64,
    median: f64,
    deviation: f64,
}

impl Parameter {
    fn new(median: f64, deviation: f64) -> Self {
        Self { value: median, median, deviation }
    }
}

impl Kernel {
    pub fn new(ranges: &[Range]) -> Self {
        let option = |range: &Range| OptionKernel {
            odds: Parameter::new(6.0 / ranges.len() as f64, 1.5),
            length: range.choices().is_none().then(|| Parameter::new(0.5, 0.7)),
        };
        let options = ranges.iter().map(option).collect();
        Self { smooth: Parameter::new(2.0, 2.0), rough: Parameter::new(0.003, 2.5), options }
    }

    /// The covariance of the merits at two lists of positions.
    pub fn covariance(&self, a: &[f64], b: &[f64]) -> f64 {
        // Each option gives a factor of (1 + odds × nearness) / (1 + odds). The nearness of numbers is Cauchy's
        // 1 / (1 + distance²), and that of choices is 1 or 0. One division serves all options, since this is the inner loop.
        let mut numerator = self.smooth.value;
        let mut denominator = 1.0;
        for (option, (a, b)) in self.options.iter().zip(a.iter().zip(b)) {
            let (near, all) = match option.length {
                Some(length) => (length.value.powi(2), length.value.powi(2) + (a - b).powi(2)),
                None => (f64::from(a == b), 1.0),
            };
            numerator *= all + option.odds.value * near;
            denominator *= all * (1.0 + option.odds.value);
        }
        numerator / denominator + if a == b { self.rough.value } else { 0.0 }
    }

    /// Moves each parameter in turn towards the most probable kernel. One pass is enough, since each round adds another.
    pub fn fit(&mut self, log_likelihood: impl Fn(&Self) -> f64) {
        let log_posterior = |kernel: &mut Self| kernel.log_prior() + log_likelihood(kernel);
        let mut highest = log_posterior(self);
        for index in 0..self.parameters().count() {
            for direction in [0.5, -0.5] {
                let before = highest;
                loop {
                    let mut moved = self.clone();
                    let parameter = moved.parameters().nth(index).expect("the index was counted");
                    parameter.value *= (direction * parameter.deviation).exp();
                    match log_posterior(&mut moved) {
                        height if height > highest => (*self, highest) = (moved, height),
                        _ => break,
                    }
                }
                if highest > before {
                    break;
                }
            }
        }
    }

    fn log_prior(&mut self) -> f64 {
        self.parameters().map(|p| -0.5 * ((p.value / p.median).ln() / p.deviation).powi(2)).sum()
    }

    fn parameters(&mut self) -> impl Iterator<Item = &mut Parameter> {
        let of_options = self.options.iter_mut().flat_map(|option| option.length.iter_mut().chain([&mut option.odds]));
        [&mut self.smooth, &mut self.rough].into_iter().chain(of_options)
    }
}

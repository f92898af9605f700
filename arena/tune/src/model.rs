//! A Gaussian process that predicts the merit of any setting from the trials so far.
//!
//! Its [`Kernel`] says how alike the merits of two settings are expected to be. Its [`Warp`] is the scale on which it
//! models merit.

use nalgebra::{Cholesky, DMatrix, DVector, Dyn};

use crate::games::{Trial, mean};
use crate::space::{Range, Setting, Space};

/// The prior variance of the level that all settings share.
const LEVEL_VARIANCE: f64 = 4.0;
/// The least variance of a trial. It keeps the covariance matrix positive definite when games hold no luck.
const LEAST_VARIANCE: f64 = 1e-6;

/// Its predictions are on the scale of its [`Warp`].
pub(crate) struct Model<'a> {
    space: Space<'a>,
    kernel: Kernel,
    warp: Warp,
    observations: Vec<Observation>,
    factor: Cholesky<f64, Dyn>,
    weights: DVector<f64>,
}

/// A trial, on the scale of the warp.
struct Observation {
    positions: Vec<f64>,
    round: usize,
    height: f64,
    own_variance: f64,
    shared_deviation: f64,
}

impl Observation {
    fn new(trial: &Trial, space: Space, warp: Warp) -> Self {
        let (height, own_variance, shared_deviation) = match trial.estimate {
            Some(estimate) => {
                let slope = warp.slope(estimate.merit);
                (
                    warp.apply(estimate.merit),
                    estimate.own_variance * slope.powi(2),
                    estimate.shared_variance.sqrt() * slope,
                )
            }
            // A setting that lost counts as poor, but vaguely so, since its neighbours may be the best.
            None => (-1.0, 0.25, 0.0),
        };
        let positions = space.positions(&trial.setting);
        Self { positions, round: trial.round, height, own_variance: own_variance + LEAST_VARIANCE, shared_deviation }
    }
}

impl<'a> Model<'a> {
    /// Also improves `kernel`. There is no model until some trial has an estimate.
    pub fn fit(space: Space<'a>, trials: &[Trial], kernel: &mut Kernel) -> Option<Self> {
        let estimates = || trials.iter().filter_map(|trial| trial.estimate);
        let noise = estimates().next_back()?.own_variance.sqrt();
        let warp = Warp::new(estimates().map(|estimate| estimate.merit).collect(), noise);
        let observations: Vec<_> = trials.iter().map(|trial| Observation::new(trial, space, warp)).collect();
        let heights = DVector::from_iterator(trials.len(), observations.iter().map(|observation| observation.height));
        kernel.fit(|kernel| match factorise(kernel, &observations) {
            Some(factor) => -0.5 * (heights.dot(&factor.solve(&heights)) + factor.ln_determinant()),
            None => f64::NEG_INFINITY,
        });
        let factor = factorise(kernel, &observations)?;
        let weights = factor.solve(&heights);
        Some(Self { space, kernel: kernel.clone(), warp, observations, factor, weights })
    }

    pub fn predict(&self, setting: &Setting) -> f64 {
        self.covariances_with_trials(&self.space.positions(setting)).dot(&self.weights)
    }

    /// The prediction in points of merit.
    pub fn merit(&self, setting: &Setting) -> f64 {
        self.warp.merit(self.predict(setting))
    }

    /// The covariances of the errors of the predictions for `settings`.
    pub fn uncertainty(&self, settings: &[Setting]) -> DMatrix<f64> {
        let positions: Vec<_> = settings.iter().map(|setting| self.space.positions(setting)).collect();
        let columns: Vec<_> = positions.iter().map(|positions| self.covariances_with_trials(positions)).collect();
        let explained = self.factor.l_dirty().solve_lower_triangular_unchecked(&DMatrix::from_columns(&columns));
        let prior = |a: usize, b: usize| LEVEL_VARIANCE + self.kernel.covariance(&positions[a], &positions[b]);
        DMatrix::from_fn(settings.len(), settings.len(), prior) - explained.tr_mul(&explained)
    }

    /// The mean variance of a trial in the latest round.
    pub fn trial_variance(&self) -> f64 {
        let latest = self.observations.chunk_by(|a, b| a.round == b.round).next_back().unwrap_or_default();
        mean(latest.iter().map(|observation| observation.own_variance))
    }

    fn covariances_with_trials(&self, positions: &[f64]) -> DVector<f64> {
        let covariance = |other: &Observation| LEVEL_VARIANCE + self.kernel.covariance(positions, &other.positions);
        DVector::from_iterator(self.observations.len(), self.observations.iter().map(covariance))
    }
}

/// The Cholesky factor of the observations' covariance matrix. Only the lower triangle is filled, since only that is read.
fn factorise(kernel: &Kernel, observations: &[Observation]) -> Option<Cholesky<f64, Dyn>> {
    let covariance = |row: usize, column: usize| {
        if row < column {
            return 0.0;
        }
        let [a, b] = [&observations[row], &observations[column]];
        let shared_luck = if a.round == b.round { a.shared_deviation * b.shared_deviation } else { 0.0 };
        let own_luck = if row == column { a.own_variance } else { 0.0 };
        LEVEL_VARIANCE + kernel.covariance(&a.positions, &b.positions) + shared_luck + own_luck
    };
    DMatrix::from_fn(observations.len(), observations.len(), covariance).cholesky()
}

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

/// Leaves the better merits in proportion, and squeezes the worse ones logarithmically. Otherwise a setting that collapses
/// would hide the small differences between good ones. The best merit becomes 1, and the median 0.
#[derive(Clone, Copy, Debug)]
struct Warp {
    median: f64,
    unit: f64,
    lowest: f64,
}

impl Warp {
    /// There must be at least one merit. `noise` is a typical standard error, and the unit is never less.
    fn new(mut merits: Vec<f64>, noise: f64) -> Self {
        merits.sort_by(f64::total_cmp);
        let last = merits.len() - 1;
        let median = merits[last / 2];
        Self { median, unit: (merits[last] - median).max(noise).max(1e-6), lowest: merits[0] }
    }

    fn apply(self, merit: f64) -> f64 {
        let linear = (merit - self.median) / self.unit;
        if linear >= 0.0 { linear } else { -(-linear).ln_1p() }
    }

    /// The derivative of [`Self::apply`].
    fn slope(self, merit: f64) -> f64 {
        1.0 / (self.unit + (self.median - merit).max(0.0))
    }

    /// The inverse of [`Self::apply`], but no lower than any merit that was seen.
    fn merit(self, warped: f64) -> f64 {
        let linear = if warped >= 0.0 { warped } else { -(-warped).exp_m1() };
        (self.median + self.unit * linear).max(self.lowest)
    }
}

//! A Gaussian process that predicts the merit of any setting from the trials so far.

use nalgebra::{Cholesky, DMatrix, DVector, Dyn};

use crate::kernel::Kernel;
use crate::space::{Setting, Space};
use crate::trial::{Trial, mean};
use crate::warp::Warp;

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

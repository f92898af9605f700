//! Confidence intervals: for a mean difference, at a fixed size or under repeated looks, and for a proportion.

use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

/// The chance that any of a report's comparisons is wrong.
const RISK: f64 = 0.05;

/// The weight, in games, of the sequential test's prior on the effect size. Any value is valid; this one makes the
/// interval tightest at a few hundred games.
const PRIOR_GAMES: f64 = 30.0;

/// The normal distribution's 80% point: a forecast of games aims at a verdict four times in five.
const FORECAST_MARGIN: f64 = 0.8416;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    /// Wilson's 95% interval with continuity correction. `trials` is at least 1.
    pub(super) fn of_proportion(successes: u64, trials: u64) -> Self {
        let (n, z) = (trials as f64, normal_point(RISK));
        let lower_bound = |count: u64| {
            if count == 0 {
                return 0.0;
            }
            let count = count as f64 - 0.5;
            (count + z * z / 2.0 - z * (count * (n - count) / n + z * z / 4.0).sqrt()) / (n + z * z)
        };
        Self { low: lower_bound(successes), high: 1.0 - lower_bound(trials - successes) }
    }

    pub fn contains(self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }
}

/// What is known of two or more paired differences.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sample {
    pub games: f64,
    /// The games whose difference is not zero.
    pub untied: f64,
    pub mean: f64,
    /// The sample standard deviation.
    pub deviation: f64,
    /// How far the farthest difference lies from the mean; at least 1, the smallest step that there is.
    pub reach: f64,
}

impl Sample {
    fn standard_error(self) -> f64 {
        self.deviation / self.games.sqrt()
    }

    /// As it would be after `games` games of the same kind.
    fn grown_to(self, games: f64) -> Self {
        Self { games, untied: self.untied * games / self.games, ..self }
    }
}

/// How one pair's interval is made.
#[derive(Clone, Copy, Debug)]
pub(super) struct Method {
    /// This interval's share of [`RISK`].
    risk: f64,
    sequential: bool,
}

impl Method {
    pub fn new(pairs: usize, sequential: bool) -> Self {
        // Repeated looks can test a pair by moves and then, once a game is lost, by score: each needs its own share.
        let tests = pairs.max(1) * if sequential { 2 } else { 1 };
        Self { risk: RISK / tests as f64, sequential }
    }

    pub fn is_sequential(self) -> bool {
        self.sequential
    }

    /// None while the games are too few to bound the mean at all.
    pub fn interval(self, sample: Sample) -> Option<Interval> {
        let radius = self.radius(sample)?;
        let (low, high) = (sample.mean - radius, sample.mean + radius);
        Some(if sample.untied < self.telling_streak() {
            Interval { low: low.min(0.0), high: high.max(0.0) }
        } else {
            Interval { low, high }
        })
    }

    /// About how many games in all would give a verdict, if the sample's mean and spread are the true ones.
    pub fn games_to_settle(self, sample: Sample) -> Option<u64> {
        let settles = |games: u64| {
            let grown = sample.grown_to(games as f64);
            let unlucky = Sample { mean: grown.mean.abs() - FORECAST_MARGIN * grown.standard_error(), ..grown };
            self.interval(unlucky).is_some_and(|interval| interval.low > 0.0)
        };
        let round_numbers = (0..15).flat_map(|power| [10, 15, 20, 30, 40, 50, 70].map(|lead| lead * 10u64.pow(power)));
        round_numbers.filter(|&games| games as f64 > sample.games).find(|&games| settles(games))
    }

    fn radius(self, sample: Sample) -> Option<f64> {
        let point =
            if self.sequential { mixture_point(self.risk, sample.games)? } else { t_point(self.risk, sample.games) };
        // Where a few games make up the spread, it is poorly known: allow for a streak more of the farthest kind.
        let floor = self.telling_streak() * sample.reach / sample.games;
        Some((point * sample.standard_error()).max(floor))
    }

    /// The number of coin tosses that all fall the same way with a chance of `risk`.
    fn telling_streak(self) -> f64 {
        (2.0 / self.risk).log2()
    }
}

/// The value that a standard normal variable exceeds, in either direction, with a chance of `risk`.
fn normal_point(risk: f64) -> f64 {
    -Normal::standard().inverse_cdf(risk / 2.0)
}

/// The same for the t statistic of `games` games.
fn t_point(risk: f64, games: f64) -> f64 {
    let freedom = games - 1.0;
    match StudentsT::new(0.0, 1.0, freedom) {
        Ok(student) if freedom < 1000.0 => -student.inverse_cdf(risk / 2.0),
        // Inverting the distribution loses accuracy as the games grow, and Fisher's expansion gains it.
        _ => {
            let z = normal_point(risk);
            let first = (z.powi(3) + z) / 4.0;
            let second = (5.0 * z.powi(5) + 16.0 * z.powi(3) + 3.0 * z) / 96.0;
            z + first / freedom + second / freedom.powi(2)
        }
    }
}

/// A boundary that the t statistic crosses with a chance of `risk` at most, however often it is looked at.
///
/// The statistic's likelihood ratio, averaged over a normal prior on the effect size, is a martingale with mean 1. By
/// Ville's inequality it ever reaches `1 / risk` with a chance of `risk` at most; this is the t at which it does.
fn mixture_point(risk: f64, games: f64) -> Option<f64> {
    let weight = games + PRIOR_GAMES;
    let bound = -weight * ((risk * risk * PRIOR_GAMES / weight).ln() / games).exp_m1();
    (bound < games).then(|| (bound * (games - 1.0) / (games - bound)).sqrt())
}

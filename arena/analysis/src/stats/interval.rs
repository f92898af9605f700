//! Confidence intervals, for a proportion and for a mean.
//!
//! [`Differences`] sums a pair's games into a [`Sample`]. A [`Method`] turns that into an [`Interval`], for a number of
//! games that was fixed beforehand or for one that may stop early.

use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

/// The chance that any of a report's comparisons is wrong.
pub(super) const RISK: f64 = 0.05;

/// The weight, in games, of the sequential test's prior on the effect size. Any value is valid; this one makes the
/// interval tightest at a few hundred games.
const PRIOR_GAMES: f64 = 30.0;

/// The normal distribution's 80% point: a forecast of games aims at a verdict four times in five.
pub(super) const FORECAST_MARGIN: f64 = 0.8416;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    /// Wilson's 95% interval with continuity correction. `trials` is at least 1.
    pub(super) fn of_proportion(successes: u64, trials: u64) -> Self {
        let n = trials as f64;
        let z = normal_point(RISK);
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

    pub fn may_stop_early(self) -> bool {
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
        round_numbers().filter(|&games| games as f64 > sample.games).find(|&games| settles(games))
    }

    fn radius(self, sample: Sample) -> Option<f64> {
        let point =
            if self.sequential { mixture_point(self.risk, sample.games)? } else { t_point(self.risk, sample.games) };
        // The most that one game moves the mean. Half of it is a continuity correction: games are not normal, and
        // without it the t interval can overshoot its risk.
        let step = sample.reach / sample.games;
        let radius = point * sample.standard_error() + step / 2.0;
        // If a few games cause most of the spread, the interval is widened as if several more were as extreme.
        Some(radius.max(self.telling_streak() * step))
    }

    /// The number of coin tosses that all fall the same way with a chance of `risk`.
    pub fn telling_streak(self) -> f64 {
        (2.0 / self.risk).log2()
    }
}

/// The numbers of games that a forecast may name, in rising order.
pub(super) fn round_numbers() -> impl Iterator<Item = u64> {
    (0..15).flat_map(|power| [10, 15, 20, 30, 40, 50, 70].map(|lead| lead * 10u64.pow(power)))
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

/// Running sums of one pair's differences. They are integers, so that the same games always give the same figures.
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

/// The expected values are SciPy 1.17's, by the calls in the comments.
#[cfg(test)]
mod tests {
    use super::*;
    use crate::samples::{died, tally};

    #[track_caller]
    fn assert_close(actual: f64, expected: f64) {
        assert!((actual - expected).abs() < 1e-6, "{actual} is not {expected}");
    }

    #[test]
    fn t_points_match_scipy() {
        // t.isf(risk / 2, games - 1)
        for (risk, games, expected) in [
            (0.05, 2.0, 12.706_204_74),
            (0.05, 10.0, 2.262_157_16),
            (0.05, 1000.0, 1.962_341_46),
            (0.05, 1e9, 1.959_963_99),
            (0.05 / 45.0, 3.0, 29.974_994_21),
            (0.05 / 45.0, 30.0, 3.619_752_19),
            (0.05 / 45.0, 1000.0, 3.270_284_97),
            (0.05 / 4950.0, 1001.0, 4.437_720_24),
        ] {
            assert_close(t_point(risk, games), expected);
        }
    }

    #[test]
    fn sequential_points_match_scipy() {
        // The t at which quad(norm.pdf(e, 0, 30 ** -0.5) * nct.pdf(t, n - 1, e * n ** 0.5)) / t.pdf(t, n - 1) = 1 / risk
        for (risk, games, expected) in
            [(0.025, 50.0, 4.001_717_04), (0.025, 200.0, 3.333_258_01), (0.025 / 45.0, 100.0, 4.932_438_30)]
        {
            assert_close(mixture_point(risk, games).unwrap(), expected);
        }
    }

    #[test]
    fn win_rate_intervals_match_scipy() {
        // binomtest(wins, games).proportion_ci(method="wilsoncc")
        for (wins, games, low, high) in [
            (0, 1, 0.0, 0.945_379_24),
            (0, 2000, 0.0, 0.002_389_99),
            (7, 20, 0.163_086_68, 0.590_510_43),
            (1999, 2000, 0.996_759_06, 0.999_973_90),
            (50, 50, 0.911_124_24, 1.0),
        ] {
            let interval = Interval::of_proportion(wins, games);
            assert_close(interval.low, low);
            assert_close(interval.high, high);
        }
    }

    #[test]
    fn a_paired_interval_is_scipys_plus_the_continuity_correction() {
        let scores = |game: u64| [game * game % 41 + 10, game * 7 % 37 + 9].map(|score| score as u32);
        let deviations = (0..200).map(scores).map(|[a, b]| (f64::from(a) - f64::from(b) - 3.305).abs());
        let correction = deviations.fold(0.0, f64::max) / 200.0 / 2.0;
        let two = tally(200, false, |game| scores(game).map(died));
        let three = tally(200, false, |game| [scores(game)[0], scores(game)[1], 0].map(died));
        // ttest_rel(a, b).confidence_interval(1 - 0.05 / pairs)
        for (tally, low, high) in [(two, 0.978_870_82, 5.631_129_18), (three, 0.456_976_79, 6.153_023_21)] {
            let interval = tally.comparisons()[0].interval.unwrap();
            assert_close(interval.low, low - correction);
            assert_close(interval.high, high + correction);
        }
    }
}

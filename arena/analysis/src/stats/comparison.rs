//! Two solvers on the games that both played.

use arena_game::{GameSummary, Outcome};
use serde::Serialize;

use super::differences::Differences;
use super::interval::{Interval, Method};

/// A batch is not stopped sooner, however clear it looks: a solver's rare failures need a chance to show.
const FEWEST_GAMES_TO_STOP: u64 = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Metric {
    /// More is better.
    Score,
    /// Fewer is better. Used where both solvers won every game.
    Moves,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    A,
    B,
    Undecided,
}

/// Solver `a` against solver `b`, both given by their place in the batch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Comparison {
    pub a: usize,
    pub b: usize,
    pub games: u64,
    pub metric: Metric,
    /// The mean of `a - b`.
    pub difference: Option<f64>,
    /// Leaves out zero exactly when there is a verdict.
    pub interval: Option<Interval>,
    pub verdict: Verdict,
    /// The number of games in which `a` did better.
    pub a_better: u64,
    pub b_better: u64,
    /// For an undecided pair, about how many games in all would give a verdict.
    pub games_to_settle: Option<u64>,
}

impl Comparison {
    /// The same comparison with `solver`, one of the two, as `a`.
    pub fn led_by(self, solver: usize) -> Self {
        if solver == self.a {
            return self;
        }
        Self {
            a: self.b,
            b: self.a,
            difference: self.difference.map(|difference| -difference),
            interval: self.interval.map(|Interval { low, high }| Interval { low: -high, high: -low }),
            verdict: match self.verdict {
                Verdict::A => Verdict::B,
                Verdict::B => Verdict::A,
                Verdict::Undecided => Verdict::Undecided,
            },
            a_better: self.b_better,
            b_better: self.a_better,
            ..self
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Pair {
    pub a: usize,
    pub b: usize,
    scores: Differences,
    /// Of the games that both won.
    moves: Differences,
    best_score: u32,
}

impl Pair {
    pub fn new(a: usize, b: usize) -> Self {
        Self { a, b, scores: Differences::default(), moves: Differences::default(), best_score: 0 }
    }

    pub fn add(&mut self, a: &GameSummary, b: &GameSummary) {
        self.best_score = self.best_score.max(a.score).max(b.score);
        self.scores.add(i64::from(a.score) - i64::from(b.score));
        if a.outcome == Outcome::Won && b.outcome == Outcome::Won {
            self.moves.add(a.moves as i64 - b.moves as i64);
        }
    }

    fn games(&self) -> u64 {
        self.scores.count
    }

    /// Whether there is a verdict that rare failures, unseen so far, are unlikely to overturn.
    pub fn may_stop(&self, method: Method) -> bool {
        let (metric, differences) = self.measured();
        let Some(sample) = differences.sample().filter(|_| self.games() >= FEWEST_GAMES_TO_STOP) else { return false };
        // A lead in points must outlast a streak of games in which the leader scores nothing.
        let outlasts_collapse = sample.mean.abs() * sample.games > method.telling_streak() * f64::from(self.best_score);
        (metric == Metric::Moves || outlasts_collapse)
            && method.interval(sample).is_some_and(|interval| !interval.contains(0.0))
    }

    /// Without a method there is no interval, and so no verdict.
    pub fn compare(&self, method: Option<Method>) -> Comparison {
        let (metric, differences) = self.measured();
        let test = method.zip(differences.sample());
        let interval = test.and_then(|(method, sample)| method.interval(sample));
        let verdict = match interval {
            Some(interval) if interval.contains(0.0) => Verdict::Undecided,
            Some(interval) if (interval.low > 0.0) == (metric == Metric::Score) => Verdict::A,
            Some(_) => Verdict::B,
            None => Verdict::Undecided,
        };
        let (a_better, b_better) = match metric {
            Metric::Score => (differences.positive, differences.negative),
            Metric::Moves => (differences.negative, differences.positive),
        };
        let open_test = test.filter(|_| verdict == Verdict::Undecided);
        Comparison {
            a: self.a,
            b: self.b,
            games: self.games(),
            metric,
            difference: differences.mean(),
            interval,
            verdict,
            a_better,
            b_better,
            games_to_settle: open_test.and_then(|(method, sample)| method.games_to_settle(sample)),
        }
    }

    fn measured(&self) -> (Metric, &Differences) {
        if self.games() > 0 && self.moves.count == self.games() {
            (Metric::Moves, &self.moves)
        } else {
            (Metric::Score, &self.scores)
        }
    }
}

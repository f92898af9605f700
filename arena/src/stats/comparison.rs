//! Two solvers on the games that both played.

use serde::Serialize;

use super::differences::Differences;
use super::interval::{Interval, Method};
use crate::game::{GameSummary, Outcome};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Metric {
    /// More is better.
    Score,
    /// Fewer is better. Used where both solvers won every game.
    Moves,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Verdict {
    A,
    B,
    Undecided,
}

/// Solver `a` against solver `b`, both given by their place in the batch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Comparison {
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
}

impl Pair {
    pub fn new(a: usize, b: usize) -> Self {
        Self { a, b, scores: Differences::default(), moves: Differences::default() }
    }

    pub fn add(&mut self, a: &GameSummary, b: &GameSummary) {
        self.scores.add(i64::from(a.score) - i64::from(b.score));
        if a.outcome == Outcome::Won && b.outcome == Outcome::Won {
            self.moves.add(a.moves as i64 - b.moves as i64);
        }
    }

    pub fn games(&self) -> u64 {
        self.scores.count
    }

    pub fn is_decided(&self, method: Method) -> bool {
        let (_, differences) = self.measured();
        differences.sample().and_then(|sample| method.interval(sample)).is_some_and(|interval| !interval.contains(0.0))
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

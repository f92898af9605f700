//! The running figures of a batch, and the verdicts that follow from them.
//!
//! A [`Tally`] keeps each solver's totals, and a [`Pair`] for every two solvers. Each pair gives a [`Comparison`].

use std::cmp::Ordering;

use arena_game::{GameRecord, GameSummary, Outcome, Rules};
use serde::Serialize;

use super::interval::{Differences, Interval, Method};
use super::totals::Totals;

/// All that a report needs to know of a batch. Its size does not grow with the games.
#[derive(Clone, Debug)]
pub struct Tally {
    totals: Vec<Totals>,
    pairs: Vec<Pair>,
    method: Method,
    games_per_pass: u64,
    ends_a_pass: bool,
}

impl Tally {
    /// `sequential` says that the batch may stop as soon as it [is decided](Self::is_decided).
    pub fn new(rules: &Rules, solvers: usize, sequential: bool) -> Self {
        let pairs: Vec<_> = (0..solvers).flat_map(|a| (a + 1..solvers).map(move |b| Pair::new(a, b))).collect();
        let (method, games_per_pass) = (Method::new(pairs.len(), sequential), rules.games_per_pass());
        Self { totals: vec![Totals::new(games_per_pass); solvers], pairs, method, games_per_pass, ends_a_pass: false }
    }

    /// Takes every solver's result for one game. Rows come in game order.
    ///
    /// A solver's games after its withdrawal are left out, since which of them exist depends on the jobs and shards.
    pub fn add_row(&mut self, game: u64, row: &[Option<GameSummary>]) {
        self.ends_a_pass = game % self.games_per_pass == self.games_per_pass - 1;
        let counted = |solver: usize| row[solver].as_ref().filter(|_| !self.totals[solver].is_withdrawn());
        for pair in &mut self.pairs {
            if let (Some(a), Some(b)) = (counted(pair.a), counted(pair.b)) {
                pair.add(a, b);
            }
        }
        for (totals, summary) in self.totals.iter_mut().zip(row) {
            if let Some(summary) = summary.as_ref().filter(|_| !totals.is_withdrawn()) {
                totals.add(game, summary);
            }
        }
    }

    /// Takes a faulted game's message, in any order. The game itself is counted by its row.
    pub fn add_fault(&mut self, solver: usize, record: &GameRecord) {
        self.totals[solver].add_message(record);
    }

    /// Whether two or more solvers are still playing, and every pair of them has a verdict that is safe to stop on.
    /// It is never safe before the end of a [pass](Rules::games_per_pass).
    pub fn is_decided(&self) -> bool {
        let mut playing = self.pairs.iter().filter(|pair| self.is_playing(pair)).peekable();
        self.ends_a_pass && playing.peek().is_some() && playing.all(|pair| pair.may_stop(self.method))
    }

    pub fn may_stop_early(&self) -> bool {
        self.method.may_stop_early()
    }

    pub fn totals(&self) -> &[Totals] {
        &self.totals
    }

    /// One comparison for each pair, with `a` before `b`. A withdrawn solver gets no verdict: its games stopped because
    /// they were bad, so they are not a fair sample.
    pub fn comparisons(&self) -> Vec<Comparison> {
        self.pairs.iter().map(|pair| pair.compare(self.is_playing(pair).then_some(self.method))).collect()
    }

    /// The solvers that played and were not withdrawn, best first.
    pub fn ranking(&self) -> Vec<usize> {
        let is_ranked = |&solver: &usize| self.totals[solver].games > 0 && !self.totals[solver].is_withdrawn();
        let mut ranking: Vec<_> = (0..self.totals.len()).filter(is_ranked).collect();
        let strength = |solver: usize| {
            let totals = &self.totals[solver];
            (totals.avg_score(), totals.moves_per_win().map(|moves| -moves))
        };
        ranking.sort_by(|&a, &b| strength(b).partial_cmp(&strength(a)).unwrap_or(Ordering::Equal));

        // Averages over different sets of games can disagree with the verdict on the games in common, which prevails.
        for next in 1..ranking.len() {
            let mut place = next;
            while place > 0 && self.beats(ranking[place], ranking[place - 1]) {
                ranking.swap(place, place - 1);
                place -= 1;
            }
        }
        ranking
    }

    fn beats(&self, one: usize, other: usize) -> bool {
        let index = self.pairs.partition_point(|pair| (pair.a, pair.b) < (one.min(other), one.max(other)));
        self.pairs[index].compare(Some(self.method)).led_by(one).verdict == Verdict::A
    }

    fn is_playing(&self, pair: &Pair) -> bool {
        !self.totals[pair.a].is_withdrawn() && !self.totals[pair.b].is_withdrawn()
    }
}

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

/// Two solvers on the games that both played.
#[derive(Clone, Debug)]
struct Pair {
    a: usize,
    b: usize,
    scores: Differences,
    /// Of the games that both won.
    moves: Differences,
    best_score: u32,
}

impl Pair {
    fn new(a: usize, b: usize) -> Self {
        Self { a, b, scores: Differences::default(), moves: Differences::default(), best_score: 0 }
    }

    fn add(&mut self, a: &GameSummary, b: &GameSummary) {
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
    fn may_stop(&self, method: Method) -> bool {
        let (metric, differences) = self.measured();
        let Some(sample) = differences.sample().filter(|_| self.games() >= FEWEST_GAMES_TO_STOP) else { return false };
        // A lead in points must outlast a streak of games in which the leader scores nothing.
        let outlasts_collapse = sample.mean.abs() * sample.games > method.telling_streak() * f64::from(self.best_score);
        (metric == Metric::Moves || outlasts_collapse)
            && method.interval(sample).is_some_and(|interval| !interval.contains(0.0))
    }

    /// Without a method there is no interval, and so no verdict.
    fn compare(&self, method: Option<Method>) -> Comparison {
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

//! The running figures of a batch.

use std::cmp::Ordering;

use arena_game::{GameRecord, GameSummary, Rules};

use super::comparison::{Comparison, Pair, Verdict};
use super::interval::Method;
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

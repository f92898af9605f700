//! One solver's games, summed.

use std::collections::BTreeMap;

use arena_game::{FaultStreak, GameRecord, GameSummary, Outcome, Rules};

use super::interval::Interval;

/// An average is None where there is no game to take it over.
#[derive(Clone, Debug, Default)]
pub struct Totals {
    pub games: u64,
    /// The game after which the solver was withdrawn, if it was.
    pub withdrawn_after: Option<u64>,
    pub scores: Distribution,
    pub winning_moves: Distribution,
    /// An element for each position of a suite, and otherwise one.
    by_position: Vec<PositionTotals>,
    moves: u128,
    nanos: u128,
    fuel: u128,
    /// The games whose fuel is known.
    metered_games: u64,
    fault_streak: FaultStreak,
    endings: BTreeMap<Outcome, OutcomeCount>,
    /// For each kind of fault, the earliest game that has a message.
    messages: BTreeMap<Outcome, (u64, String)>,
}

/// One solver's games from one position.
#[derive(Clone, Debug, Default)]
pub struct PositionTotals {
    pub games: u64,
    pub wins: u64,
    /// The first of those with the least merit.
    pub worst_game: u64,
    worst_score_and_pace: (u32, f64),
    score: u128,
    pace: f64,
}

impl PositionTotals {
    fn add(&mut self, game: u64, summary: &GameSummary) {
        let score_and_pace = (summary.score, summary.pace());
        if self.games == 0 || score_and_pace < self.worst_score_and_pace {
            (self.worst_game, self.worst_score_and_pace) = (game, score_and_pace);
        }
        self.games += 1;
        self.wins += u64::from(summary.outcome == Outcome::Won);
        self.score += u128::from(summary.score);
        self.pace += summary.pace();
    }

    pub fn avg_merit(&self, rules: &Rules) -> Option<f64> {
        Some(rules.merit(self.worst_game, average(self.score, self.games)?, self.pace / self.games as f64))
    }
}

/// The games that ended in one way.
#[derive(Clone, Copy, Debug)]
struct OutcomeCount {
    games: u64,
    first: u64,
}

/// A solver's faults of one cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FaultGroup<'a> {
    pub cause: &'static str,
    pub games: u64,
    pub first_game: u64,
    /// The message of the first game. It may come from the solver.
    pub message: Option<&'a str>,
}

impl Totals {
    pub(super) fn new(games_per_pass: u64) -> Self {
        Self { by_position: vec![PositionTotals::default(); games_per_pass as usize], ..Self::default() }
    }

    pub(super) fn add(&mut self, game: u64, summary: &GameSummary) {
        self.games += 1;
        self.scores.add(summary.score.into());
        self.moves += u128::from(summary.moves);
        let position = game % self.by_position.len() as u64;
        self.by_position[position as usize].add(game, summary);
        self.nanos += u128::from(summary.nanos);
        if let Some(fuel) = summary.fuel {
            self.fuel += u128::from(fuel.get());
            self.metered_games += 1;
        }
        if summary.outcome == Outcome::Won {
            self.winning_moves.add(summary.moves);
        }
        self.endings.entry(summary.outcome).or_insert(OutcomeCount { games: 0, first: game }).games += 1;
        self.fault_streak.add(summary.outcome);
        if self.fault_streak.is_withdrawn() {
            self.withdrawn_after = Some(game);
        }
    }

    pub(super) fn add_message(&mut self, record: &GameRecord) {
        let is_earliest = self.messages.get(&record.outcome).is_none_or(|&(game, _)| record.game < game);
        if let Some(message) = record.message.as_ref().filter(|_| is_earliest) {
            self.messages.insert(record.outcome, (record.game, message.clone()));
        }
    }

    pub fn is_withdrawn(&self) -> bool {
        self.withdrawn_after.is_some()
    }

    /// Whether a game that the solver played is summed here. Those after its withdrawal are not.
    pub fn includes(&self, game: u64) -> bool {
        self.withdrawn_after.is_none_or(|last| game <= last)
    }

    pub fn count(&self, outcome: Outcome) -> u64 {
        self.endings.get(&outcome).map_or(0, |ending| ending.games)
    }

    pub fn wins(&self) -> u64 {
        self.count(Outcome::Won)
    }

    pub fn stalled(&self) -> u64 {
        self.count(Outcome::Stalled)
    }

    pub fn capped(&self) -> u64 {
        self.count(Outcome::Capped)
    }

    pub fn died(&self) -> u64 {
        self.games - self.wins() - self.stalled() - self.capped() - self.faults()
    }

    pub fn faults(&self) -> u64 {
        self.endings.iter().filter(|(outcome, _)| outcome.is_fault()).map(|(_, ending)| ending.games).sum()
    }

    /// In the order of their first games.
    pub fn fault_groups(&self) -> Vec<FaultGroup<'_>> {
        let faults = self.endings.iter().filter(|(outcome, _)| outcome.is_fault());
        let mut groups: Vec<_> = faults
            .filter_map(|(outcome, &OutcomeCount { games, first })| {
                let message = self.messages.get(outcome).filter(|(game, _)| *game == first).map(|(_, text)| &**text);
                Some(FaultGroup { cause: outcome.cause()?, games, first_game: first, message })
            })
            .collect();
        groups.sort_by_key(|group| group.first_game);
        groups
    }

    pub fn avg_score(&self) -> Option<f64> {
        self.scores.mean()
    }

    pub fn avg_merit(&self, rules: &Rules) -> Option<f64> {
        let share =
            |position: &PositionTotals| Some(position.games as f64 / self.games as f64 * position.avg_merit(rules)?);
        self.by_position.iter().filter_map(share).reduce(|sum, share| sum + share)
    }

    /// In the order of the suite.
    pub fn by_position(&self) -> &[PositionTotals] {
        &self.by_position
    }

    pub fn avg_moves(&self) -> Option<f64> {
        average(self.moves, self.games)
    }

    pub fn moves_per_win(&self) -> Option<f64> {
        self.winning_moves.mean()
    }

    pub fn seconds_per_game(&self) -> Option<f64> {
        average(self.nanos, self.games).map(|nanos| nanos / 1e9)
    }

    /// Over the games whose fuel is known. That of a game whose worker was killed is not.
    pub fn fuel_per_game(&self) -> Option<f64> {
        average(self.fuel, self.metered_games)
    }

    pub fn win_rate(&self) -> Option<f64> {
        average(self.wins().into(), self.games)
    }

    pub fn win_rate_interval(&self) -> Option<Interval> {
        (self.games > 0).then(|| Interval::of_proportion(self.wins(), self.games))
    }
}

fn average(sum: u128, count: u64) -> Option<f64> {
    (count > 0).then(|| sum as f64 / count as f64)
}

/// How often each whole number came up. Its size grows with the different values, and not with their count.
///
/// A figure is `None` where the values are too few.
#[derive(Clone, Debug, Default)]
pub struct Distribution {
    counts: BTreeMap<u64, u64>,
    count: u64,
    sum: u128,
}

impl Distribution {
    pub(crate) fn add(&mut self, value: u64) {
        *self.counts.entry(value).or_default() += 1;
        self.count += 1;
        self.sum += u128::from(value);
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn least(&self) -> Option<u64> {
        self.counts.keys().next().copied()
    }

    pub fn greatest(&self) -> Option<u64> {
        self.counts.keys().next_back().copied()
    }

    pub fn mean(&self) -> Option<f64> {
        average(self.sum, self.count)
    }

    /// Of two values in the middle, this is the lesser.
    pub fn lower_median(&self) -> Option<u64> {
        self.nth(self.count.checked_sub(1)? / 2)
    }

    /// Of an even count, it lies halfway between the two middle values.
    pub fn median(&self) -> Option<f64> {
        Some(f64::midpoint(self.lower_median()? as f64, self.nth(self.count / 2)? as f64))
    }

    /// The standard deviation of a sample, which divides by one less than the count.
    pub fn deviation(&self) -> Option<f64> {
        let mean = self.mean().filter(|_| self.count > 1)?;
        let squares: f64 =
            self.counts.iter().map(|(&value, &count)| count as f64 * (value as f64 - mean).powi(2)).sum();
        Some((squares / (self.count - 1) as f64).sqrt())
    }

    /// The value at this place in rising order, from 0.
    fn nth(&self, place: u64) -> Option<u64> {
        let mut passed = 0;
        self.counts.iter().find_map(|(&value, &count)| {
            passed += count;
            (passed > place).then_some(value)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn figures(values: &[u64]) -> [Option<f64>; 3] {
        let mut distribution = Distribution::default();
        values.iter().for_each(|&value| distribution.add(value));
        [distribution.mean(), distribution.median(), distribution.deviation()]
    }

    #[test]
    fn each_figure_needs_enough_values() {
        assert_eq!(figures(&[]), [None; 3]);
        assert_eq!(figures(&[7]), [Some(7.0), Some(7.0), None]);
        assert_eq!(figures(&[9, 1, 5]), [5.0, 5.0, 4.0].map(Some));
        assert_eq!(figures(&[2, 10, 2, 2]), [4.0, 2.0, 4.0].map(Some));
        assert_eq!(figures(&[1, 8, 2, 9])[1], Some(5.0));
    }
}

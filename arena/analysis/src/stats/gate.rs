//! Whether a solver is at most a margin of merit below a baseline. The verdict holds however often it is looked at.
//!
//! The method is testing by betting. Imagine gamblers who each stake a fixed share of their wealth on the next value. If
//! the mean is zero or less, the chance that their wealth ever grows 25-fold is at most 1 in 25, by Ville's inequality.
//! This assumes only that the values are independent and have a lower bound. So it allows for a disaster that has not
//! yet happened.

use arena_game::{GameSummary, Rules};
use serde::Serialize;

use super::interval::{FORECAST_MARGIN, round_numbers};

/// The merit of a win at par. Any game is taken to put at least this much at stake, since a player that has not won yet
/// may win now and then.
const LEAST_AT_STAKE: f64 = 200.0;

/// A forecast allows for the best game so far being beaten by this factor.
const HEADROOM: f64 = 1.1;

/// How many of the games with the greatest loss are kept.
const SHORTFALLS_KEPT: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum GateVerdict {
    Passed,
    /// It is shown to be more than the margin below the baseline.
    Worse,
    Undecided,
}

/// A game in which the solver had less merit than the baseline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shortfall {
    pub game: u64,
    pub loss: f64,
}

/// One solver against the baseline. Its figures stop at the game that gave the verdict.
#[derive(Clone, Debug)]
pub struct Gate {
    rules: Rules,
    margin: f64,
    verdict: GateVerdict,
    for_passing: Evidence,
    for_failing: Evidence,
    solver: Side,
    baseline: Side,
    games: u64,
    have_played_alike: bool,
    shortfalls: Vec<Shortfall>,
}

/// The sums of one of the two players.
#[derive(Clone, Debug, Default)]
struct Side {
    merit: f64,
    best_merit: f64,
    moves: f64,
    nanos: f64,
}

impl Side {
    /// Returns the game's merit.
    fn add(&mut self, summary: &GameSummary, rules: &Rules, game: u64) -> f64 {
        let merit = summary.merit(rules, game);
        self.merit += merit;
        self.best_merit = self.best_merit.max(merit);
        self.moves += summary.moves as f64;
        self.nanos += summary.nanos as f64;
        merit
    }

    /// The most by which the other player could fall behind this one in a game.
    fn at_stake(&self) -> f64 {
        self.best_merit.max(LEAST_AT_STAKE)
    }
}

impl Gate {
    /// `margin` is not negative.
    pub fn new(rules: &Rules, margin: f64) -> Self {
        Self {
            rules: rules.clone(),
            margin,
            verdict: GateVerdict::Undecided,
            for_passing: Evidence::new(),
            for_failing: Evidence::new(),
            solver: Side::default(),
            baseline: Side::default(),
            games: 0,
            have_played_alike: true,
            shortfalls: Vec::new(),
        }
    }

    /// Takes both results of one game. Games come in order.
    pub fn add(&mut self, game: u64, solver: &GameSummary, baseline: &GameSummary) {
        if self.verdict != GateVerdict::Undecided {
            return;
        }
        let lead = self.solver.add(solver, &self.rules, game) - self.baseline.add(baseline, &self.rules, game);
        self.games += 1;
        self.have_played_alike &= GameSummary { nanos: baseline.nanos, fuel: baseline.fuel, ..*solver } == *baseline;
        if lead < 0.0 {
            let place = self.shortfalls.partition_point(|shortfall| shortfall.loss >= -lead);
            self.shortfalls.insert(place, Shortfall { game, loss: -lead });
            self.shortfalls.truncate(SHORTFALLS_KEPT);
        }

        self.for_passing.add(lead + self.margin, self.baseline.at_stake());
        self.for_failing.add(-lead - self.margin, self.solver.at_stake() + self.margin);
        // The bets are fair over a whole pass of a suite, but not over its first positions alone.
        if !self.games.is_multiple_of(self.rules.games_per_pass()) {
            return;
        }
        if self.for_passing.is_convincing() {
            self.verdict = GateVerdict::Passed;
        } else if self.for_failing.is_convincing() {
            self.verdict = GateVerdict::Worse;
        }
    }

    pub fn verdict(&self) -> GateVerdict {
        self.verdict
    }

    pub fn games(&self) -> u64 {
        self.games
    }

    /// Whether there were games, and each had the same outcome, score and number of moves for both.
    pub fn have_played_alike(&self) -> bool {
        self.games > 0 && self.have_played_alike
    }

    /// The solver's mean merit, less the baseline's.
    pub fn difference(&self) -> Option<f64> {
        (self.games > 0).then(|| (self.solver.merit - self.baseline.merit) / self.games as f64)
    }

    pub fn trails_by_the_margin(&self) -> bool {
        self.difference().is_some_and(|lead| lead <= -self.margin)
    }

    /// About how many games in all would pass an undecided solver, if its lead so far is the true one. One that trails by
    /// the margin would never pass, so it is taken to be as good as the baseline.
    pub fn games_to_pass(&self) -> Option<u64> {
        let lead = self.difference().filter(|_| self.verdict == GateVerdict::Undecided)?;
        let lead = if self.trails_by_the_margin() { 0.0 } else { lead };
        let at_stake = (self.baseline.best_merit * HEADROOM).max(LEAST_AT_STAKE);
        let games = match self.for_passing.is_convincing() {
            true => self.games,
            false => self.for_passing.values_needed(lead + self.margin, at_stake)?,
        };
        Some(games.next_multiple_of(self.rules.games_per_pass()))
    }

    /// About how many games in all would show an undecided solver to be worse, if its lead so far is the true one.
    pub fn games_to_fail(&self) -> Option<u64> {
        let lead = self.difference().filter(|_| self.verdict == GateVerdict::Undecided)?;
        let at_stake = (self.solver.best_merit * HEADROOM).max(LEAST_AT_STAKE);
        self.for_failing.values_needed(-lead - self.margin, at_stake + self.margin)
    }

    /// The solver's time for a move, divided by the baseline's.
    pub fn time_ratio(&self) -> Option<f64> {
        let per_move = |side: &Side| side.nanos / side.moves;
        Some(per_move(&self.solver) / per_move(&self.baseline)).filter(|ratio| ratio.is_normal())
    }

    /// The few games with the greatest loss, the greatest first.
    pub fn shortfalls(&self) -> &[Shortfall] {
        &self.shortfalls
    }
}

/// The chance of being convinced wrongly. It is below the 5% that the gate promises, because the bound on the values is
/// itself an estimate.
const RISK: f64 = 0.04;

const GAMBLERS: usize = 12;

/// The share of its wealth that the boldest gambler would lose on the worst possible value. Each other stakes half as
/// much as the one before, which suits values that are more spread out.
const BOLDEST_STAKE: f64 = 0.99;

/// The boldest gambler is the quickest where values are alike, so it starts with this share of the wealth.
const BOLDEST_SHARE: f64 = 2.0 / 3.0;

/// The gamblers' test that the mean of some values is above zero.
#[derive(Clone, Debug)]
struct Evidence {
    wealth: [f64; GAMBLERS],
    count: f64,
    sum: f64,
    squares: f64,
}

fn first_wealth(gambler: usize) -> f64 {
    if gambler == 0 { BOLDEST_SHARE } else { (1.0 - BOLDEST_SHARE) / (GAMBLERS - 1) as f64 }
}

/// The share of its wealth that a gambler wins for each unit of a value that is never below `-bound`.
fn rate(gambler: usize, bound: f64) -> f64 {
    BOLDEST_STAKE / bound / f64::from(1 << gambler)
}

impl Evidence {
    fn new() -> Self {
        Self { wealth: std::array::from_fn(first_wealth), count: 0.0, sum: 0.0, squares: 0.0 }
    }

    /// Takes a value, which could not have been below `-bound`.
    fn add(&mut self, value: f64, bound: f64) {
        for (gambler, wealth) in self.wealth.iter_mut().enumerate() {
            *wealth *= 1.0 + rate(gambler, bound) * value;
        }
        self.count += 1.0;
        self.sum += value;
        self.squares += value * value;
    }

    fn is_convincing(&self) -> bool {
        self.wealth.iter().sum::<f64>() >= 1.0 / RISK
    }

    /// About how many values in all, of this `mean` and the spread so far, would convince four times in five.
    fn values_needed(&self, mean: f64, bound: f64) -> Option<u64> {
        let variance = (self.squares / self.count - (self.sum / self.count).powi(2)).max(0.0);
        let mean_square = variance + mean * mean;
        let deviation = variance.sqrt();
        let convinces = |gambler: usize, count: f64| {
            let rate = rate(gambler, bound);
            let growth = rate * mean - rate * rate * mean_square / 2.0;
            let bad_luck = FORECAST_MARGIN * rate * deviation * count.sqrt();
            count * growth - bad_luck >= (1.0 / RISK / first_wealth(gambler)).ln()
        };
        let mut more = round_numbers().filter(|&count| count as f64 > self.count);
        more.find(|&count| (0..GAMBLERS).any(|gambler| convinces(gambler, count as f64)))
    }
}

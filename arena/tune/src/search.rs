//! Spending a budget of games: rounds of search, and then the confirmation.

use std::ops::RangeInclusive;

use solver_api::Rng;

use crate::choose;
use crate::games::{Confirmation, Games, Played, Trial};
use crate::model::{Kernel, Model};
use crate::space::{Range, Setting, Space};

pub const BUDGETS: RangeInclusive<u64> = 50..=100_000_000;
pub const MOST_OPTIONS: usize = 32;

/// The budget is divided by this to give the games of each side in the confirmation.
pub const CONFIRMATION_DIVISOR: u64 = 10;
/// The first round has this many settings, and more for each option.
const BASE_OF_FIRST_ROUND: usize = 16;
const MOST_IN_FIRST_ROUND: usize = 64;
const MOST_IN_LAST_ROUND: f64 = 4.0;
/// The fewest games of a setting in a round.
const SHORTEST_ROUND: u64 = 3;

pub struct Problem<'a> {
    /// From one to [`MOST_OPTIONS`].
    pub ranges: &'a [Range],
    /// The setting of the solver as it was given, if the ranges hold it.
    pub given: Option<Setting>,
    /// The most games to play in all, within [`BUDGETS`].
    pub budget: u64,
    pub seed: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Tuning {
    /// `None` if every setting lost, or none had played before an interruption.
    pub best: Option<Best>,
    /// `None` if there is no best setting, or after an interruption.
    pub confirmation: Option<Confirmation>,
    pub games: u64,
    pub settings: usize,
    /// The settings that were refused or faulted.
    pub lost_settings: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Best {
    pub setting: Setting,
    /// For each option, the merit between its best value and its worst, with the others as in `setting`. It is the
    /// model's estimate.
    pub effects: Vec<f64>,
}

/// The result depends only on `problem` and on the merits that `games` reports.
pub fn tune<G: Games>(problem: &Problem, games: &mut G) -> Result<Tuning, G::Error> {
    let confirming_games = problem.budget / CONFIRMATION_DIVISOR;
    let mut search = Search::new(problem, problem.budget - 2 * confirming_games);
    while let Some((settings, numbers)) = search.next_round().filter(|_| !games.is_interrupted()) {
        let played = games.play(&settings, numbers)?;
        search.record(settings, &played);
        search.leader().inspect(|leader| games.show_leader(leader));
    }

    let mut tuning = search.result();
    let Some(best) = tuning.best.as_ref().filter(|_| !games.is_interrupted()) else { return Ok(tuning) };
    if Some(&best.setting) == problem.given.as_ref() {
        tuning.confirmation = Some(Confirmation::OF_GIVEN_SETTING);
    } else {
        let played = games.play_against_given(&best.setting, search.next_game..search.next_game + confirming_games)?;
        tuning.games += count_games(&played);
        tuning.confirmation = (!games.is_interrupted()).then(|| Confirmation::new(&played));
    }
    Ok(tuning)
}

struct Search<'a> {
    space: Space<'a>,
    given: Option<&'a Setting>,
    rng: Rng,
    budget: u64,
    /// The games that were asked for. A setting that faults plays fewer.
    allotted: u64,
    played: u64,
    rounds: usize,
    round: usize,
    /// No setting has seen this game or any later one.
    next_game: u64,
    trials: Vec<Trial>,
    kernel: Kernel,
    model: Option<Model<'a>>,
}

impl<'a> Search<'a> {
    fn new(problem: &'a Problem, budget: u64) -> Self {
        Self {
            space: Space { ranges: problem.ranges },
            given: problem.given.as_ref(),
            rng: Rng::new(problem.seed),
            budget,
            allotted: 0,
            played: 0,
            // Twice the games buy a round and a half more: 5 rounds for 400 games, and 12 for 16,000.
            rounds: (budget.ilog2() as usize * 3 / 2).saturating_sub(7).clamp(2, 16),
            round: 0,
            next_game: 0,
            trials: Vec::new(),
            kernel: Kernel::new(problem.ranges),
            model: None,
        }
    }

    /// The settings and games to play next. The search ends early if only one setting can still be the best.
    fn next_round(&mut self) -> Option<(Vec<Setting>, std::ops::Range<u64>)> {
        let share = (self.budget - self.allotted).checked_div((self.rounds - self.round) as u64)?;
        let count = self.width().min((share / SHORTEST_ROUND) as usize);
        let settings = match &self.model {
            Some(model) => choose::by_model(self.space, model, &self.trials, count, &mut self.rng),
            None => choose::blindly(self.space, self.given, &self.trials, count, &mut self.rng),
        };
        if settings.iter().all(|setting| Some(setting) == self.leader()) {
            return None;
        }
        // A small space leaves places empty. Its rounds are no longer for that, so that poor settings still go early.
        let games = share / count.min(2 * settings.len()) as u64;
        self.allotted += games * settings.len() as u64;
        self.next_game += games;
        Some((settings, self.next_game - games..self.next_game))
    }

    /// How many settings this round has room for. The number falls geometrically from the first round to the last.
    fn width(&self) -> usize {
        let needs = self.space.ranges.iter().map(|range| range.choices().unwrap_or(0).max(4));
        let first = (BASE_OF_FIRST_ROUND + needs.sum::<usize>()).min(MOST_IN_FIRST_ROUND) as f64;
        let progress = self.round as f64 / (self.rounds - 1) as f64;
        (first * (MOST_IN_LAST_ROUND / first).powf(progress)).round() as usize
    }

    fn record(&mut self, settings: Vec<Setting>, played: &[Played]) {
        self.played += count_games(played);
        self.trials.extend(Trial::of_round(self.round, settings, played));
        self.round += 1;
        self.model = Model::fit(self.space, &self.trials, &mut self.kernel);
    }

    fn leader(&self) -> Option<&Setting> {
        choose::ranking(self.model.as_ref()?, &self.trials).first().copied()
    }

    fn result(&self) -> Tuning {
        let best = self.model.as_ref().zip(self.leader()).map(|(model, leader)| Best {
            setting: leader.clone(),
            effects: (0..leader.0.len()).map(|option| self.effect(model, leader, option)).collect(),
        });
        Tuning {
            best,
            confirmation: None,
            games: self.played,
            settings: choose::distinct(self.trials.iter().map(|trial| &trial.setting)).len(),
            lost_settings: self.trials.iter().filter(|trial| trial.estimate.is_none()).count(),
        }
    }

    /// Only values that have played are tried, so that one which is always refused adds nothing.
    fn effect(&self, model: &Model, leader: &Setting, option: usize) -> f64 {
        let merit_with = |trial: &Trial| {
            let mut changed = leader.clone();
            changed.0[option] = trial.setting.0[option];
            model.merit(&changed)
        };
        let merits: Vec<_> = self.trials.iter().filter(|trial| trial.estimate.is_some()).map(merit_with).collect();
        merits.iter().copied().fold(f64::MIN, f64::max) - merits.iter().copied().fold(f64::MAX, f64::min)
    }
}

fn count_games(played: &[Played]) -> u64 {
    played.iter().map(|played| played.merits.len() as u64).sum()
}

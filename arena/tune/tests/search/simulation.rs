//! Tuning a simulated solver, and the random search to compare that with.

use std::convert::Infallible;
use std::ops::Range;

use arena_tune::{Games, Played, Problem, Setting, Tuning, tune};
use solver_api::Rng;

use crate::planted::{Planted, RANGES, Shape, uniform};

pub struct Simulation {
    pub solver: Planted,
    /// The solver as given, which has every option at the low end of its range.
    pub given: Setting,
    seed: u64,
    /// What the search and then the confirmation asked for.
    pub requests: Vec<(Vec<Setting>, Range<u64>)>,
    /// The user interrupts after this many requests.
    pub patience: usize,
}

impl Simulation {
    pub fn new(shape: Shape, options: usize, seed: u64) -> Self {
        let solver = Planted::new(shape, options, seed);
        Self { solver, given: Setting(vec![0.0; options]), seed, requests: Vec::new(), patience: usize::MAX }
    }

    pub fn tune(&mut self, budget: u64) -> Tuning {
        let ranges = RANGES.iter().cycle().take(self.given.0.len()).map(|range| range.parse().unwrap());
        let ranges: Vec<_> = ranges.collect();
        let Ok(tuning) =
            tune(&Problem { ranges: &ranges, given: Some(self.given.clone()), budget, seed: self.seed }, self);
        tuning
    }

    /// The mean merit by which the tuned setting falls short of the optimum.
    pub fn loss_of_tuning(&mut self, budget: u64) -> f64 {
        let best = self.tune(budget).best.unwrap();
        self.solver.loss(&best.setting.0).unwrap()
    }

    /// The same for the best of random settings, which each play the same `batch` games.
    pub fn loss_of_random_search(&self, budget: u64, batch: u64) -> f64 {
        let mut rng = Rng::new(self.seed);
        let mut value = |option: usize| match option % RANGES.len() {
            1 => rng.below(21) as f64,
            3 => rng.below(3) as f64,
            _ => uniform(&mut rng),
        };
        let settings = (0..budget / batch).map(|_| (0..self.given.0.len()).map(&mut value).collect::<Vec<_>>());
        let totals = settings.filter_map(|values| Some((self.solver.play(&values, 0..batch)?.iter().sum(), values)));
        let (_, best): (f64, _) = totals.max_by(|a: &(f64, _), b| a.0.total_cmp(&b.0)).unwrap();
        self.solver.loss(&best).unwrap()
    }
}

impl Games for Simulation {
    type Error = Infallible;

    fn play(&mut self, settings: &[Setting], games: Range<u64>) -> Result<Vec<Played>, Infallible> {
        self.requests.push((settings.to_vec(), games.clone()));
        let play = |setting: &Setting| match self.solver.play(&setting.0, games.clone()) {
            Some(merits) => Played { merits, has_faulted: false },
            None => Played { merits: vec![0.0], has_faulted: true },
        };
        Ok(settings.iter().map(play).collect())
    }

    fn play_against_given(&mut self, best: &Setting, games: Range<u64>) -> Result<[Played; 2], Infallible> {
        Ok(self.play(&[best.clone(), self.given.clone()], games)?.try_into().unwrap())
    }

    fn is_interrupted(&self) -> bool {
        self.requests.len() >= self.patience
    }
}

//! Choosing the settings of a round.

use nalgebra::DMatrix;
use solver_api::Rng;

use crate::games::Trial;
use crate::model::Model;
use crate::space::{Setting, Space};

/// A setting's possible lead over the favourite is its predicted lead plus this many standard errors.
const OPTIMISM: f64 = 3.0;

const CLIMBING_STEPS: usize = 300;
const LEADERS: usize = 16;
const NEIGHBOURS: usize = 200;
const STRANGERS: usize = 64;

/// The settings that have played and never lost, best first.
pub(crate) fn ranking<'a>(model: &Model, trials: &'a [Trial]) -> Vec<&'a Setting> {
    let sound = trials.iter().map(|trial| &trial.setting).filter(|setting| !has_lost(setting, trials));
    let mut ranked: Vec<_> = distinct(sound).into_iter().map(|setting| (model.predict(setting), setting)).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked.into_iter().map(|(_, setting)| setting).collect()
}

/// Up to `count` settings that cover the space, for a round with no model. `first` is among them, unless it has lost.
pub(crate) fn blindly(
    space: Space,
    first: Option<&Setting>,
    trials: &[Trial],
    count: usize,
    rng: &mut Rng,
) -> Vec<Setting> {
    // The second spread fills the places of repeats, which small spaces have many of.
    let drawn = first.cloned().into_iter().chain(space.spread(count, rng)).chain(space.spread(STRANGERS, rng));
    distinct(drawn.filter(|setting| !has_lost(setting, trials))).into_iter().take(count).collect()
}

/// Up to `count` settings: the model's favourite, and those that could beat it by most. One that has played and can no
/// longer beat it is dropped.
///
/// Each choice is made as if the earlier ones had been played, so that they do not all settle the same doubt.
pub(crate) fn by_model(space: Space, model: &Model, trials: &[Trial], count: usize, rng: &mut Rng) -> Vec<Setting> {
    let candidates = candidates(space, model, trials, rng);
    let predictions: Vec<_> = candidates.iter().map(|setting| model.predict(setting)).collect();
    let Some(favourite) = (0..candidates.len()).max_by(|&a, &b| predictions[a].total_cmp(&predictions[b])) else {
        return Vec::new();
    };
    let mut uncertainty = model.uncertainty(&candidates);
    let possible_lead = |uncertainty: &DMatrix<f64>, rival: usize| {
        let variance =
            uncertainty[(rival, rival)] + uncertainty[(favourite, favourite)] - 2.0 * uncertainty[(rival, favourite)];
        predictions[rival] - predictions[favourite] + OPTIMISM * variance.max(0.0).sqrt()
    };
    let is_new = |rival: usize| trials.iter().all(|trial| trial.setting != candidates[rival]);
    let is_hopeful = |rival: usize| is_new(rival) || possible_lead(&uncertainty, rival) > 0.0;
    let mut rivals: Vec<_> = (0..candidates.len()).filter(|&rival| rival != favourite && is_hopeful(rival)).collect();

    let mut chosen = vec![favourite];
    while chosen.len() < count {
        let promise = |rival: usize| possible_lead(&uncertainty, rival);
        let Some(next) = rivals.iter().copied().max_by(|&a, &b| promise(a).total_cmp(&promise(b))) else { break };
        rivals.retain(|&rival| rival != next);
        chosen.push(next);
        let with_lead = uncertainty.column(next) - uncertainty.column(favourite);
        let lead_variance = (with_lead[next] - with_lead[favourite]).max(0.0) + model.trial_variance();
        uncertainty.ger(-1.0 / lead_variance, &with_lead, &with_lead, 1.0);
    }
    chosen.into_iter().map(|index| candidates[index].clone()).collect()
}

/// The leaders so far, the model's peak, settings near those, and some from anywhere.
fn candidates(space: Space, model: &Model, trials: &[Trial], rng: &mut Rng) -> Vec<Setting> {
    let mut leaders: Vec<_> = ranking(model, trials).into_iter().take(LEADERS).cloned().collect();
    let mut others = space.spread(STRANGERS, rng);
    if let Some(leader) = leaders.first() {
        leaders.insert(0, climb(space, model, leader, rng));
        for _ in 0..NEIGHBOURS {
            let rank = rng.below(leaders.len()) * rng.below(2);
            others.push(space.near(&leaders[rank], rng));
        }
    }
    distinct(leaders.into_iter().chain(others).filter(|setting| !has_lost(setting, trials)))
}

/// A peak of the model's predictions, reached from `start`.
fn climb(space: Space, model: &Model, start: &Setting, rng: &mut Rng) -> Setting {
    let mut peak = (model.predict(start), start.clone());
    for _ in 0..CLIMBING_STEPS {
        let step = space.near(&peak.1, rng);
        let height = model.predict(&step);
        if height > peak.0 {
            peak = (height, step);
        }
    }
    peak.1
}

fn has_lost(setting: &Setting, trials: &[Trial]) -> bool {
    trials.iter().any(|trial| trial.estimate.is_none() && trial.setting == *setting)
}

pub(crate) fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}

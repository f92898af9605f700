//! How the search has games played, and what they show: a [`Trial`] for each setting of a round, and at the end the
//! [`Confirmation`].

use std::ops::Range;

use arena_analysis::{Interval, Verdict};

use crate::space::Setting;

/// Plays the solver that is being tuned. Games are known by number, and the same number is the same game for all.
pub trait Games {
    type Error;

    /// Plays each setting on `games`. A setting stops at its first fault, and a refusal counts as one.
    fn play(&mut self, settings: &[Setting], games: Range<u64>) -> Result<Vec<Played>, Self::Error>;

    /// Plays `best` and then the solver as it was given on `games`. Both go on after a fault.
    fn play_against_given(&mut self, best: &Setting, games: Range<u64>) -> Result<[Played; 2], Self::Error>;

    /// Whether the user has asked to stop. The last games that were asked for may then be missing.
    fn is_interrupted(&self) -> bool {
        false
    }

    /// Is told the best setting so far, after each round.
    fn show_leader(&mut self, _leader: &Setting) {}
}

/// One setting's games, in order from the first that was asked for.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Played {
    pub merits: Vec<f64>,
    pub has_faulted: bool,
}

/// One setting's part in one round.
#[derive(Clone, Debug)]
pub(crate) struct Trial {
    pub setting: Setting,
    pub round: usize,
    /// `None` if the setting was refused or faulted.
    pub estimate: Option<Estimate>,
}

/// A mean merit, and the variance that luck gives it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Estimate {
    pub merit: f64,
    /// From luck that the other settings of the round did not have.
    pub own_variance: f64,
    /// From the games being easy or hard for all. It cancels when two settings of a round are compared.
    pub shared_variance: f64,
}

impl Trial {
    /// If the round was interrupted, it is cut to the games that most of its settings had finished.
    pub fn of_round(round: usize, settings: Vec<Setting>, played: &[Played]) -> Vec<Self> {
        let (lost, mut sound): (Vec<_>, Vec<_>) = settings.into_iter().zip(played).partition(|(_, p)| p.has_faulted);
        let longest = sound.iter().map(|(_, played)| played.merits.len()).max().unwrap_or(0);
        sound.retain(|(_, played)| played.merits.len() >= (longest / 2).max(2));
        let games = sound.iter().map(|(_, played)| played.merits.len()).min().unwrap_or(0);
        let merits: Vec<_> = sound.iter().map(|(_, played)| &played.merits[..games]).collect();

        let sound = sound.into_iter().zip(estimates(&merits)).map(|((setting, _), estimate)| (setting, Some(estimate)));
        let lost = lost.into_iter().map(|(setting, _)| (setting, None));
        sound.chain(lost).map(|(setting, estimate)| Self { setting, round, estimate }).collect()
    }
}

/// A two-way analysis of variance. Each row of `merits` is a setting, and all rows have the same two or more games.
fn estimates(merits: &[&[f64]]) -> Vec<Estimate> {
    let Some(games) = merits.first().map(|row| row.len()) else { return Vec::new() };
    let game_means: Vec<_> = (0..games).map(|game| mean(merits.iter().map(|row| row[game]))).collect();
    let settings = merits.len() as f64;
    let own_variance = |row: &&[f64]| match merits.len() {
        1 => variance_of_mean(row.iter().copied()),
        _ => variance_of_mean(row.iter().zip(&game_means).map(|(own, all)| own - all)) * settings / (settings - 1.0),
    };
    let own_variances: Vec<_> = merits.iter().map(own_variance).collect();
    let pooled = mean(own_variances.iter().copied());
    let shared_variance = (variance_of_mean(game_means.iter().copied()) - pooled / settings).max(0.0);
    // A few games can understate a setting's spread badly, so it is drawn halfway to that of the others.
    let estimate = |(row, own): (&&[f64], f64)| Estimate {
        merit: mean(row.iter().copied()),
        own_variance: (own + pooled) / 2.0,
        shared_variance,
    };
    merits.iter().zip(own_variances).map(estimate).collect()
}

pub(crate) fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

fn variance_of_mean(values: impl ExactSizeIterator<Item = f64> + Clone) -> f64 {
    let degrees_of_freedom = (values.len() - 1) as f64;
    let centre = mean(values.clone());
    mean(values.map(|value| (value - centre).powi(2))) / degrees_of_freedom
}

/// The best setting, `a`, against the solver as it was given, `b`, on games that the search never saw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Confirmation {
    /// The games that both played. There are none if the best setting is the given one.
    pub games: u64,
    /// The mean merit of `a - b`.
    pub difference: f64,
    pub interval: Option<Interval>,
    pub verdict: Verdict,
    pub best_faulted: bool,
    pub given_faulted: bool,
}

impl Confirmation {
    /// A setting cannot differ from itself.
    pub(crate) const OF_GIVEN_SETTING: Self = Self {
        games: 0,
        difference: 0.0,
        interval: Some(Interval { low: 0.0, high: 0.0 }),
        verdict: Verdict::Undecided,
        best_faulted: false,
        given_faulted: false,
    };

    /// Both must have played at least one game.
    pub(crate) fn new([best, given]: &[Played; 2]) -> Self {
        let differences = || best.merits.iter().zip(&given.merits).map(|(a, b)| a - b);
        let interval = Interval::of_mean(differences());
        let verdict = match interval {
            _ if best.has_faulted && !given.has_faulted => Verdict::B,
            Some(Interval { low, .. }) if low > 0.0 => Verdict::A,
            Some(Interval { high, .. }) if high < 0.0 => Verdict::B,
            _ => Verdict::Undecided,
        };
        Self {
            games: differences().len() as u64,
            difference: mean(differences()),
            interval,
            verdict,
            best_faulted: best.has_faulted,
            given_faulted: given.has_faulted,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn luck_that_all_settings_share_is_told_from_their_own() {
        let alike = estimates(&[&[10.0, 30.0], &[15.0, 35.0]]);
        assert_eq!(alike[1], Estimate { merit: 25.0, own_variance: 0.0, shared_variance: 100.0 });
        let opposed = estimates(&[&[10.0, 30.0], &[35.0, 15.0]]);
        assert_eq!(opposed[1], Estimate { merit: 25.0, own_variance: 200.0, shared_variance: 0.0 });
    }

    #[test]
    fn an_interrupted_round_compares_its_settings_on_the_same_games() {
        let played = [vec![1.0, 3.0, 50.0, 50.0], vec![2.0, 4.0], vec![99.0], vec![]];
        let played = played.map(|merits| Played { merits, has_faulted: false });
        let trials = Trial::of_round(0, vec![Setting(vec![0.0]); 4], &played);
        assert_eq!(trials.iter().map(|trial| trial.estimate.unwrap().merit).collect::<Vec<_>>(), [2.0, 3.0]);
    }
}

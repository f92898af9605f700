//! How one solver loses, over all its games.

use arena_game::{Death, GameRecord, Outcome, Rules};
use serde::Serialize;

use super::trace::find_loop;
use crate::stats::Distribution;

/// How many of the worst games of each kind are kept.
const WORST_KEPT: usize = 3;

/// The ways not to win.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum LossKind {
    /// No move was legal, whatever the solver then answered.
    Trapped,
    /// It gave up with a legal move at hand.
    GaveUp,
    /// It made a fatal move with a legal one at hand.
    FatalMove,
    /// It stalled in a position that had come up before.
    Loop,
    /// It stalled in a new position.
    Wandered,
    /// It was still going at the cap on its moves.
    Capped,
    Fault,
}

impl LossKind {
    pub const ALL: [Self; 7] =
        [Self::Trapped, Self::GaveUp, Self::FatalMove, Self::Loop, Self::Wandered, Self::Capped, Self::Fault];

    fn of(rules: &Rules, record: &GameRecord) -> Option<Self> {
        Some(match record.outcome {
            Outcome::Won => return None,
            Outcome::Died(_) if record.ends_trapped(rules) => Self::Trapped,
            Outcome::Died(Death::GaveUp) => Self::GaveUp,
            Outcome::Died(_) => Self::FatalMove,
            Outcome::Stalled if find_loop(rules, record).is_some() => Self::Loop,
            Outcome::Stalled => Self::Wandered,
            Outcome::Capped => Self::Capped,
            Outcome::Fault(_) => Self::Fault,
        })
    }
}

/// Its size depends on the board, and not on the number of games.
#[derive(Clone, Debug, Default)]
pub struct Losses([LossGroup; LossKind::ALL.len()]);

/// The lost games of one kind.
#[derive(Clone, Debug, Default)]
pub struct LossGroup {
    /// The snake's last length in each game.
    pub lengths: Distribution,
    /// The few worst games, the worst first.
    pub worst: Vec<LostGame>,
}

/// Games are ordered from the worst: by the snake's last length, and then by number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LostGame {
    pub length: u32,
    pub game: u64,
}

impl Losses {
    /// Takes games in any order, and ignores wins.
    pub fn add(&mut self, rules: &Rules, record: &GameRecord) {
        let Some(kind) = LossKind::of(rules, record) else { return };
        let LossGroup { lengths, worst } = &mut self.0[kind as usize];
        let lost = LostGame { length: record.score + 1, game: record.game };
        lengths.add(lost.length.into());
        worst.insert(worst.partition_point(|&other| other < lost), lost);
        worst.truncate(WORST_KEPT);
    }

    /// Every kind, with or without games.
    pub fn groups(&self) -> impl Iterator<Item = (LossKind, &LossGroup)> {
        LossKind::ALL.into_iter().zip(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::samples::{self, Policy};

    fn kinds(size: &str, policy: Policy) -> Vec<LossKind> {
        let mut losses = Losses::default();
        (0..60)
            .map(|game| samples::trace(size, game, policy))
            .for_each(|trace| losses.add(&trace.rules, &trace.record));
        losses.groups().filter(|(_, group)| group.lengths.count() > 0).map(|(kind, _)| kind).collect()
    }

    #[test]
    fn each_player_loses_in_its_own_way() {
        assert_eq!(kinds("4x4", samples::round_the_board), []);
        assert_eq!(kinds("8x8", |_, _| None), [LossKind::GaveUp]);
        assert_eq!(kinds("8x8", |view, _| Some(view.heading())), [LossKind::FatalMove]);
        assert_eq!(kinds("8x8", samples::in_circles), [LossKind::Loop]);
        assert_eq!(kinds("10x10", samples::hungry), [LossKind::Trapped]);
        // A collision is no mistake where every move is one.
        assert_eq!(
            kinds("10x10", |view, rng| samples::hungry(view, rng).or(Some(view.heading()))),
            [LossKind::Trapped]
        );
    }
}

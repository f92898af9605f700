//! One number for a game, which compares across boards and does not depend on who else plays.

use crate::outcome::Outcome;
use crate::record::GameSummary;
use crate::rules::Rules;

impl Rules {
    /// The fruit eaten in this game, as a percentage of the fruit that there was to eat. A win adds par as a percentage of
    /// its moves, where par is about what a snake would need if it were never in its own way.
    ///
    /// `pace` is [`GameSummary::pace`]. For games whose starts are equally long, the mean score and the mean pace give the
    /// mean merit.
    pub fn merit(&self, game: u64, score: f64, pace: f64) -> f64 {
        let length = self.start_length(game);
        let eaten = score - (length - 1) as f64;
        let to_eat = (self.board.area() - length) as f64;
        let par = to_eat * f64::from(self.board.width() + self.board.height()) / 3.0;
        100.0 * (eaten / to_eat + par * pace)
    }
}

impl GameSummary {
    /// See [`Rules::merit`].
    pub fn merit(&self, rules: &Rules, game: u64) -> f64 {
        rules.merit(game, self.score.into(), self.pace())
    }

    /// One divided by the moves of a win, and zero for any other game.
    pub fn pace(&self) -> f64 {
        if self.outcome == Outcome::Won && self.moves > 0 { 1.0 / self.moves as f64 } else { 0.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn merit(start_length: u64, outcome: Outcome, score: u32, moves: u64) -> f64 {
        let mut rules = Rules::new("10".parse().unwrap(), 1);
        rules.variant.start_length = start_length;
        GameSummary { outcome, score, moves, nanos: 0, fuel: None }.merit(&rules, 0)
    }

    #[test]
    fn only_a_win_gains_from_being_quick() {
        assert_eq!(merit(1, Outcome::Stalled, 0, 0), 0.0);
        assert_eq!(merit(1, Outcome::Stalled, 33, 100), merit(1, Outcome::Stalled, 33, 9000));
        assert_eq!([660, 1320].map(|moves| merit(1, Outcome::Won, 99, moves)), [200.0, 150.0]);
    }

    #[test]
    fn only_what_was_left_to_do_counts() {
        assert_eq!([3, 51].map(|score| merit(4, Outcome::Capped, score, 100)), [0.0, 50.0]);
        assert_eq!(merit(4, Outcome::Won, 99, 640), 200.0);
    }
}

//! One number for a game, which compares across boards and does not depend on who else plays.

use solver_api::Board;

use crate::outcome::Outcome;
use crate::record::GameSummary;

/// The score as a percentage of the top score. A win adds par as a percentage of its moves, where par is about what a
/// snake would need if it were never in its own way.
///
/// `pace` is [`GameSummary::pace`]. The mean score and the mean pace of some games give their mean merit.
pub fn merit(board: Board, score: f64, pace: f64) -> f64 {
    let top_score = (board.area() - 1) as f64;
    let par = top_score * f64::from(board.width() + board.height()) / 3.0;
    100.0 * (score / top_score + par * pace)
}

impl GameSummary {
    /// See [`merit`].
    pub fn merit(&self, board: Board) -> f64 {
        merit(board, self.score.into(), self.pace())
    }

    /// One divided by the moves of a win, and zero for any other game.
    pub fn pace(&self) -> f64 {
        if self.outcome == Outcome::Won && self.moves > 0 { 1.0 / self.moves as f64 } else { 0.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn merit(outcome: Outcome, score: u32, moves: u64) -> f64 {
        GameSummary { outcome, score, moves, nanos: 0, fuel: None }.merit(Board::new(10, 10).unwrap())
    }

    #[test]
    fn only_a_win_gains_from_being_quick() {
        assert_eq!(merit(Outcome::Stalled, 0, 0), 0.0);
        assert_eq!(merit(Outcome::Stalled, 33, 100), merit(Outcome::Stalled, 33, 9000));
        assert_eq!([660, 1320].map(|moves| merit(Outcome::Won, 99, moves)), [200.0, 150.0]);
    }
}

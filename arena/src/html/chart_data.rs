//! What the report's charts show of one solver. Its size depends on the board, and not on the number of games.

use std::collections::BTreeMap;

use arena_game::{GameRecord, Outcome, Rules};
use serde::{Serialize, Serializer};

use super::tiles::tile_number;

#[derive(Debug, Default, Serialize)]
pub(super) struct ChartData {
    games_by_score: Vec<u64>,
    /// The moves from reaching each score to the next fruit. Moves that led to no fruit are not counted.
    moves_by_score: Vec<u64>,
    /// The fruit eaten at each score. A game eats none below that of its start.
    meals_by_score: Vec<u64>,
    /// By the number of the head's tile.
    #[serde(serialize_with = "as_pairs")]
    deaths: BTreeMap<i32, u64>,
}

impl ChartData {
    /// `record` must be true to `rules`.
    pub fn add(&mut self, rules: &Rules, record: &GameRecord) {
        let mut replay = record.replay(rules);
        let mut last_meal = 0;
        for meal in replay.by_ref().filter(|step| step.ate) {
            add_at(&mut self.moves_by_score, meal.score - 1, meal.made - last_meal);
            add_at(&mut self.meals_by_score, meal.score - 1, 1);
            last_meal = meal.made;
        }
        let game = replay.game();
        add_at(&mut self.games_by_score, game.position().score(), 1);
        if matches!(record.outcome, Outcome::Died(_)) {
            *self.deaths.entry(tile_number(rules.board, game.position().view().head())).or_default() += 1;
        }
    }
}

fn add_at(totals: &mut Vec<u64>, index: usize, amount: u64) {
    totals.resize(totals.len().max(index + 1), 0);
    totals[index] += amount;
}

fn as_pairs<S: Serializer>(map: &BTreeMap<i32, u64>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(map)
}

#[cfg(test)]
mod tests {
    use arena_analysis::{Trace, samples};

    use super::*;

    fn charts(traces: &[Trace]) -> ChartData {
        let mut charts = ChartData::default();
        traces.iter().for_each(|trace| charts.add(&trace.rules, &trace.record));
        charts
    }

    #[test]
    fn every_move_of_a_win_counts_towards_a_fruit() {
        let traces = [0, 1, 2].map(|game| samples::trace("4x4", game, samples::round_the_board));
        let charts = charts(&traces);
        assert_eq!(charts.games_by_score, [vec![0; 15], vec![3]].concat());
        assert_eq!(charts.moves_by_score[0], traces.iter().map(|trace| trace.timeline().meals()[0]).sum::<u64>());
        assert_eq!(charts.moves_by_score.iter().sum::<u64>(), traces.iter().map(|t| t.record.moves.len()).sum::<u64>());
        assert!(charts.deaths.is_empty());
    }

    #[test]
    fn a_death_counts_where_the_head_was() {
        let trace = samples::trace("9x4", 0, samples::clumsy);
        let head = trace.record.moves.iter().fold(trace.start.head, solver_api::Tile::step);
        assert_eq!(charts(&[trace.clone(), trace]).deaths, BTreeMap::from([(head.y * 9 + head.x, 2)]));
    }
}

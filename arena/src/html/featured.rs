//! The games that a report plays back: each solver's best, median and worst, and the losses that it names.

use anyhow::Result;
use arena_game::GameSummary;
use arena_results::Results;
use serde::Serialize;

use super::game::PageGame;
use crate::command_line::CommandLine;
use crate::postmortem;

/// The moves that a report holds in all, which take 2 MB. The longest games are left out to keep within it.
const MOVE_BUDGET: u64 = 6_000_000;

#[derive(Serialize)]
pub(super) struct Featured {
    title: &'static str,
    number: String,
    score: u32,
    moves: u64,
    command: String,
    game: Option<PageGame>,
}

/// A game's number and figures.
type NumberedGame = (u64, GameSummary);

/// The featured games of each solver. A solver that has no games gets an empty list.
///
/// `is_counted` takes a solver and a game's number, and `losses` lists such pairs. `command` takes a solver's label and a
/// game's number, and says how to see a game that is left out.
pub(super) fn choose(
    results: &Results,
    is_counted: &dyn Fn(usize, u64) -> bool,
    losses: &[(usize, u64)],
    command: &dyn Fn(&str, u64) -> CommandLine,
) -> Result<Vec<Vec<Featured>>> {
    let counted = |solver| results.summaries(solver).take_while(move |&(game, _)| is_counted(solver, game));
    let mut picks: Vec<_> = (0..results.solvers().len()).map(|solver| picks(counted(solver))).collect();
    for &(solver, game) in losses {
        if picks[solver].iter().all(|&(_, (picked, _))| picked != game) {
            picks[solver].extend(results.summary(solver, game).map(|summary| ("Lost", (game, summary))));
        }
    }
    let too_long = first_over_budget(picks.iter().flatten().map(|(_, (_, summary))| summary.moves).collect());
    let feature = |solver: usize, title, (game, summary): NumberedGame| {
        let label = &results.solvers()[solver].label;
        let record = if summary.moves < too_long { results.record(solver, game)? } else { None };
        let trace = record.map(|record| postmortem::trace(label, results.rules(), record)).transpose()?;
        Ok(Featured {
            title,
            number: game.to_string(),
            score: summary.score,
            moves: summary.moves,
            command: command(label, game).to_string(),
            game: trace.as_ref().map(PageGame::new),
        })
    };
    let by_solver = picks.into_iter().enumerate();
    by_solver
        .map(|(solver, picks)| picks.into_iter().map(|(title, game)| feature(solver, title, game)).collect())
        .collect()
}

fn picks(games: impl Iterator<Item = NumberedGame> + Clone) -> Vec<(&'static str, NumberedGame)> {
    let last = games.clone().count().saturating_sub(1);
    let ranks = if last == 0 { vec![("Only", 0)] } else { vec![("Best", last), ("Median", last / 2), ("Worst", 0)] };
    ranks.into_iter().filter_map(|(title, rank)| Some((title, nth_worst(games.clone(), rank)?))).collect()
}

/// Orders games by score, and then the quicker above the slower.
fn quality((_, summary): &NumberedGame) -> u64 {
    u64::from(summary.score) << 32 | u64::from(u32::MAX).saturating_sub(summary.moves)
}

/// The first game with the quality of the `n`th worst. It bisects on quality, so as to keep no list of the games.
fn nth_worst(mut games: impl Iterator<Item = NumberedGame> + Clone, n: usize) -> Option<NumberedGame> {
    let qualities = games.clone().map(|game| quality(&game));
    let (mut low, mut high) = (qualities.clone().min()?, qualities.clone().max()?);
    while low < high {
        let middle = low.midpoint(high);
        if qualities.clone().filter(|&quality| quality <= middle).count() > n {
            high = middle
        } else {
            low = middle + 1
        }
    }
    games.find(|game| quality(game) == low)
}

/// Games of the returned length or more are left out, so that the rest fit.
fn first_over_budget(mut lengths: Vec<u64>) -> u64 {
    lengths.sort_unstable();
    let mut total = 0;
    let over = lengths.into_iter().find(|length| {
        total += length;
        total > MOVE_BUDGET
    });
    over.unwrap_or(u64::MAX)
}

#[cfg(test)]
mod tests {
    use arena_game::Outcome;

    use super::*;

    fn picked(games: &[(u32, u64)]) -> Vec<u64> {
        let summary = |&(score, moves)| GameSummary { outcome: Outcome::Stalled, score, moves, nanos: 0, fuel: None };
        picks((0..).zip(games.iter().map(summary))).into_iter().map(|(_, (game, _))| game).collect()
    }

    #[test]
    fn games_rank_by_score_and_then_by_fewer_moves() {
        assert_eq!(picked(&[(9, 70), (2, 5), (9, 60), (2, 8), (5, 999)]), [2, 4, 3]);
        assert_eq!(picked(&[(0, 0)]), [0]);
        assert_eq!(picked(&[]), [0; 0]);
    }

    #[test]
    fn the_longest_games_are_left_out_first() {
        assert_eq!(first_over_budget(vec![67_000_000, 300, 4_000_000, 3_000_000]), 4_000_000);
        assert_eq!(first_over_budget(vec![200_000; 30]), u64::MAX);
    }
}

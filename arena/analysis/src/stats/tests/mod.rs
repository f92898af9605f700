//! Batches whose right verdict is plain.

mod gate_simulation;
mod simulation;
mod suite_simulation;

use arena_game::{Fault, GameSummary};

use super::*;
use crate::samples::{classic, died, faulted, tally, won};

fn compare(games: u64, row: impl Fn(u64) -> [GameSummary; 2]) -> Comparison {
    tally(games, false, row).comparisons()[0]
}

#[test]
fn no_game_or_one_gives_no_interval() {
    for (games, difference) in [(0, None), (1, Some(90.0))] {
        let pair = compare(games, |_| [won(500), died(9)]);
        assert_eq!((pair.difference, pair.interval, pair.verdict), (difference, None, Verdict::Undecided));
    }
}

#[test]
fn a_constant_lead_needs_as_many_games_as_the_sign_test() {
    assert_eq!(compare(5, |_| [won(500), died(9)]).verdict, Verdict::Undecided);
    assert_eq!(compare(6, |_| [won(500), died(9)]).verdict, Verdict::A);
}

#[test]
fn a_few_odd_games_among_many_ties_decide_nothing() {
    for (losses, verdict) in [(1, Verdict::Undecided), (5, Verdict::Undecided), (6, Verdict::B)] {
        let pair = compare(5000, |game| [if game < losses { died(20) } else { won(500) }, won(900)]);
        assert_eq!((pair.metric, pair.verdict), (Metric::Score, verdict), "{losses} losses");
    }
}

#[test]
fn fewer_moves_win_where_both_won_every_game() {
    let pair = compare(100, |game| [won(500 + game), won(900)]);
    assert_eq!((pair.metric, pair.difference, pair.verdict), (Metric::Moves, Some(-350.5), Verdict::A));
    assert_eq!((pair.a_better, pair.b_better), (100, 0));
}

#[test]
fn a_huge_lead_costs_the_spread_no_precision() {
    let width = |lead: u64| {
        let interval = compare(1000, |game| [won(lead + game % 50), won(0)]).interval.unwrap();
        interval.high - interval.low
    };
    assert!((width(4_000_000_000) - width(0)).abs() < 1e-5);
}

#[test]
fn a_solver_against_itself_is_never_decided() {
    let mut tally = Tally::new(&classic(), 2, true);
    for game in 0..5000 {
        tally.add_row(game, &[Some(died(game as u32 % 40)); 2]);
        assert!(!tally.is_decided());
    }
    let pair = tally.comparisons()[0];
    assert_eq!((pair.difference, pair.verdict, pair.games_to_settle), (Some(0.0), Verdict::Undecided, None));
}

#[test]
fn stopping_needs_fifty_games_and_every_pair() {
    assert!(!tally(49, true, |_| [won(500), died(9)]).is_decided());
    assert!(tally(50, true, |_| [won(500), died(9)]).is_decided());
    assert!(!tally(500, true, |_| [won(500), died(9), died(9)]).is_decided());
    assert!(!tally(500, true, |_| [won(500)]).is_decided());
}

#[test]
fn a_withdrawn_solver_gets_no_verdict_and_holds_nobody_up() {
    let tally = tally(100, true, |game| {
        let is_fault = game != 9 && game < 30;
        [if is_fault { faulted(Fault::Panic) } else { died(50) }, won(500), died(9)]
    });
    let totals = &tally.totals()[0];
    assert_eq!((totals.withdrawn_after, totals.games, totals.faults(), totals.died()), (Some(19), 20, 19, 1));
    let pair = tally.comparisons()[0];
    assert_eq!((pair.games, pair.interval, pair.verdict), (20, None, Verdict::Undecided));
    assert_eq!(tally.ranking(), [1, 2]);
    assert!(tally.is_decided());
}

#[test]
fn the_games_in_common_outrank_the_averages() {
    let mut tally = Tally::new(&classic(), 2, false);
    for game in 0..100 {
        tally.add_row(game, &if game < 50 { [Some(died(10)), Some(died(20))] } else { [Some(died(90)), None] });
    }
    assert_eq!(tally.ranking(), [1, 0]);
}

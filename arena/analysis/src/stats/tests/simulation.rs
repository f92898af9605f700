//! Seeded batches between made-up solvers whose true difference is known. `--nocapture` prints the figures.

use arena_game::GameSummary;
use solver_api::Rng;

use crate::samples::{classic, died, won};
use crate::{Metric, Tally, Verdict};

const RUNS: u32 = 4000;
const FIXED_SIZES: [u64; 4] = [8, 20, 100, 500];
const LONGEST_SEQUENTIAL: u64 = 1000;

type Player = fn(&mut Rng) -> GameSummary;

/// Scores like `greedy`'s: mean 22.5, standard deviation 6.
fn bell(rng: &mut Rng) -> GameSummary {
    died((0..5).map(|_| rng.below(10) as u32).sum())
}

/// A long tail to the right, with mean 10.
fn skewed(rng: &mut Rng) -> GameSummary {
    died((0..).take_while(|_| rng.below(11) > 0).count() as u32)
}

/// Wins in 1,000 moves on average.
fn winner(rng: &mut Rng) -> GameSummary {
    won(900 + (rng.below(101) + rng.below(101)) as u64)
}

/// Loses one game in `ODDS`, so that a pair of them is compared by moves at first and by score later.
fn fallible<const ODDS: usize>(rng: &mut Rng) -> GameSummary {
    if rng.below(ODDS) == 0 { died(49) } else { winner(rng) }
}

/// Loses often but narrowly, for the same mean score as `fallible::<100>`.
fn narrow_loser(rng: &mut Rng) -> GameSummary {
    if rng.below(4) == 0 { died(97) } else { winner(rng) }
}

/// The share of runs in which any interval missed the truth, which for equal players is a false verdict.
/// `lead` is the true difference in score; the players' moves never truly differ.
fn miss_rate(players: &[Player], lead: f64, games: u64, sequential: bool) -> f64 {
    let mut rng = Rng::new(games);
    let mut row = vec![None; players.len()];
    let is_wrong = |_: &u32| {
        let mut tally = Tally::new(&classic(), players.len(), sequential);
        for game in 0..games {
            row.iter_mut().zip(players).for_each(|(cell, player)| *cell = Some(player(&mut rng)));
            tally.add_row(game, &row);
            if sequential && tally.is_decided() {
                break;
            }
        }
        tally.comparisons().iter().any(|pair| {
            assert_eq!(pair.verdict == Verdict::Undecided, pair.interval.is_none_or(|interval| interval.contains(0.0)));
            let truth = if pair.metric == Metric::Score { lead } else { 0.0 };
            pair.interval.is_some_and(|interval| !interval.contains(truth))
        })
    };
    (0..RUNS).filter(is_wrong).count() as f64 / f64::from(RUNS)
}

#[expect(clippy::print_stdout)]
fn miss_rates(name: &str, players: &[Player], lead: f64) -> ([f64; 4], f64) {
    let fixed = FIXED_SIZES.map(|games| miss_rate(players, lead, games, false));
    let sequential = miss_rate(players, lead, LONGEST_SEQUENTIAL, true);
    println!("{name}: {fixed:?} at {FIXED_SIZES:?} games, {sequential} until decided");
    (fixed, sequential)
}

#[track_caller]
fn assert_rarely_wrong(name: &str, players: &[Player], lead: f64) {
    let (fixed, sequential) = miss_rates(name, players, lead);
    assert!(fixed.iter().all(|&rate| rate <= 0.05) && sequential <= 0.05, "{name}: {fixed:?}, {sequential}");
}

#[test]
fn equal_solvers_are_rarely_declared_different() {
    assert_rarely_wrong("equal, bell-shaped", &[bell, bell], 0.0);
    assert_rarely_wrong("equal, skewed", &[skewed, skewed], 0.0);
}

#[test]
fn equal_winners_are_rarely_declared_different_on_either_metric() {
    assert_rarely_wrong("equal, always winning", &[winner, winner], 0.0);
    assert_rarely_wrong("equal, losing 1 in 20", &[fallible::<20>, fallible::<20>], 0.0);
    assert_rarely_wrong("equal, losing 1 in 1,000", &[fallible::<1000>, fallible::<1000>], 0.0);
}

#[test]
fn many_equal_solvers_share_the_one_risk() {
    assert_rarely_wrong("six equal", &[bell as Player; 6], 0.0);
}

#[test]
fn intervals_cover_a_true_difference() {
    assert_rarely_wrong("2 points apart", &[|rng| died(bell(rng).score + 2), bell], 2.0);
}

#[test]
fn intervals_cover_lopsided_differences_from_twenty_games() {
    let (fixed, sequential) = miss_rates("skewed against constant", &[skewed, |_| died(7)], 3.0);
    assert!(fixed[1..].iter().all(|&rate| rate <= 0.05) && sequential <= 0.05, "{fixed:?}, {sequential}");
}

/// No interval from a small batch can know of a failure that has not happened yet, but stopping must not seek it out.
#[test]
fn stopping_waits_for_rare_collapses() {
    let (fixed, sequential) = miss_rates("rare collapse against narrow losses", &[fallible::<100>, narrow_loser], 0.0);
    assert!(fixed[3] <= 0.05 && sequential <= 0.05, "{fixed:?}, {sequential}");
}

#[test]
fn the_forecast_number_of_games_usually_settles_it() {
    let mut rng = Rng::new(1);
    let mut draw = || [bell(&mut rng).score, bell(&mut rng).score];
    let compare = |scores: &[[u32; 2]]| {
        let mut tally = Tally::new(&classic(), 2, false);
        (0..).zip(scores).for_each(|(game, &[a, b])| tally.add_row(game, &[Some(died(a + 1)), Some(died(b))]));
        tally.comparisons()[0]
    };
    // Mirrored games give the pilot exactly the true lead of one point.
    let pilot: Vec<_> = (0..50).map(|_| draw()).flat_map(|[a, b]| [[a, b], [b, a]]).collect();
    let games = compare(&pilot).games_to_settle.unwrap();
    let settled = (0..200).filter(|_| compare(&(0..games).map(|_| draw()).collect::<Vec<_>>()).verdict == Verdict::A);
    let settled = settled.count();
    assert!((130..196).contains(&settled), "{settled} of 200 batches of {games} games");
}

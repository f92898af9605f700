//! Seeded gates between made-up builds whose true difference is known. `--nocapture` prints the figures.

use arena_game::GameSummary;
use solver_api::Rng;

use crate::samples::{classic, died, won};
use crate::{Gate, GateVerdict};

const RUNS: usize = 1000;
const MOST_GAMES: u64 = 5000;

/// One point of score on the 10×10 board is this much merit.
const POINT: f64 = 100.0 / 99.0;
/// The merit of `won(1100)`.
const WIN: f64 = 160.0;

/// Gives the new build's result and the baseline's.
type Builds = fn(&mut Rng) -> [GameSummary; 2];

fn gate(builds: Builds, margin: f64, games: u64, rng: &mut Rng) -> Gate {
    let mut gate = Gate::new(&classic(), margin);
    while gate.games() < games && gate.verdict() == GateVerdict::Undecided {
        let [new, old] = builds(rng);
        gate.add(gate.games(), &new, &old);
    }
    gate
}

/// The share of runs that passed, and the share that were called worse.
#[expect(clippy::print_stdout)]
fn rates(name: &str, builds: Builds, margin: f64) -> (f64, f64) {
    let mut rng = Rng::new(1);
    let mut gates: Vec<_> = (0..RUNS).map(|_| gate(builds, margin, MOST_GAMES, &mut rng)).collect();
    gates.sort_by_key(Gate::games);
    let share = |verdict| gates.iter().filter(|gate| gate.verdict() == verdict).count() as f64 / RUNS as f64;
    let (passed, worse) = (share(GateVerdict::Passed), share(GateVerdict::Worse));
    println!("{name}: {passed} passed, {worse} worse, median {} games", gates[RUNS / 2].games());
    (passed, worse)
}

/// A score like `greedy`'s, with a standard deviation of 6.
fn bell(rng: &mut Rng) -> u32 {
    (0..5).map(|_| rng.below(10) as u32).sum()
}

fn one_in(rng: &mut Rng, odds: usize) -> bool {
    rng.below(odds) == 0
}

#[test]
fn a_build_that_is_worse_by_the_margin_rarely_passes() {
    let cases: [(&str, Builds, f64); 6] = [
        ("a little worse, with noise", |rng| [died(bell(rng)), died(bell(rng) + rng.below(2) as u32)], POINT / 2.0),
        ("a point lost in every other game", |rng| [died(30), died(30 + rng.below(2) as u32)], POINT / 2.0),
        ("a winner that collapses", |rng| [if one_in(rng, 320) { died(0) } else { won(1100) }, won(1100)], WIN / 320.0),
        ("a loser that collapses", |rng| [died(if one_in(rng, 60) { 0 } else { 30 }), died(30)], POINT / 2.0),
        ("a rare win lost", |rng| [died(0), if one_in(rng, 320) { won(1100) } else { died(0) }], WIN / 320.0),
        // It gains 6 merit in 22 games of 23, and loses 160 in the other.
        ("quicker, but collapses", |rng| [if one_in(rng, 23) { died(0) } else { won(1000) }, won(1100)], 28.0 / 23.0),
    ];
    for (name, builds, margin) in cases {
        let (passed, worse) = rates(name, builds, margin);
        assert!(passed <= 0.05 && worse <= 0.05, "{name}: {passed} passed, {worse} worse");
    }
}

#[test]
fn a_clear_case_gets_its_verdict() {
    assert_eq!(rates("the same wins", |_| [won(1100); 2], 0.5), (1.0, 0.0));
    assert_eq!(rates("the same losses", |rng| [died(bell(rng)); 2], 0.5), (1.0, 0.0));
    assert_eq!(rates("5 points better", |rng| [died(bell(rng) + 5), died(bell(rng))], 0.5), (1.0, 0.0));
    assert_eq!(rates("5 points worse", |rng| [died(bell(rng)), died(bell(rng) + 5)], 0.5), (0.0, 1.0));
    assert!(rates("equal, with noise", |rng| [died(bell(rng)), died(bell(rng))], 0.5).0 > 0.7);
}

#[test]
fn the_forecast_number_of_games_passes_a_build_that_plays_alike() {
    let cases: [Builds; 2] = [|rng| [won(900 + rng.below(200) as u64); 2], |rng| [died(bell(rng)); 2]];
    let mut rng = Rng::new(1);
    for (builds, margin) in cases.into_iter().flat_map(|builds| [0.05, 0.5, 3.0].map(|margin| (builds, margin))) {
        let games = gate(builds, margin, 10, &mut rng).games_to_pass().unwrap();
        let longer = gate(builds, margin, games, &mut rng);
        assert!(longer.verdict() == GateVerdict::Passed && longer.games() > games / 2, "{games}: {longer:?}");
    }
    let mut forecast = |builds: Builds, margin| gate(builds, margin, 10, &mut rng).games_to_pass();
    assert_eq!(forecast(|_| [died(9); 2], 0.5), Some(1500));
    assert_eq!(forecast(|_| [died(9), died(10)], 0.5), Some(1500));
    assert_eq!(forecast(|_| [died(9); 2], 0.0), None);
}

//! Seeded batches on a suite, whose games share positions and take them in a fixed order. `--nocapture` prints the figures.

use arena_game::{GameSummary, Rules, Start, Suite};
use solver_api::Rng;

use crate::samples::{classic, died, won};
use crate::{Gate, GateVerdict, Tally};

const RUNS: u32 = 500;
const MOST_GAMES: u64 = 2000;

/// Gives two solvers' results from a position, which is in the first half of the suite or not. Over a whole pass the two
/// are equally good.
type Players = fn(bool, &mut Rng) -> [GameSummary; 2];

const CASES: [(&str, Players); 3] = [
    ("equal everywhere", |is_early, rng| [(); 2].map(|()| died(if is_early { 10 } else { 60 } + rng.below(20) as u32))),
    ("each 2 points better in one half", |is_early, rng| {
        [is_early, !is_early].map(|leads| died(2 * u32::from(leads) + rng.below(20) as u32))
    }),
    ("each winning more in one half", |is_early, rng| {
        [is_early, !is_early].map(|leads| if rng.below(10) < if leads { 9 } else { 1 } { won(1100) } else { died(0) })
    }),
];

fn rules(positions: u64) -> Rules {
    let diagram = format!("R.........\n{}\n", "..........\n".repeat(9));
    let mut rules = classic();
    rules.variant.start = Start::Positions(Suite::parse("file", &diagram.repeat(positions as usize)).unwrap());
    rules
}

fn gives_a_false_verdict(rules: &Rules, sequential: bool, mut play: impl FnMut(u64) -> [GameSummary; 2]) -> bool {
    let mut tally = Tally::new(rules, 2, sequential);
    for game in 0..MOST_GAMES {
        tally.add_row(game, &play(game).map(Some));
        if sequential && tally.is_decided() {
            break;
        }
    }
    tally.comparisons()[0].interval.is_some_and(|interval| !interval.contains(0.0))
}

/// Without a margin, an equal solver is on the very edge, and either verdict is false.
fn passes_the_gate(rules: &Rules, mut play: impl FnMut(u64) -> [GameSummary; 2]) -> bool {
    let mut gate = Gate::new(rules, 0.0);
    for game in 0..MOST_GAMES {
        let [new, old] = play(game);
        gate.add(game, &new, &old);
    }
    gate.verdict() == GateVerdict::Passed
}

#[test]
#[expect(clippy::print_stdout)]
fn equal_solvers_are_rarely_parted_however_the_suite_is_ordered() {
    let mut rng = Rng::new(1);
    for (positions, (name, players)) in [4, 100, 1000].into_iter().flat_map(|count| CASES.map(|case| (count, case))) {
        let rules = rules(positions);
        let mut play = |game: u64| players(game % positions < positions / 2, &mut rng);
        let mut wrong = [0; 3];
        for _ in 0..RUNS {
            wrong[0] += u32::from(gives_a_false_verdict(&rules, false, &mut play));
            wrong[1] += u32::from(gives_a_false_verdict(&rules, true, &mut play));
            wrong[2] += u32::from(passes_the_gate(&rules, &mut play));
        }
        let rates = wrong.map(|runs| f64::from(runs) / f64::from(RUNS));
        println!("{positions} positions, {name}: {rates:?} at a fixed size, until decided and at the gate");
        // That is two standard errors above 5%.
        assert!(rates.iter().all(|&rate| rate <= 0.07), "{positions} positions, {name}: {rates:?}");
    }
}

/// This is why both stop only at the end of a pass.
#[test]
fn a_stop_within_a_pass_would_be_wrong() {
    let mut rng = Rng::new(2);
    let mut play = |game: u64| CASES[2].1(game % 1000 < 500, &mut rng);
    assert!(gives_a_false_verdict(&classic(), true, &mut play) && passes_the_gate(&classic(), &mut play));
}

//! The search, on simulated solvers.

mod planted;
mod simulation;

use std::collections::BTreeSet;

use arena_analysis::Verdict;
use arena_tune::{BUDGETS, MOST_OPTIONS};

use self::planted::Shape;
use self::simulation::Simulation;

#[test]
fn it_ends_far_nearer_the_optimum_than_random_search() {
    const BUDGET: u64 = 5000;
    for options in [2, 4, 8] {
        let mut tuned = 0.0;
        let mut random = 0.0;
        for (seed, shape) in (0..).zip(Shape::WITH_OPTIMUM) {
            let mut simulation = Simulation::new(shape, options, seed);
            tuned += simulation.loss_of_tuning(BUDGET);
            random += simulation.loss_of_random_search(BUDGET, 50);
        }
        assert!(tuned < 0.7 * random, "{options} options: {tuned} against {random}");
    }
}

#[test]
fn luck_is_confirmed_as_a_gain_in_at_most_one_run_of_twenty() {
    let confirms_luck =
        |&seed: &u64| Simulation::new(Shape::Flat, 2, seed).tune(300).confirmation.unwrap().verdict == Verdict::A;
    let false_gains = (0..400).filter(confirms_luck).count();
    assert!(false_gains <= 20, "{false_gains} of 400");
}

#[test]
fn the_budget_holds_and_no_game_is_used_in_two_rounds() {
    let small_budgets = (*BUDGETS.start()..400).step_by(23);
    for (budget, options) in small_budgets.zip([1, 3, MOST_OPTIONS].into_iter().cycle()).chain([(3000, 4)]) {
        let mut simulation = Simulation::new(Shape::Bowl, options, budget);
        let tuning = simulation.tune(budget);
        let mut seen = BTreeSet::new();
        let mut played = 0;
        for (settings, games) in simulation.requests {
            assert!(games.clone().all(|game| seen.insert(game)));
            played += (settings.len() * games.count()) as u64;
        }
        assert!(tuning.games == played && played <= budget && tuning.confirmation.is_some(), "{budget}: {tuning:?}");
    }
}

#[test]
fn poor_settings_play_few_games() {
    let mut simulation = Simulation::new(Shape::Bowl, 2, 1);
    let tuning = simulation.tune(5000);
    let is_poor = |values: &[f64]| simulation.solver.loss(values).unwrap() > 8.0;
    let poor_games =
        simulation.requests.iter().rev().skip(1).map(|(settings, games)| {
            settings.iter().filter(|setting| is_poor(&setting.0)).count() * games.clone().count()
        });
    let poor_games: usize = poor_games.sum();
    assert!(0 < poor_games && poor_games < tuning.games as usize / 10, "{poor_games}");
}

#[test]
fn an_effect_is_near_the_true_one() {
    let mut simulation = Simulation::new(Shape::Bowl, 2, 2);
    let best = simulation.tune(20_000).best.unwrap();
    for (option, ends) in [[0.0, 1.0], [0.0, 20.0]].into_iter().enumerate() {
        let loss_at = |end: f64| {
            let mut values = simulation.solver.optimum.clone();
            values[option] = end;
            simulation.solver.loss(&values).unwrap()
        };
        let truth = loss_at(ends[0]).max(loss_at(ends[1]));
        assert!((0.6..1.4).contains(&(best.effects[option] / truth)), "{best:?} against {truth}");
    }
}

#[test]
fn an_interruption_keeps_the_best_so_far_and_confirms_nothing() {
    for patience in 0..3 {
        let mut simulation = Simulation::new(Shape::Bowl, 2, 3);
        simulation.patience = patience;
        let tuning = simulation.tune(2000);
        assert_eq!(simulation.requests.len(), patience);
        assert_eq!((tuning.best.is_some(), tuning.confirmation), (patience > 0, None));
    }
}

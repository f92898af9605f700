//! Prints the figures of `docs/tuning.md`: how near the search comes to a planted optimum, and how often it confirms luck.
//!
//! The arguments are the first seed and the number of seeds.

#[path = "../tests/search/planted.rs"]
mod planted;
#[path = "../tests/search/simulation.rs"]
mod simulation;

use arena_analysis::Verdict;

use self::planted::Shape;
use self::simulation::Simulation;

const BUDGET: u64 = 20_000;

fn main() {
    let argument = |place, default| std::env::args().nth(place).map_or(default, |text| text.parse().expect("a number"));
    let first: u64 = argument(1, 0);
    let count = argument(2, 9);

    println!("shape      options    tune  random");
    for shape in Shape::WITH_OPTIMUM {
        for options in [2, 4, 8] {
            let mean = |loss: fn(Simulation) -> f64| {
                (first..first + count).map(|seed| loss(Simulation::new(shape, options, seed))).sum::<f64>()
                    / count as f64
            };
            let tuned = mean(|mut simulation| simulation.loss_of_tuning(BUDGET));
            let random = mean(|simulation| simulation.loss_of_random_search(BUDGET, 100));
            println!("{:10} {options:7} {tuned:7.3} {random:7.3}", format!("{shape:?}"));
        }
    }

    let confirms_luck = |&seed: &u64| {
        let tuning = Simulation::new(Shape::Flat, 2, seed).tune(1000);
        tuning.confirmation.is_some_and(|confirmation| confirmation.verdict == Verdict::A)
    };
    println!("false gains in 1000 runs: {}", (first..first + 1000).filter(confirms_luck).count());
}

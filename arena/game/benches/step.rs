//! The cost of the game itself, with no solver: `cargo bench --bench step`.

use std::hint::black_box;

use arena_game::{Game, Rules};
use criterion::{BenchmarkId, Criterion, Throughput, criterion_main};
use solver_api::{Board, Rng};

fn rules(side: i32) -> Rules {
    Rules::new(Board::new(side, side).expect("a valid size"), 1)
}

fn benches() {
    let mut criterion = Criterion::default().configure_from_args();
    for side in [10, 30, 128] {
        let (mut game, mut rng, mut moves) = (Game::new(&rules(side), 0), Rng::new(1), Vec::new());
        while let Some(direction) = rng.choose(game.position().view().legal_moves())
            && game.step(direction).is_none()
        {
            moves.push(direction);
        }

        let mut group = criterion.benchmark_group("game");
        group.bench_function(BenchmarkId::new("start", side), |bencher| {
            bencher.iter(|| Game::new(&rules(side), black_box(0)));
        });
        group.throughput(Throughput::Elements(moves.len() as u64));
        group.bench_function(BenchmarkId::new("steps", side), |bencher| {
            let replay = |game: &mut Game| moves.iter().find_map(|&direction| game.step(direction));
            bencher.iter_batched_ref(|| Game::new(&rules(side), 0), replay, criterion::BatchSize::LargeInput);
        });
    }
}

criterion_main!(benches);

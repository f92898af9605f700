//! The searches, over every position of a game of `shortest`. Throughput counts positions.

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion, Throughput};
use solver_api::{Board, Position, Rng, View};
use solver_search::{AStar, Flood, Follower, Generator, Longest, Queue, Regen, Scout};

/// Keeps the positions of a large board within memory.
const MOST_POSITIONS: usize = 1000;

fn game(board: Board) -> Vec<Position> {
    let mut rng = Rng::new(1);
    let mut follower = Follower::new(Flood::new(), Regen::Tick, Rng::new(2));
    let mut position = Position::random_start(board, &mut rng);
    let mut positions = Vec::new();
    while positions.len() < MOST_POSITIONS {
        if position.fruit().is_none() {
            position.place_random_fruit(&mut rng);
        }
        positions.push(position.clone());
        if follower.next_move(&position.view()).is_none_or(|step| position.advance(step).is_err()) {
            break;
        }
    }
    positions
}

fn bench<T>(criterion: &mut Criterion, name: &str, game: &[Position], mut search: impl FnMut(&View, &mut Rng) -> T) {
    let mut group = criterion.benchmark_group(name);
    group.throughput(Throughput::Elements(game.len() as u64));
    group.bench_function(BenchmarkId::from_parameter(game[0].board()), |bencher| {
        bencher.iter(|| {
            // The random numbers that played the game, so that `first_step` makes the moves that were made.
            let mut rng = Rng::new(2);
            for position in game {
                black_box(search(&position.view(), &mut rng));
            }
        });
    });
}

fn route_length(mut generator: impl Generator) -> impl FnMut(&View, &mut Rng) -> Option<usize> {
    move |view, rng| generator.route(view, rng).map(<[_]>::len)
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    for side in [10, 30, 128] {
        let game = game(Board::new(side, side).expect("the side is in range"));
        let (mut flood, mut scout) = (Flood::new(), Scout::new());
        bench(&mut criterion, "flood/first_step", &game, |view, rng| {
            flood.first_step(view, rng).or_else(|| rng.choose(view.legal_moves()))
        });
        bench(&mut criterion, "flood/route", &game, route_length(Flood::new()));
        bench(&mut criterion, "queue/route", &game, route_length(Queue::new()));
        bench(&mut criterion, "astar/route", &game, route_length(AStar::new()));
        bench(&mut criterion, "longest/route", &game, route_length(Longest::new()));
        bench(&mut criterion, "scout/after_move", &game, |view, _| scout.after_move(view, view.heading()));
    }
    criterion.final_summary();
}

//! Positions to test on, and a naive search to compare with.

use std::collections::{HashMap, VecDeque};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use solver_api::{Board, Direction, Position, Rng, Tile, View};

pub fn config(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

/// Mostly small boards, and those whose rows end on or next to the edge of a machine word.
pub fn boards() -> impl Strategy<Value = Board> {
    let awkward_widths = prop::sample::select(vec![29, 30, 31, 46, 47, 61, 62, 63, 125, 126, 127, 128]);
    let sizes = prop_oneof![
        2 => Just((10, 10)),
        4 => (2..=16, 2..=16),
        3 => (awkward_widths, 2..=7),
        1 => (2..=5, 17..=128),
        1 => (17..=40, 17..=40),
    ];
    sizes.prop_map(|(width, height)| Board::new(width, height).unwrap())
}

pub fn start(board: Board, rng: &mut Rng) -> Position {
    let mut position = Position::random_start(board, rng);
    position.place_random_fruit(rng);
    position
}

/// Every fourth position of a short game in which the snake wanders and is often fed, so that it soon gets in its own
/// way.
pub fn positions(board: Board, seed: u64) -> Vec<Position> {
    let mut rng = Rng::new(seed);
    let mut position = start(board, &mut rng);
    let mut positions = vec![position.clone()];
    while let Some(turn) = rng.choose(position.view().legal_moves()).filter(|_| positions.len() < 30) {
        let (head, heading) = (position.view().head(), position.view().heading());
        let way = if rng.below(3) > 0 && position.view().legal_moves().contains(heading) { heading } else { turn };
        if rng.below(2) == 0 {
            let _ = position.place_fruit(head.step(way));
        }
        position.advance(way).unwrap();
        position.place_random_fruit(&mut rng);
        if position.view().tick().is_multiple_of(4) {
            positions.push(position.clone());
        }
    }
    positions
}

/// The fewest moves to each open tile in reach, for a snake that starts with one of `first_moves`.
pub fn distances(view: &View, first_moves: impl IntoIterator<Item = Direction>) -> HashMap<Tile, usize> {
    let mut distances = HashMap::new();
    let mut queue: VecDeque<_> = first_moves.into_iter().map(|way| (view.head().step(way), 1)).collect();
    while let Some((tile, distance)) = queue.pop_front() {
        if view.is_open(tile) && !distances.contains_key(&tile) {
            distances.insert(tile, distance);
            queue.extend(Direction::ALL.map(|way| (tile.step(way), distance + 1)));
        }
    }
    distances
}

pub fn distance_to_fruit(view: &View) -> Option<usize> {
    distances(view, view.legal_moves()).get(&view.fruit()).copied()
}

/// The position at the end of `route`, unless the rules forbid it.
pub fn walk(position: &Position, route: &[Tile]) -> Option<Position> {
    let mut position = position.clone();
    for &tile in route {
        position.advance(position.view().head().direction_to(tile)?).ok()?;
    }
    Some(position)
}

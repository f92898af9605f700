use proptest::prelude::*;
use solver_api::{Direction, Position, Rng, Tile};
use solver_search::Scout;

use crate::support::{boards, config, distances, positions, walk};

/// The area and the distance to the tail.
fn naive_outlook(position: &Position) -> (usize, Option<u32>) {
    let view = position.view();
    let mut ahead = distances(&view, view.legal_moves());
    if view.legal_moves().any(|way| view.head().step(way) == view.tail()) {
        ahead.insert(view.head(), 0);
    }
    let beside_tail = Direction::ALL.iter().filter_map(|&way| ahead.get(&view.tail().step(way))).min();
    let no_tail = position.is_won() || position.score() == 0;
    (distances(&view, Direction::ALL).len(), if no_tail { Some(0) } else { beside_tail.map(|&moves| moves as u32 + 1) })
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn an_outlook_is_what_playing_the_route_shows(board in boards(), seed: u64) {
        let (mut scout, mut rng) = (Scout::new(), Rng::new(seed));
        for position in positions(board, seed) {
            let mut end = position.clone();
            let mut route = Vec::new();
            for _ in 0..rng.below(12) {
                let careless = rng.choose(Direction::ALL).filter(|_| rng.below(15) == 0);
                let way = careless.or_else(|| rng.choose(end.view().legal_moves())).unwrap_or(Direction::Up);
                route.push(end.view().head().step(way));
                if end.advance(way).is_err() {
                    break;
                }
            }
            let outlook = scout.after_route(&position.view(), &route).map(|outlook| (outlook.area, outlook.tail_distance));
            prop_assert_eq!(outlook, walk(&position, &route).as_ref().map(naive_outlook), "{:?} in {:?}", route, position);
        }
    }
}

#[test]
fn one_scout_serves_boards_of_different_sizes() {
    let mut scout = Scout::new();
    for size in ["40x40", "20x20", "10x10", "2x2", "70x4"] {
        for position in positions(size.parse().unwrap(), 1) {
            let outlook = scout.after_route(&position.view(), &[]).unwrap();
            assert_eq!((outlook.area, outlook.tail_distance), naive_outlook(&position), "{position:?}");
        }
    }
}

#[test]
fn a_route_with_a_jump_has_no_outlook() {
    let position: Position = "R . . \n . . *".parse().unwrap();
    for far in [Tile::new(2, 0), Tile::new(0, 0), Tile::new(-500, 9000)] {
        assert_eq!(Scout::new().after_route(&position.view(), &[far]), None);
    }
}

#[test]
fn the_winning_move_is_safe_wherever_the_tail_is() {
    let position: Position = "> > v \n v < < \n > R *".parse().unwrap();
    assert!(Scout::new().after_move(&position.view(), Direction::Right).unwrap().is_safe());
}

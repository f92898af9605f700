use std::cell::Cell;
use std::collections::HashSet;

use solver_api::{Position, Rng, Tile, View};
use solver_search::{Follower, Generator, Regen};

/// Gives these routes in turn, where an empty one stands for none, and counts how often it is asked.
struct Scripted<'a> {
    routes: Vec<Vec<Tile>>,
    calls: &'a Cell<usize>,
}

impl Generator for Scripted<'_> {
    fn route(&mut self, _view: &View, _rng: &mut Rng) -> Option<&[Tile]> {
        let route = self.routes.get(self.calls.replace(self.calls.get() + 1))?;
        (!route.is_empty()).then_some(route)
    }
}

/// The head's tile after each of `moves` moves, and the number of plans. Each new fruit lies in the last open tile.
fn follow(diagram: &str, regen: Regen, routes: &[&[(i32, i32)]], moves: usize, seed: u64) -> (Vec<(i32, i32)>, usize) {
    let mut position: Position = diagram.parse().unwrap();
    let routes = routes.iter().map(|route| route.iter().map(|&(x, y)| Tile::new(x, y)).collect()).collect();
    let calls = Cell::new(0);
    let mut follower = Follower::new(Scripted { routes, calls: &calls }, regen, Rng::new(seed));
    let heads = (0..moves).map(|_| {
        position.advance(follower.next_move(&position.view()).unwrap()).unwrap();
        if position.fruit().is_none() {
            let last = position.board().tiles().filter(|&tile| position.view().is_open(tile)).last();
            assert!(position.place_fruit(last.unwrap()));
        }
        (position.view().head().x, position.view().head().y)
    });
    (heads.collect(), calls.get())
}

const OPEN_FIELD: &str = "R . * . \n . . . . \n . . . .";

#[test]
fn planning_every_tick_takes_only_first_steps() {
    let routes: &[&[_]] = &[&[(1, 0), (2, 0)], &[(1, 1), (1, 2)], &[(2, 1)]];
    assert_eq!(follow(OPEN_FIELD, Regen::Tick, routes, 3, 1), (vec![(1, 0), (1, 1), (2, 1)], 3));
}

#[test]
fn planning_every_fruit_drops_the_rest_of_a_route_after_a_meal() {
    let routes: &[&[_]] = &[&[(1, 0), (2, 0), (3, 0)], &[(2, 1), (1, 1)]];
    assert_eq!(follow(OPEN_FIELD, Regen::Fruit, routes, 4, 1), (vec![(1, 0), (2, 0), (2, 1), (1, 1)], 2));
}

#[test]
fn a_closed_route_is_walked_round_and_round() {
    let lap = [(1, 0), (2, 0), (2, 1), (1, 1), (0, 1), (0, 0)];
    assert_eq!(follow(OPEN_FIELD, Regen::Never, &[&lap], 18, 1), (lap.repeat(3), 1));
}

#[test]
fn a_generator_that_finds_no_route_is_asked_again() {
    for regen in [Regen::Fruit, Regen::Never] {
        assert_eq!(follow("> > R \n * . .", regen, &[&[], &[(1, 1), (1, 0)]], 3, 1), (vec![(2, 1), (1, 1), (1, 0)], 2));
    }
}

#[test]
fn a_route_that_ends_or_is_blocked_gives_way_to_random_legal_moves() {
    let ends = [(1, 0)];
    let hits_the_wall = [(1, 0), (1, -1)];
    let reverses = [(1, 0), (0, 0)];
    let jumps = [(1, 0), (3, 2)];
    for route in [&ends[..], &hits_the_wall, &reverses, &jumps] {
        let games: HashSet<_> = (0..32).map(|seed| follow(OPEN_FIELD, Regen::Never, &[route], 2, seed)).collect();
        assert_eq!(games, [(vec![(1, 0), (2, 0)], 1), (vec![(1, 0), (1, 1)], 1)].into());
    }
}

#[test]
fn a_fatal_first_step_is_not_taken() {
    assert_eq!(follow("> R \n * .", Regen::Tick, &[&[(0, 0)]], 1, 1).0, [(1, 1)]);
}

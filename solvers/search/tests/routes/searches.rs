use std::collections::HashSet;

use proptest::prelude::*;
use solver_api::{Board, Direction, Mark, Marks, Position, Rng, Tile};
use solver_search::{AStar, Flood, Generator, Longest, Queue};

use crate::support::{boards, config, distance_to_fruit, distances, positions, start, walk};

fn shortest_searches() -> [Box<dyn Generator>; 3] {
    [Box::new(Flood::new()), Box::new(Queue::new()), Box::new(AStar::new())]
}

fn assert_leads_to_the_fruit(position: &Position, route: &[Tile]) {
    assert!(route.iter().all(|&tile| position.view().is_open(tile)), "{route:?} in {position:?}");
    assert_eq!(route.iter().collect::<HashSet<_>>().len(), route.len(), "{route:?} in {position:?}");
    assert_eq!(walk(position, route).map(|end| end.view().head()), position.fruit(), "{route:?} in {position:?}");
}

fn assert_routes_are_shortest(positions: Vec<Position>, rng: &mut Rng) {
    let mut searches = shortest_searches();
    for position in positions {
        let expected = distance_to_fruit(&position.view());
        for search in &mut searches {
            let route = search.route(&position.view(), rng);
            assert_eq!(route.map(<[_]>::len), expected, "{position:?}");
            route.inspect(|route| assert_leads_to_the_fruit(&position, route));
        }
    }
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn routes_are_as_short_as_a_naive_search_finds(board in boards(), seed: u64) {
        assert_routes_are_shortest(positions(board, seed), &mut Rng::new(seed));
    }

    #[test]
    fn a_long_route_is_valid_and_cannot_be_bent_further(board in boards(), seed: u64) {
        let (mut longest, mut rng) = (Longest::new(), Rng::new(seed));
        for position in positions(board, seed) {
            let view = position.view();
            let route = longest.route(&view, &mut rng);
            prop_assert_eq!(route.is_some(), distance_to_fruit(&view).is_some());
            let Some(route) = route else { continue };
            assert_leads_to_the_fruit(&position, route);
            let used: HashSet<_> = route.iter().collect();
            let is_spare = |tile: Tile| view.is_open(tile) && !used.contains(&tile);
            for (pair, side) in route.windows(2).flat_map(|pair| Direction::ALL.map(|side| (pair, side))) {
                prop_assert!(!pair.iter().all(|tile| is_spare(tile.step(side))), "{:?} in {:?}", pair, position);
            }
        }
    }

    #[test]
    fn a_flood_that_keeps_its_rings_moves_as_a_fresh_one(board in boards(), seed: u64) {
        let (mut flood, mut rng) = (Flood::new(), Rng::new(seed));
        let mut position = start(board, &mut rng);
        while !position.is_won() && position.view().tick() < 4000 {
            let view = position.view();
            let fresh = Flood::new().route(&view, &mut rng.clone()).and_then(|route| view.head().direction_to(route[0]));
            let step = flood.first_step(&view, &mut rng);
            prop_assert_eq!(step, fresh, "{:?}", position);
            // A caller need not take the step that it is given.
            let Some(way) = step.filter(|_| rng.below(20) > 0).or_else(|| rng.choose(view.legal_moves())) else { break };
            position.advance(way).unwrap();
            if position.fruit().is_none() {
                position.place_random_fruit(&mut rng);
            }
        }
    }
}

#[test]
fn routes_are_shortest_on_the_largest_board() {
    let positions = positions(Board::new(128, 128).unwrap(), 1).into_iter().step_by(5).collect();
    assert_routes_are_shortest(positions, &mut Rng::new(1));
}

#[test]
fn one_search_serves_boards_of_different_sizes() {
    let boards = ["30x30", "10x10", "70x4", "2x2", "10x10"].map(|size| size.parse().unwrap());
    assert_routes_are_shortest(boards.into_iter().flat_map(|board| positions(board, 1)).collect(), &mut Rng::new(1));
}

#[test]
fn every_shortest_first_step_is_equally_likely() {
    let mut rng = Rng::new(1);
    for position in (0..4).flat_map(|seed| positions(Board::new(8, 8).unwrap(), seed)) {
        let view = position.view();
        let Some(shortest) = distance_to_fruit(&view) else { continue };
        let is_best = |&way: &Direction| distances(&view, [way]).get(&view.fruit()) == Some(&shortest);
        let best: Vec<_> = view.legal_moves().filter(is_best).collect();
        for search in [&mut Flood::new() as &mut dyn Generator, &mut Queue::new()] {
            let steps: Vec<_> = (0..600).filter_map(|_| search.first_step(&view, &mut rng)).collect();
            for way in &best {
                let count = steps.iter().filter(|&step| step == way).count();
                assert!(count.abs_diff(600 / best.len()) < 60, "{way} {count} times in {position:?}");
            }
        }
    }
}

#[test]
fn a_star_breaks_ties_at_random() {
    let position: Position = "R . \n . *".parse().unwrap();
    let steps: HashSet<_> =
        (0..32).map(|seed| AStar::new().first_step(&position.view(), &mut Rng::new(seed))).collect();
    assert_eq!(steps, [Some(Direction::Right), Some(Direction::Down)].into());
}

#[test]
fn the_tail_blocks_a_route() {
    let shut_off: Position = "* v . \n v < . \n > R .".parse().unwrap();
    for mut search in shortest_searches() {
        assert_eq!(search.route(&shut_off.view(), &mut Rng::new(1)), None);
    }
}

#[test]
fn there_is_no_route_without_a_fruit() {
    let position: Position = ". . . \n . R . \n . . .".parse().unwrap();
    for mut search in shortest_searches() {
        assert_eq!(search.route(&position.view(), &mut Rng::new(1)), None);
        assert_eq!(search.first_step(&position.view(), &mut Rng::new(1)), None);
    }
}

#[test]
fn a_star_expands_under_half_the_tiles_that_breadth_first_search_does() {
    let (mut astar, mut rng) = (AStar::new(), Rng::new(1));
    let (mut guided, mut blind) = (0, 0);
    for _ in 0..20 {
        let mut position = start(Board::new(10, 10).unwrap(), &mut rng);
        while let Some(step) = astar.first_step(&position.view(), &mut rng) {
            let (view, mut marks) = (position.view(), Marks::default());
            astar.mark(&view, &mut marks);
            guided += marks.as_slice().iter().filter(|(_, mark)| matches!(mark, Mark::Ring(_))).count();
            // Breadth-first search expands the head, and every tile that is nearer than the fruit.
            let distances = distances(&view, view.legal_moves());
            blind += 1 + distances.values().filter(|&&distance| distance < distances[&view.fruit()]).count();
            position.advance(step).unwrap();
            if position.fruit().is_none() {
                position.place_random_fruit(&mut rng);
            }
        }
    }
    assert!(2 * guided < blind, "{guided} tiles against {blind}");
}

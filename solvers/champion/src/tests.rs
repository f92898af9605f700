#[path = "../../search/tests/support/starts.rs"]
mod starts;

use std::collections::{HashSet, VecDeque};

use solver_api::{Board, Direction, Mark, Marks, Position, Rng, Setup, Solver, Step, Tile};
use solver_planning::{Graph, Loops};

use self::starts::{boards, open_tiles};
use crate::Champion;

/// Two champions for `board`, one with lanes and one without, whatever the size of the board.
fn champions(board: Board, effort: usize) -> [Champion; 2] {
    [false, true].map(|lanes| Champion::on(Graph::with_lanes(board, lanes), effort))
}

/// Plays until the fruit is eaten, and checks the proof that the snake then holds.
fn eat(champion: &mut Champion, position: &mut Position) {
    for _ in 0..2 * position.board().area() {
        let way = champion.next_move(&position.view()).unwrap_or_else(|| panic!("no move at {position:?}"));
        match position.advance(way) {
            Ok(Step::Moved) => {}
            Ok(Step::Ate) if position.is_won() => return,
            Ok(Step::Ate) => return assert_has_a_cycle_for_every_fruit(champion, position),
            Err(collision) => panic!("{collision}, going {way} at {position:?}"),
        }
    }
    panic!("the fruit is still there at {position:?}");
}

/// Checks that wherever the next fruit falls, following the cycle leaves the snake as one stretch of it before it eats.
fn assert_has_a_cycle_for_every_fruit(champion: &Champion, position: &Position) {
    let Champion { graph, tree, second_escape, .. } = champion;
    let body: Vec<_> = position.view().body().iter().map(|&tile| graph.index(tile)).collect();
    let fruits = position.board().tiles().filter(|&tile| position.view().is_open(tile));
    // Without a second escape, the cycle does not depend on the fruit.
    for fruit in fruits.map(|tile| graph.index(tile)).take(if second_escape.is_some() { 200 } else { 1 }) {
        let mut cover = tree.cover.clone();
        second_escape.iter().for_each(|second_escape| second_escape.clone().switch_if_needed(fruit, &mut cover.loops));
        let ahead = cover.loops.ahead(graph, body[0], body[1]).unwrap();
        let lap: Vec<_> = cover.loops.walk(graph, body[0], ahead).take(graph.cycle_len()).collect();
        assert_eq!(HashSet::<_>::from_iter(lap.clone()), graph.tiles().collect(), "no full cycle at {position:?}");

        // The tiles that the snake must shed are those from the first that is not on the cycle.
        let on_cycle = body.iter().zip(lap.iter().rev()).take_while(|(tile, expected)| tile == expected).count();
        let mut snake = VecDeque::from(body.clone());
        for &tile in &lap[..body.len() - on_cycle] {
            snake.pop_back();
            assert!(tile != fruit && !snake.contains(&tile), "no escape at {position:?}");
            snake.push_front(tile);
        }
    }
}

/// Plays a game to its win, and returns the number of moves.
fn win(mut champion: Champion, seed: u64) -> u64 {
    let mut rng = Rng::new(seed);
    let mut position = Position::random_start(champion.graph.board(), &mut rng);
    while !position.is_won() {
        position.place_random_fruit(&mut rng);
        eat(&mut champion, &mut position);
    }
    position.view().tick()
}

fn mean_moves(size: &str, effort: &str, games: u64) -> u64 {
    let setup = Setup::new(size.parse().unwrap()).with_option("effort", effort);
    (0..games).map(|seed| win(setup.clone().build().unwrap(), seed)).sum::<u64>() / games
}

fn assert_wins_every_game(champion: &Champion) {
    let board = champion.graph.board();
    let mut pending: Vec<_> = starts::one_tile(board).map(|start| (champion.clone(), start)).collect();
    let mut seen = HashSet::new();
    while let Some((champion, position)) = pending.pop() {
        for fruit in open_tiles(&position) {
            let mut champion = champion.clone();
            let mut position = position.clone();
            assert!(position.place_fruit(fruit));
            eat(&mut champion, &mut position);
            let memory = (
                champion.tree.cover.loops.clone(),
                champion.second_escape.clone(),
                champion.graph.exits(board.index(Tile::new(0, 0))),
            );
            if !position.is_won() && seen.insert((position.view().body().to_vec(), memory)) {
                pending.push((champion, position));
            }
        }
    }
}

#[test]
fn wins_the_smallest_boards_from_every_start_whatever_the_fruit() {
    for board in boards("2x2 2x3 3x2 2x4 4x2 2x5 3x3 3x4 4x3 4x4 3x5 5x3") {
        champions(board, 1000).iter().for_each(assert_wins_every_game);
    }
}

fn assert_straight_starts_get_onto_the_comb(board: Board) {
    let graph = Graph::new(board);
    starts::assert_straight_starts_get_home(board, &Loops::comb(&graph).lap(&graph));
}

#[test]
fn every_straight_start_gets_home_before_it_eats() {
    starts::sides_from_six(11).for_each(assert_straight_starts_get_onto_the_comb);
}

#[test]
#[ignore = "takes 15 s, and matters only after a change to the comb or to the way home"]
fn every_straight_start_gets_home_on_every_board() {
    starts::sides_from_six(23).for_each(assert_straight_starts_get_onto_the_comb);
}

#[test]
fn holds_a_full_cycle_after_the_first_fruit_of_a_straight_start() {
    for (board, stride) in boards("6x6 7x7").zip([1, 7]) {
        for champion in champions(board, 0) {
            starts::straight(board).step_by(stride).for_each(|mut start| eat(&mut champion.clone(), &mut start));
        }
    }
}

#[test]
fn plays_on_from_any_position_while_it_has_a_move() {
    let mut rng = Rng::new(1);
    for board in boards("2x2 2x5 3x3 4x4 5x5 6x5") {
        for mut champion in (0..5).flat_map(|_| champions(board, 100)) {
            let mut position = starts::tangled(board, board.area() - 1, &mut rng);
            position.play_out(&mut champion, &mut rng);
            assert!(starts::is_over(&position), "{position:?}");
        }
    }
}

#[test]
fn holds_a_full_cycle_after_every_fruit_on_any_shape_at_any_effort() {
    let sides = [2, 3, 4, 5, 6, 7, 8, 11];
    let shapes = sides.into_iter().flat_map(|width| sides.map(|height| Board::new(width, height).unwrap()));
    for (seed, board) in (0..).zip(shapes.chain(boards("2x128 41x3"))) {
        for champion in [0, 1000].into_iter().flat_map(|effort| champions(board, effort)) {
            win(champion, seed);
        }
    }
}

#[test]
fn falls_back_on_its_cycle_when_the_search_gives_up() {
    for (seed, board) in (0..200).zip(boards("6x6 5x7 7x8").collect::<Vec<_>>().into_iter().cycle()) {
        for mut champion in champions(board, 100) {
            champion.search.first_route_budget = seed as usize / 4;
            win(champion, seed);
        }
    }
}

#[test]
fn starts_well_on_the_largest_boards() {
    for board in boards("128x128 127x128 128x127 127x127") {
        let mut champion = Setup::new(board).build().unwrap();
        let mut rng = Rng::new(1);
        let mut position = Position::random_start(board, &mut rng);
        for _ in 0..10 {
            position.place_random_fruit(&mut rng);
            eat(&mut champion, &mut position);
        }
        assert!(position.view().tick() < 10 * 256, "{} moves on {board}", position.view().tick());
    }
}

#[test]
fn beats_the_best_published_mean_on_10x10() {
    let moves = mean_moves("10x10", "1000", 30);
    assert!(moves < 925, "{moves} moves");
}

#[test]
fn more_effort_takes_fewer_moves() {
    let moves = ["0", "1000"].map(|effort| mean_moves("8x8", effort, 60));
    assert!(moves[0] > moves[1], "{moves:?}");
}

#[test]
fn refuses_an_effort_out_of_range() {
    for effort in ["-1", "1000001", "much"] {
        let setup = Setup::new(Board::new(4, 4).unwrap()).with_option("effort", effort);
        let error = setup.build::<Champion>().err().expect("a refusal").to_string();
        assert!(error.contains("effort") && error.contains(effort), "{error}");
    }
}

#[test]
fn marks_its_route_and_its_cycle() {
    let position: Position = "R . . * \n . . . . \n . . . . \n . . . .".parse().unwrap();
    let mut champion: Champion = Setup::new(position.board()).build().unwrap();
    let mut marks = Marks::default();
    assert_eq!(champion.next_move(&position.view()), Some(Direction::Right));
    champion.mark(&position.view(), &mut marks);
    let marked = |kind| marks.as_slice().iter().filter(move |(_, mark)| *mark == kind).map(|&(tile, _)| tile);
    assert!(marked(Mark::Route).eq([1, 2, 3].map(|x| Tile::new(x, 0))));
    assert_eq!(marked(Mark::Cycle).collect::<HashSet<_>>(), position.board().tiles().collect());
}

#[path = "../../search/tests/support/starts.rs"]
mod starts;

use std::collections::{HashSet, VecDeque};

use solver_api::{Board, Direction, Mark, Marks, Position, Rng, Setup, Solver, Step, Tile};
use solver_planning::Graph;
use solver_search::Scout;

use self::starts::{boards, open_tiles};
use crate::Grandmaster;
use crate::cycle::Cycle;
use crate::proof::Proof;

/// Two players for `board`, one with lanes and one without, whatever the size of the board.
fn players(board: Board, width: usize) -> [Grandmaster; 2] {
    [false, true].map(|lanes| Grandmaster::on(Graph::with_every_tile(board, lanes), width))
}

/// Plays until the fruit is eaten, and checks the proof that the snake then holds.
fn eat(player: &mut Grandmaster, position: &mut Position) {
    for _ in 0..3 * position.board().area() + 21 {
        let way = player.next_move(&position.view()).unwrap_or_else(|| panic!("no move at {position:?}"));
        match position.advance(way) {
            Ok(Step::Moved) => {}
            Ok(Step::Ate) if position.is_won() => return,
            Ok(Step::Ate) => return assert_holds(&player.graph, player.proof.as_ref().unwrap(), position),
            Err(collision) => panic!("{collision}, going {way} at {position:?}"),
        }
    }
    panic!("the fruit is still there at {position:?}");
}

/// Checks a proof against every fruit that can fall before the snake is back on a cycle, using none of the prover.
fn assert_holds(graph: &Graph, proof: &Proof, position: &Position) {
    let board = position.board();
    let body: VecDeque<usize> = position.view().body().iter().map(|&tile| board.index(tile)).collect();
    // Each case is a snake that has just eaten, and the moves of the lead-in that it has made.
    let mut cases = vec![(body, 0)];
    let mut seen = HashSet::new();
    while let Some((fed, made)) = cases.pop() {
        let on_body: HashSet<usize> = fed.iter().copied().collect();
        let mut fruits: HashSet<usize> = graph.tiles().filter(|tile| !on_body.contains(tile)).collect();
        let mut snake = fed;
        for (place, &tile) in proof.lead_in.iter().enumerate().skip(made) {
            if fruits.remove(&tile) && seen.insert((snake.len(), place)) {
                let mut grown = snake.clone();
                enter(graph, &mut grown, tile, true);
                cases.push((grown, place + 1));
            }
            enter(graph, &mut snake, tile, false);
        }
        for escape in &proof.escapes {
            let mut snake = snake.clone();
            escape.tiles.iter().for_each(|&tile| enter(graph, &mut snake, tile, false));
            assert_is_on(graph, &escape.cycle, &snake);
            fruits.retain(|fruit| escape.tiles.contains(fruit));
        }
        assert!(fruits.is_empty(), "no escape avoids {fruits:?} at {position:?}");
    }
}

/// Moves `snake`, which is listed head first, and checks that the move is legal.
fn enter(graph: &Graph, snake: &mut VecDeque<usize>, tile: usize, grows: bool) {
    assert!(graph.exits(snake[0]).any(|way| graph.step(snake[0], way) == tile) && tile != snake[1]);
    if !grows {
        snake.pop_back();
    }
    assert!(!snake.contains(&tile), "{snake:?} runs into itself at {tile}");
    snake.push_front(tile);
}

/// Checks that `cycle` is whole, and that going round it from the head meets the body in order from the tail.
fn assert_is_on(graph: &Graph, cycle: &Cycle, snake: &VecDeque<usize>) {
    let ahead = cycle.loops.ahead(graph, snake[0], snake[1]).unwrap();
    let lap: Vec<usize> = cycle.loops.walk(graph, snake[0], ahead).take(graph.cycle_len()).collect();
    let covered: HashSet<usize> = lap.iter().copied().chain(cycle.twins.map(|twins| twins.spare)).collect();
    assert_eq!(covered, graph.tiles().collect());
    if let Some(twins) = cycle.twins {
        let mut linked = cycle.loops.links(twins.used).map(|way| graph.step(twins.used, way));
        assert!(lap.contains(&twins.used) && linked.all(|tile| graph.neighbours(twins.spare).contains(&tile)));
    }
    let on_body: HashSet<&usize> = snake.iter().collect();
    assert!(lap.iter().filter(|tile| on_body.contains(tile)).eq(snake.iter().rev()), "{snake:?} is not on {lap:?}");
}

/// Plays a game to its win, and returns its moves. `choose_fruit` may pick each fruit in place of chance.
fn win(
    mut player: Grandmaster,
    seed: u64,
    mut choose_fruit: impl FnMut(&mut Grandmaster, &Position) -> Option<Tile>,
) -> u64 {
    let mut rng = Rng::new(seed);
    let mut position = Position::random_start(player.graph.board(), &mut rng);
    while !position.is_won() {
        match choose_fruit(&mut player, &position) {
            Some(fruit) => assert!(position.place_fruit(fruit)),
            None => position.place_random_fruit(&mut rng),
        }
        eat(&mut player, &mut position);
    }
    position.view().tick()
}

fn mean_moves(size: &str, games: u64) -> u64 {
    let setup = Setup::new(size.parse().unwrap());
    (0..games).map(|seed| win(setup.clone().build().unwrap(), seed, |_, _| None)).sum::<u64>() / games
}

fn assert_wins_every_game(player: &Grandmaster) {
    let board = player.graph.board();
    let mut pending: Vec<_> = starts::one_tile(board).map(|start| (start, player.graph.clone(), None)).collect();
    let mut player = player.clone();
    let mut seen = HashSet::new();
    while let Some((position, graph, proof)) = pending.pop() {
        for fruit in open_tiles(&position) {
            // These three fields are all that a player which started as one tile remembers from one fruit to the next.
            player.graph = graph.clone();
            player.proof.clone_from(&proof);
            player.route.clear();
            let mut position = position.clone();
            assert!(position.place_fruit(fruit));
            eat(&mut player, &mut position);
            let memory = (player.proof.clone(), player.graph.exits(board.index(Tile::new(0, 0))));
            if !position.is_won() && seen.insert((position.view().body().to_vec(), memory)) {
                pending.push((position, player.graph.clone(), player.proof.clone()));
            }
        }
    }
}

#[test]
fn wins_the_smallest_boards_from_every_start_whatever_the_fruit() {
    for board in boards("2x2 2x3 3x2 2x4 4x2 2x5 3x3 3x4 4x3 4x4 3x5 5x3") {
        players(board, 64).iter().for_each(assert_wins_every_game);
    }
}

#[test]
fn wins_the_smallest_boards_with_no_search_to_speak_of() {
    for board in boards("2x2 2x3 3x2 3x3 3x4 3x5") {
        players(board, 0).iter().for_each(assert_wins_every_game);
    }
}

#[test]
fn holds_a_proof_after_the_first_fruit_of_every_straight_start() {
    for board in boards("6x6 7x7") {
        // The promise must not rest on the search, so that is off for all the starts, and on for a sample.
        for (width, stride) in [(0, 1), (64, 97)] {
            for player in players(board, width) {
                starts::straight(board).step_by(stride).for_each(|mut start| eat(&mut player.clone(), &mut start));
            }
        }
    }
}

/// Plays until the snake has eaten with a proof, which is checked, or has won. Returns false if it loses first.
fn finds_its_way_back(mut player: Grandmaster, mut position: Position, rng: &mut Rng) -> bool {
    while !position.is_won() && player.proof.is_none() && position.view().tick() < 200 * position.board().area() as u64
    {
        let Some(way) = player.next_move(&position.view()) else {
            assert!(position.view().legal_moves().is_empty(), "gave up at {position:?}");
            return false;
        };
        if position.advance(way).unwrap() == Step::Ate {
            position.place_random_fruit(rng);
        }
    }
    let has_proof = player.proof.is_some();
    if has_proof && !position.is_won() {
        eat(&mut player, &mut position);
    }
    has_proof || position.is_won()
}

#[test]
fn finds_a_proof_from_any_tangle_of_half_the_board_with_the_tail_in_reach() {
    let mut rng = Rng::new(1);
    for board in boards("6x6 7x7 8x5 10x10") {
        for player in (0..12).flat_map(|_| players(board, 64)) {
            let is_safe = |start: &Position| Scout::new().after_route(&start.view(), &[]).unwrap().is_safe();
            let start =
                std::iter::repeat_with(|| starts::tangled(board, board.area() / 2, &mut rng)).find(is_safe).unwrap();
            assert!(finds_its_way_back(player, start.clone(), &mut rng), "{start:?}");
        }
    }
}

#[test]
fn plays_on_from_any_position_while_it_has_a_move() {
    let (mut rng, mut saved) = (Rng::new(1), 0);
    for board in boards("2x2 2x5 3x3 4x4 5x5 6x5") {
        for player in (0..10).flat_map(|_| players(board, 64)) {
            let start = starts::tangled(board, board.area() - 1, &mut rng);
            saved += usize::from(finds_its_way_back(player, start, &mut rng));
        }
    }
    assert!((60..120).contains(&saved), "{saved} of 120");
}

#[test]
fn holds_a_proof_after_every_fruit_on_any_shape_at_any_width() {
    let sides = [2, 3, 4, 5, 6, 7, 9];
    let shapes = sides.into_iter().flat_map(|width| sides.map(|height| Board::new(width, height).unwrap()));
    for (seed, board) in (0..).zip(shapes.chain(boards("2x70 21x3"))) {
        for player in [1, 64].into_iter().flat_map(|width| players(board, width)) {
            win(player, seed, |_, _| None);
        }
    }
}

#[test]
fn holds_a_proof_after_every_fruit_on_boards_that_get_lanes() {
    for board in boards("22x20 21x21 101x4") {
        win(Setup::new(board).with_option("width", "4").build().unwrap(), 1, |_, _| None);
    }
}

/// The search is switched off for most fruit, and those fall in the way of the proof's own route.
#[test]
fn wins_by_its_proofs_alone_against_hostile_fruit() {
    let mut lead_ins = 0;
    let mut second_escapes = 0;
    for (seed, board) in (0..30).zip(boards("6x6 5x7 7x8").collect::<Vec<_>>().into_iter().cycle()) {
        for player in players(board, 64) {
            let mut rng = Rng::new(seed);
            win(player, seed, |player, position| {
                let Proof { lead_in, escapes } = player.proof.as_ref()?;
                let route = lead_in.iter().chain(&escapes[0].tiles).map(|&tile| board.tile_at(tile));
                let in_the_way: Vec<Tile> = route.filter(|&tile| position.view().is_open(tile)).collect();
                lead_ins += lead_in.len();
                second_escapes += escapes.len() - 1;
                let searches = in_the_way.is_empty() && rng.below(3) > 0;
                player.search.width = if searches { 64 } else { 0 };
                rng.choose(in_the_way)
            });
        }
    }
    assert!(lead_ins > 100 && second_escapes > 100, "{lead_ins} moves of lead-in, {second_escapes} second escapes");
}

#[test]
fn starts_well_on_the_largest_boards() {
    for board in boards("128x128 127x128 128x127 127x127") {
        let mut player = Setup::new(board).build().unwrap();
        let mut rng = Rng::new(1);
        let mut position = Position::random_start(board, &mut rng);
        for _ in 0..5 {
            position.place_random_fruit(&mut rng);
            eat(&mut player, &mut position);
        }
        assert!(position.view().tick() < 5 * 256, "{} moves on {board}", position.view().tick());
    }
}

#[test]
fn takes_fewer_moves_than_champion_does_on_average() {
    // Each bound lies below `champion`'s mean, and far enough above this player's for the number of games.
    for (size, games, bound) in [("4x6", 600, 86), ("5x5", 100, 115), ("9x9", 8, 780), ("10x10", 24, 880)] {
        let moves = mean_moves(size, games);
        assert!(moves < bound, "{moves} moves on {size}");
    }
}

#[test]
fn refuses_a_width_out_of_range() {
    for width in ["-1", "257", "much"] {
        let setup = Setup::new(Board::new(4, 4).unwrap()).with_option("width", width);
        let error = setup.build::<Grandmaster>().err().expect("a refusal").to_string();
        assert!(error.contains("width") && error.contains(width), "{error}");
    }
}

#[test]
fn marks_its_route_and_its_cycle() {
    let position: Position = "R . . * \n . . . . \n . . . . \n . . . .".parse().unwrap();
    let mut player: Grandmaster = Setup::new(position.board()).build().unwrap();
    let mut marks = Marks::default();
    assert_eq!(player.next_move(&position.view()), Some(Direction::Right));
    player.mark(&position.view(), &mut marks);
    let marked = |kind| marks.as_slice().iter().filter(move |(_, mark)| *mark == kind).map(|&(tile, _)| tile);
    assert!(marked(Mark::Route).eq([1, 2, 3].map(|x| Tile::new(x, 0))));
    assert_eq!(marked(Mark::Cycle).collect::<HashSet<_>>(), position.board().tiles().collect());
}

use std::collections::{HashSet, VecDeque};

use solver_api::{Board, Direction, Mark, Marks, Position, Rng, Setup, Solver, Step, Tile};
use solver_planning::Graph;

use crate::Grandmaster;
use crate::cycle::Cycle;
use crate::proof::Proof;

fn boards(sizes: &str) -> impl Iterator<Item = Board> {
    sizes.split(' ').map(|size| size.parse().unwrap())
}

/// Two players for `board`, one with lanes and one without, whatever the size of the board.
fn players(board: Board, width: usize) -> [Grandmaster; 2] {
    [false, true].map(|lanes| Grandmaster::on(Graph::with_every_tile(board, lanes), width))
}

/// Every tile with every heading, even one that faces the wall.
fn starts(board: Board) -> impl Iterator<Item = Position> {
    let start = move |head: Tile, heading: Direction| {
        let symbol = |tile| if tile == head { heading.letter() } else { '.' };
        let row = |y| (0..board.width()).map(|x| symbol(Tile::new(x, y))).chain(['\n']).collect::<String>();
        (0..board.height()).map(row).collect::<String>().parse().unwrap()
    };
    board.tiles().flat_map(move |head| Direction::ALL.map(|heading| start(head, heading)))
}

fn open_tiles(position: &Position) -> Vec<Tile> {
    position.board().tiles().filter(|&tile| position.view().is_open(tile)).collect()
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
    let mut pending: Vec<_> = starts(board).map(|start| (start, player.graph.clone(), None)).collect();
    let mut player = player.clone();
    let mut seen = HashSet::new();
    while let Some((position, graph, proof)) = pending.pop() {
        for fruit in open_tiles(&position) {
            // These three fields are all that the player remembers from one fruit to the next.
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

//! Starts for the tests of every player that always wins.

#![allow(dead_code, reason = "the tests of three crates each use a part")]

use solver_api::{Board, Direction, Position, Rng, Step, Tile};
use solver_search::Homing;

/// The most moves from a straight start of up to four tiles to a cycle.
pub const LONGEST_WAY_HOME: usize = 8;

/// The boards of a list such as `"4x4 5x3"`.
pub fn boards(sizes: &str) -> impl Iterator<Item = Board> {
    sizes.split(' ').map(|size| size.parse().unwrap())
}

/// The tiles on which a fruit can fall.
pub fn open_tiles(position: &Position) -> Vec<Tile> {
    position.board().tiles().filter(|&tile| position.view().is_open(tile)).collect()
}

/// Whether a game that was played out can have ended by a win, a stall or a lack of moves, and not by a blunder.
pub fn is_over(end: &Position) -> bool {
    end.is_won() || end.view().legal_moves().is_empty() || end.view().tick() >= 50 * end.board().area() as u64
}

/// Every tile with every heading, even one that faces the wall.
pub fn one_tile(board: Board) -> impl Iterator<Item = Position> {
    board.tiles().flat_map(move |head| Direction::ALL.map(|heading| position(board, &[head], heading)))
}

/// Every straight snake of 2 to 4 tiles that faces a tile of the board, with every fruit.
pub fn straight(board: Board) -> impl Iterator<Item = Position> {
    straight_snakes(board).flat_map(|snake| open_tiles(&snake).into_iter().map(move |fruit| with_fruit(&snake, fruit)))
}

/// Checks that every straight start of up to four tiles gets onto `cycle` before it eats, wherever the fruit is.
pub fn assert_straight_starts_get_home(board: Board, cycle: &[Tile]) {
    let way_home = |start: Position| {
        let (mut homing, mut position, mut way) = (Homing::new(), start.clone(), Vec::new());
        while !homing.is_home(&position.view(), || cycle.to_vec()) {
            let direction = homing.next_move(&position.view()).unwrap();
            assert_eq!(position.advance(direction), Ok(Step::Moved), "{start:?}");
            way.push(position.view().head());
            assert!(way.len() <= LONGEST_WAY_HOME, "{start:?}");
        }
        let places: Vec<_> =
            position.view().body().iter().map(|tile| cycle.iter().position(|own| own == tile).unwrap()).collect();
        let is_stretch = |steps| places.windows(2).all(|pair| (pair[0] + steps) % cycle.len() == pair[1]);
        assert!(is_stretch(1) || is_stretch(cycle.len() - 1), "{start:?}");
        way
    };
    for snake in straight_snakes(board) {
        // One way serves for every fruit that is not on it.
        let open = open_tiles(&snake);
        for fruit in way_home(with_fruit(&snake, open[0])).into_iter().filter(|tile| open.contains(tile)) {
            way_home(with_fruit(&snake, fruit));
        }
    }
}

/// The boards whose sides are both from 6 to `longest`.
///
/// A way home stays within 8 tiles of the start, and a cycle repeats every second row and column except within 2 tiles of
/// a wall. So a side of more than 23 tiles has no surroundings that a shorter one lacks.
pub fn sides_from_six(longest: i32) -> impl Iterator<Item = Board> {
    (6..=longest).flat_map(move |width| (6..=longest).map(move |height| format!("{width}x{height}").parse().unwrap()))
}

fn straight_snakes(board: Board) -> impl Iterator<Item = Position> {
    let heads = board.tiles().flat_map(|head| Direction::ALL.map(|heading| (head, heading)));
    heads.filter(move |&(head, heading)| board.contains(head.step(heading))).flat_map(move |(head, heading)| {
        let line = std::iter::successors(Some(head), |tile| Some(tile.step(heading.opposite())));
        let line: Vec<_> = line.take(4).take_while(|&tile| board.contains(tile)).collect();
        (2..=line.len()).map(move |length| position(board, &line[..length], heading))
    })
}

fn with_fruit(snake: &Position, fruit: Tile) -> Position {
    let mut start = snake.clone();
    assert!(start.place_fruit(fruit));
    start
}

/// A tangled snake of up to `longest` tiles, which may be doomed, with a fruit.
pub fn tangled(board: Board, longest: usize, rng: &mut Rng) -> Position {
    let length = 2 + rng.below(longest - 1);
    let mut body = vec![board.random_tile(rng)];
    while body.len() < length {
        let tile = body[0].step(rng.choose(Direction::ALL).unwrap());
        match body.iter().position(|&own| own == tile) {
            // A head that meets the body joins it there, and the tile that this cuts loose becomes the head.
            Some(place) => body[..place].reverse(),
            None if board.contains(tile) => body.insert(0, tile),
            None => body.reverse(),
        }
    }
    let mut start = position(board, &body, body[1].direction_to(body[0]).unwrap());
    start.place_random_fruit(rng);
    start
}

fn position(board: Board, body: &[Tile], heading: Direction) -> Position {
    let symbol = |tile| match body.iter().position(|&own| own == tile) {
        None => '.',
        Some(0) => heading.letter(),
        Some(place) => ['^', '>', 'v', '<'][tile.direction_to(body[place - 1]).unwrap() as usize],
    };
    let row = |y| (0..board.width()).map(|x| symbol(Tile::new(x, y))).chain(['\n']).collect::<String>();
    (0..board.height()).map(row).collect::<String>().parse().unwrap()
}

//! The optimum by the plainest means: every route to every fruit, played forwards by the arena's own rules.

use std::collections::{HashMap, HashSet, VecDeque};

use solver_api::{Board, Direction, Position, Step, Tile};

type Key = (Vec<Tile>, Direction);

pub fn optimum(board: Board) -> f64 {
    let mut known = HashMap::new();
    mean(board.tiles().map(|head| {
        let headings = Direction::ALL.into_iter().filter(|&way| board.contains(head.step(way)));
        mean(headings.map(|heading| before_fruit(&start(board, head, heading), &mut known)))
    }))
}

fn start(board: Board, head: Tile, heading: Direction) -> Position {
    let symbol = |tile| if tile == head { heading.letter() } else { '.' };
    let row = |y| (0..board.width()).map(|x| symbol(Tile::new(x, y))).chain(['\n']).collect::<String>();
    (0..board.height()).map(row).collect::<String>().parse().unwrap()
}

/// The average number of moves left, over every tile where the next fruit may fall.
fn before_fruit(position: &Position, known: &mut HashMap<Key, f64>) -> f64 {
    if position.is_won() {
        return 0.0;
    }
    if let Some(&moves) = known.get(&key(position)) {
        return moves;
    }
    let moves = mean(position.board().tiles().filter_map(|fruit| {
        let mut position = position.clone();
        position.place_fruit(fruit).then(|| with_fruit(position, known))
    }));
    known.insert(key(position), moves);
    moves
}

/// The least number of moves left, over every position from which the snake can eat.
fn with_fruit(position: Position, known: &mut HashMap<Key, f64>) -> f64 {
    let mut least = f64::INFINITY;
    let mut seen = HashSet::new();
    let mut queue = VecDeque::from([(position, 1.0)]);
    while let Some((position, moves)) = queue.pop_front() {
        for way in Direction::ALL {
            let mut next = position.clone();
            match next.advance(way) {
                Ok(Step::Ate) => least = least.min(moves + before_fruit(&next, known)),
                Ok(Step::Moved) if seen.insert(key(&next)) => queue.push_back((next, moves + 1.0)),
                _ => {}
            }
        }
    }
    least
}

fn key(position: &Position) -> Key {
    (position.view().body().to_vec(), position.view().heading())
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let values: Vec<f64> = values.collect();
    values.iter().sum::<f64>() / values.len() as f64
}

//! Finds the optimum one length at a time, from the full board down to the new snake.
//!
//! The *value* of a snake is the average number of moves left under best play, before its next fruit falls. It is
//! infinite if some sequence of fruit would beat every player.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use solver_api::Board;

use crate::snake::Snake;

type Values = HashMap<Snake, f64>;

/// The average value of a new snake, whose tile is drawn first and then its heading.
pub fn optimum(board: Board) -> f64 {
    let won: Values = Snake::all(board, board.area()).into_iter().map(|snake| (snake, 0.0)).collect();
    let values = (1..board.area()).rev().fold(won, |longer, length| values_at(board, length, &longer));
    let starts: Vec<Snake> = Snake::all(board, 1).into_iter().filter(|snake| snake.faces_the_board(board)).collect();
    let by_tile = starts.chunk_by(|snake, other| snake.head() == other.head());
    let mean = |snakes: &[Snake]| snakes.iter().map(|snake| values[snake]).sum::<f64>() / snakes.len() as f64;
    by_tile.map(mean).sum::<f64>() / board.area() as f64
}

/// The values of the snakes of `length`, given those of the snakes that are one tile `longer`.
fn values_at(board: Board, length: usize, longer: &Values) -> Values {
    let snakes = Snake::all(board, length);
    let places: HashMap<&Snake, usize> = snakes.iter().zip(0..).collect();
    // For each snake, those that can become it in one move. For each tile, the snakes that can eat there in one move,
    // with the moves that they would have left in all.
    let mut sources = vec![Vec::new(); snakes.len()];
    let mut meals = vec![Vec::new(); board.mask_len()];
    for (place, snake) in snakes.iter().enumerate() {
        snake.moves(board, false).for_each(|moved| sources[places[&moved]].push(place));
        snake.moves(board, true).for_each(|fed| meals[fed.head()].push((1.0 + longer[&fed], place)));
    }

    let mut totals = vec![0.0; snakes.len()];
    for fruit in board.tiles().map(|tile| board.index(tile)) {
        let is_possible: Vec<bool> = snakes.iter().map(|snake| !snake.covers(fruit)).collect();
        let moves_left = moves_left(&meals[fruit], &sources, &is_possible);
        for place in (0..snakes.len()).filter(|&place| is_possible[place]) {
            totals[place] += moves_left[place];
        }
    }
    let free = (board.area() - length) as f64;
    snakes.into_iter().zip(totals).map(|(snake, total)| (snake, total / free)).collect()
}

/// The moves left for each snake once the fruit has fallen: Dijkstra's algorithm, backwards from the `meals`.
fn moves_left(meals: &[(f64, usize)], sources: &[Vec<usize>], is_possible: &[bool]) -> Vec<f64> {
    let mut least = vec![f64::INFINITY; sources.len()];
    // Positive floats have the same order as their bits.
    let mut queue: BinaryHeap<_> = meals.iter().map(|&(moves, place)| Reverse((moves.to_bits(), place))).collect();
    while let Some(Reverse((bits, place))) = queue.pop() {
        let moves = f64::from_bits(bits);
        if is_possible[place] && moves < least[place] {
            least[place] = moves;
            queue.extend(sources[place].iter().map(|&source| Reverse(((moves + 1.0).to_bits(), source))));
        }
    }
    least
}

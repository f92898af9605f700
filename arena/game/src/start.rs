//! Where a game begins. Saved results rely on every draw, so none of them may change.

use std::fmt::{self, Display};
use std::iter;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use solver_api::{Board, Direction, Directions, Rng, Tile};

use crate::seeds::Seeds;

/// How the snake is laid on the board.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Start {
    /// Any straight line whose head faces a tile of the board.
    Random,
    /// The head is in the middle, and faces right.
    Centre,
    /// The tail is at the top left, and the head faces right.
    Corner,
}

/// A snake of any shape, before its first move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snake {
    pub head: Tile,
    pub heading: Direction,
    /// The rest of the body, from the neck to the tail. With the head apart, a classic start allocates nothing.
    pub behind: Vec<Tile>,
}

/// A start that would leave the board or face its wall.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a {start} start of length {length} does not fit a {board} board, {}", room(*longest))]
pub struct Misfit {
    start: Start,
    length: u64,
    board: Board,
    longest: u64,
}

fn room(longest: u64) -> String {
    match longest {
        0 => "where it would face the wall".into(),
        _ => format!("which has room for a length of {longest} and a free tile ahead"),
    }
}

impl Start {
    pub(crate) fn ensure_fits(&self, length: u64, board: Board) -> Result<(), Misfit> {
        let (width, height) = (board.width() as u64, board.height() as u64);
        let longest = match self {
            Self::Random => width.max(height) - 1,
            Self::Centre if width == 2 => 0,
            Self::Centre => width / 2 + 1,
            Self::Corner => width - 1,
        };
        if length <= longest { Ok(()) } else { Err(Misfit { start: self.clone(), length, board, longest }) }
    }

    /// The length must [fit](Self::ensure_fits).
    #[inline]
    pub(crate) fn snake(&self, length: usize, board: Board, seeds: Seeds) -> Snake {
        match self {
            Self::Random if length == 1 => random_tile(board, &mut seeds.start()),
            Self::Random => random_line(length, board, &mut seeds.start()),
            Self::Centre => Snake::straight(Tile::new(board.width() / 2, board.height() / 2), Direction::Right, length),
            Self::Corner => Snake::straight(Tile::new(length as i32 - 1, 0), Direction::Right, length),
        }
    }
}

/// Every tile is equally likely, and then every heading that faces the board.
#[inline]
fn random_tile(board: Board, rng: &mut Rng) -> Snake {
    let head = board.random_tile(rng);
    let inwards = Directions::matching(|direction| board.contains(head.step(direction)));
    Snake { head, heading: rng.choose(inwards).expect("every tile has a neighbour"), behind: Vec::new() }
}

/// A head and a heading are drawn until their line fits, so every line that fits is equally likely.
fn random_line(length: usize, board: Board, rng: &mut Rng) -> Snake {
    loop {
        let head = board.random_tile(rng);
        let heading = rng.choose(Direction::ALL).expect("there are directions");
        let snake = Snake::straight(head, heading, length);
        if board.contains(head.step(heading)) && snake.body().all(|tile| board.contains(tile)) {
            return snake;
        }
    }
}

impl Snake {
    fn straight(head: Tile, heading: Direction, length: usize) -> Self {
        let line = iter::successors(Some(head), |tile| Some(tile.step(heading.opposite())));
        Self { head, heading, behind: line.take(length).skip(1).collect() }
    }

    /// Its tiles, from the head to the tail.
    #[inline]
    pub fn body(&self) -> impl DoubleEndedIterator<Item = Tile> {
        iter::once(self.head).chain(self.behind.iter().copied())
    }
}

impl FromStr for Start {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match &*text.to_ascii_lowercase() {
            "random" => Ok(Self::Random),
            "centre" | "center" => Ok(Self::Centre),
            "corner" => Ok(Self::Corner),
            _ => Err("expected random, centre or corner"),
        }
    }
}

impl Display for Start {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Random => "random",
            Self::Centre => "centre",
            Self::Corner => "corner",
        })
    }
}

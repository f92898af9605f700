//! Where a game begins. Saved results rely on every draw, so none of them may change.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};
use solver_api::{Board, Direction, Directions, Rng, Tile};

use crate::seeds::Seeds;
use crate::snake::Snake;
use crate::suite::Suite;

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
    Positions(Suite),
}

/// A start that cannot be laid as it was asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Misfit {
    #[error("a {start} start of length {length} does not fit a {board} board, {}", room(*longest))]
    Line { start: Start, length: u64, board: Board, longest: u64 },
    #[error("the positions of {file} are on a {own} board, which contradicts the size {board}")]
    Size { file: String, own: Board, board: Board },
    #[error("the position `{name}` of {file} has length {own}, which contradicts the start length {length}")]
    Length { file: String, name: String, own: usize, length: u64 },
}

fn room(longest: u64) -> String {
    match longest {
        0 => "where it would face the wall".into(),
        _ => format!("which has room for a length of {longest} and a free tile ahead"),
    }
}

impl Start {
    /// The start that this word stands for, in any letter case.
    pub fn named(word: &str) -> Option<Self> {
        match &*word.to_ascii_lowercase() {
            "random" => Some(Self::Random),
            "centre" | "center" => Some(Self::Centre),
            "corner" => Some(Self::Corner),
            _ => None,
        }
    }

    #[inline]
    pub fn suite(&self) -> Option<&Suite> {
        if let Self::Positions(suite) = self { Some(suite) } else { None }
    }

    pub(crate) fn ensure_fits(&self, length: u64, board: Board) -> Result<(), Misfit> {
        let (width, height) = (board.width() as u64, board.height() as u64);
        let longest = match self {
            Self::Random => width.max(height) - 1,
            Self::Centre if width == 2 => 0,
            Self::Centre => width / 2 + 1,
            Self::Corner => width - 1,
            Self::Positions(suite) if suite.board() == board => return Ok(()),
            Self::Positions(suite) => {
                return Err(Misfit::Size { file: suite.file().into(), own: suite.board(), board });
            }
        };
        if length <= longest { Ok(()) } else { Err(Misfit::Line { start: self.clone(), length, board, longest }) }
    }

    /// The length must [fit](Self::ensure_fits).
    #[inline]
    pub(crate) fn snake(&self, length: usize, board: Board, seeds: Seeds) -> Snake {
        match self {
            Self::Random if length == 1 => random_tile(board, &mut seeds.start()),
            Self::Random => random_line(length, board, &mut seeds.start()),
            Self::Centre => Snake::straight(Tile::new(board.width() / 2, board.height() / 2), Direction::Right, length),
            Self::Corner => Snake::straight(Tile::new(length as i32 - 1, 0), Direction::Right, length),
            Self::Positions(suite) => suite.position_of(seeds.game()).snake.clone(),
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

/// It prints as the value of `--start`.
impl Display for Start {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Random => "random",
            Self::Centre => "centre",
            Self::Corner => "corner",
            Self::Positions(suite) => suite.file(),
        })
    }
}

//! A position as numbers for a network. `docs/python.md` lists them, and trained weights rely on their order.

use std::iter::successors;
use std::str::FromStr;

use pyo3::PyErr;
use pyo3::exceptions::PyValueError;
use solver_api::{Board, Direction, Position, Tile};

const BODY: usize = 0;
const HEAD: usize = 1;
const TAIL: usize = 2;
const FRUIT: usize = 3;
const AGE: usize = 4;
const BEHIND_HEAD: usize = 5;
const CHANNELS: usize = 6;

/// Five numbers for each direction, and the snake's length.
const FEATURES: usize = 5 * 4 + 1;

#[derive(Clone, Copy)]
pub enum Encoding {
    Grid,
    Features,
}

impl FromStr for Encoding {
    type Err = PyErr;

    fn from_str(name: &str) -> Result<Self, PyErr> {
        let found = [Self::Grid, Self::Features].into_iter().find(|encoding| encoding.name() == name);
        found.ok_or_else(|| PyValueError::new_err(format!("there is no encoding {name:?}")))
    }
}

impl Encoding {
    pub fn name(self) -> &'static str {
        match self {
            Self::Grid => "grid",
            Self::Features => "features",
        }
    }

    /// The shape of one observation.
    pub fn shape(self, board: Board) -> Vec<usize> {
        match self {
            Self::Grid => vec![board.height() as usize, board.width() as usize, CHANNELS],
            Self::Features => vec![FEATURES],
        }
    }

    /// `observation` must hold zeros, as many as its shape says.
    #[inline]
    pub fn write(self, position: &Position, observation: &mut [f32]) {
        match self {
            Self::Grid => write_grid(position, observation),
            Self::Features => write_features(position, observation),
        }
    }
}

fn write_grid(position: &Position, observation: &mut [f32]) {
    let board = position.board();
    let view = position.view();
    let place = |tile: Tile| (tile.y * board.width() + tile.x) as usize;
    let (tiles, _) = observation.as_chunks_mut::<CHANNELS>();

    let length = view.body().len() as f32;
    for (&tile, from_tail) in view.body().iter().rev().zip(1..) {
        let channels = &mut tiles[place(tile)];
        channels[BODY] = 1.0;
        channels[AGE] = from_tail as f32 / length;
    }
    tiles[place(view.head())][HEAD] = 1.0;
    tiles[place(view.tail())][TAIL] = 1.0;
    if let Some(fruit) = position.fruit() {
        tiles[place(fruit)][FRUIT] = 1.0;
    }
    let behind = view.head().step(view.heading().opposite());
    if board.contains(behind) {
        tiles[place(behind)][BEHIND_HEAD] = 1.0;
    }
}

fn write_features(position: &Position, observation: &mut [f32]) {
    let board = position.board();
    let view = position.view();
    let head = view.head();
    let legal = view.legal_moves();
    let leads_to =
        |tile: Tile| Direction::ALL.map(|way| f32::from(head.step(way).distance(tile) < head.distance(tile)));
    let open_share = |way: Direction| {
        let ahead = successors(Some(head.step(way)), |tile| Some(tile.step(way)));
        let side = if matches!(way, Direction::Up | Direction::Down) { board.height() } else { board.width() };
        ahead.take_while(|&tile| view.is_open(tile)).count() as f32 / (side - 1) as f32
    };
    let by_direction = [
        Direction::ALL.map(|way| f32::from(legal.contains(way))),
        Direction::ALL.map(|way| f32::from(way == view.heading())),
        leads_to(view.fruit()),
        leads_to(view.tail()),
        Direction::ALL.map(open_share),
    ];
    observation[..FEATURES - 1].copy_from_slice(by_direction.as_flattened());
    observation[FEATURES - 1] = view.body().len() as f32 / board.area() as f32;
}

//! The moves that the snake allows itself. Here and in the rest of the crate, a tile is an index into the mask.

use solver_api::Direction::{self, Down, Left, Right, Up};
use solver_api::{Board, Tile};

use crate::ways::Ways;

/// Boards with more tiles than this are played in one-way lanes.
const SMALL: usize = 400;
/// Unless a side is shorter than this.
const NARROW: i32 = 10;

/// A directed graph over the tiles that has a cycle through all of them.
///
/// On a small board every move is allowed. On a large one, rows and columns are one-way lanes of alternating direction.
/// That lengthens a route by a step or two, but keeps corridors two tiles wide, so that far more routes are safe.
///
/// A board with two odd sides has no full cycle. There the bottom right corner is left out and counts as its diagonal
/// neighbour, its twin. The twin's only roads lead to the two tiles that are next to both.
#[derive(Clone)]
pub(crate) struct Roads {
    board: Board,
    offsets: [isize; 4],
    exits: Vec<Ways>,
    /// The ways that lead back to where a move may come from.
    entries: Vec<Ways>,
    rim: Vec<bool>,
}

impl Roads {
    pub(crate) fn new(board: Board) -> Self {
        Self::with_lanes(board, board.area() > SMALL && board.width().min(board.height()) >= NARROW)
    }

    pub(crate) fn with_lanes(board: Board, lanes: bool) -> Self {
        let present = |tile| board.contains(tile) && Some(tile) != spare(board);
        let may_leave = |tile, way| Some(tile) != spare(board).map(twin_of) || matches!(way, Right | Down);
        let is_road = |from: Tile, way: Direction| {
            let to = from.step(way);
            let two_way = || may_leave(from, way) && may_leave(to, way.opposite());
            present(from) && present(to) && if lanes { is_lane(board, from, way) } else { two_way() }
        };
        let touches_wall =
            |tile: Tile| Direction::ALL.iter().any(|&way| !present(tile.step(way).step(way.turn_right())));
        let mask = || (0..board.mask_len()).map(|index| board.tile_at(index));
        let stride = board.stride() as isize;
        Self {
            board,
            offsets: [-stride, 1, stride, -1],
            exits: mask().map(|tile| Ways::matching(|way| is_road(tile, way))).collect(),
            entries: mask().map(|tile| Ways::matching(|way| is_road(tile.step(way), way.opposite()))).collect(),
            rim: mask().map(touches_wall).collect(),
        }
    }

    pub(crate) fn board(&self) -> Board {
        self.board
    }

    /// The number of tiles on a full cycle.
    pub(crate) fn lap(&self) -> usize {
        self.board.area() / 2 * 2
    }

    /// The side of a square board of this size.
    pub(crate) fn side(&self) -> usize {
        self.lap().isqrt()
    }

    /// The tiles on a full cycle.
    pub(crate) fn tiles(&self) -> impl Iterator<Item = usize> {
        (0..self.exits.len()).filter(|&tile| self.exits[tile] != Ways::default())
    }

    /// The tile that stands for `tile`: itself, unless it is the spare corner.
    pub(crate) fn index(&self, tile: Tile) -> usize {
        self.board.index(if Some(tile) == spare(self.board) { twin_of(tile) } else { tile })
    }

    pub(crate) fn step(&self, tile: usize, way: Direction) -> usize {
        tile.wrapping_add_signed(self.offsets[way as usize])
    }

    pub(crate) fn neighbours(&self, tile: usize) -> [usize; 4] {
        self.offsets.map(|offset| tile.wrapping_add_signed(offset))
    }

    pub(crate) fn way(&self, from: usize, to: usize) -> Direction {
        Ways::matching(|way| self.step(from, way) == to).next().expect("the tiles are neighbours")
    }

    pub(crate) fn exits(&self, tile: usize) -> Ways {
        self.exits[tile]
    }

    pub(crate) fn entries(&self, tile: usize) -> Ways {
        self.entries[tile]
    }

    /// The roads at `tile` that can replace the one in direction `way`: an exit for an exit, an entry for an entry.
    pub(crate) fn alternatives(&self, tile: usize, way: Direction) -> Ways {
        if self.exits[tile].has(way) { self.exits[tile] } else { self.entries[tile] }
    }

    /// Whether `tile` touches the wall, if only at a corner.
    pub(crate) fn is_rim(&self, tile: usize) -> bool {
        self.rim[tile]
    }

    /// The way on from `tile` in one of the small loops that together cover the board.
    pub(crate) fn round_cell(&self, tile: usize) -> Direction {
        round_cell(self.board, self.board.tile_at(tile))
    }

    pub(crate) fn reverse(&mut self) {
        std::mem::swap(&mut self.exits, &mut self.entries);
    }
}

fn spare(board: Board) -> Option<Tile> {
    (board.area() % 2 == 1).then_some(Tile::new(board.width() - 1, board.height() - 1))
}

fn twin_of(spare: Tile) -> Tile {
    spare.step(Up).step(Left)
}

/// Clockwise round a 2×2 cell. An odd last column or row is a bulge in the cells beside it.
fn round_cell(board: Board, Tile { x, y }: Tile) -> Direction {
    let (right, bottom) = (board.width() - 1, board.height() - 1);
    match (x % 2 == 0, y % 2 == 0) {
        (true, true) if x == right => Down,
        (true, true) if y == bottom => Up,
        (true, true) => Right,
        (false, true) if y == bottom => Left,
        (false, true) if x + 1 == right => Right,
        (false, true) => Down,
        (false, false) if y + 1 == bottom => Down,
        (false, false) => Left,
        (true, false) if x == right => Left,
        (true, false) => Up,
    }
}

/// A lane goes round its cell, or crosses into the next one, keeping to the left.
fn is_lane(board: Board, from: Tile, way: Direction) -> bool {
    let in_cell = |tile: Tile| tile.x < board.width() / 2 * 2 && tile.y < board.height() / 2 * 2;
    let across = [[Up, Right], [Left, Down]][from.y as usize % 2][from.x as usize % 2];
    way == round_cell(board, from) || (way == across && in_cell(from) && in_cell(from.step(way)))
}

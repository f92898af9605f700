//! The moves that the snake allows itself.

use solver_api::Direction::{self, Down, Left, Right, Up};
use solver_api::{Board, Tile};

use crate::direction_set::DirectionSet;

/// [`Graph::suits_lanes`] asks that both sides of the board are at least this long.
const LANES_FROM_SIDE: i32 = 10;

/// A directed graph over the tiles that has a cycle through all of them.
///
/// On a small board every move is allowed. On a large one, rows and columns are one-way lanes of alternating direction.
/// That lengthens a route by a step or two, but keeps corridors two tiles wide, so that far more routes are safe.
///
/// A board with two odd sides has no full cycle, so a cycle leaves one tile out. In a graph from [`new`](Self::new) or
/// [`with_lanes`](Self::with_lanes), that is the bottom right corner, which counts as its diagonal neighbour, its twin.
/// The twin's only edges lead to the two tiles that are next to both.
#[derive(Clone)]
pub struct Graph {
    board: Board,
    has_lanes: bool,
    offsets: [isize; 4],
    /// For each tile, the directions in which it may be left.
    exits: Vec<DirectionSet>,
    /// For each tile, the directions of the neighbours from which it may be entered.
    entries: Vec<DirectionSet>,
    touches_wall: Vec<bool>,
}

impl Graph {
    /// A board is played in one-way lanes only if it has more tiles than this.
    pub const LANES_ABOVE_AREA: usize = 400;

    /// The graph for `board`, with lanes if the board is large.
    pub fn new(board: Board) -> Self {
        Self::with_lanes(board, Self::suits_lanes(board))
    }

    /// Whether `board` is large enough to be played in one-way lanes.
    pub fn suits_lanes(board: Board) -> bool {
        board.area() > Self::LANES_ABOVE_AREA && board.width().min(board.height()) >= LANES_FROM_SIDE
    }

    /// The graph for `board`, with or without one-way lanes.
    pub fn with_lanes(board: Board, lanes: bool) -> Self {
        let present = |tile| board.contains(tile) && Some(tile) != spare(board);
        let may_leave = |tile, way| Some(tile) != spare(board).map(twin_of) || matches!(way, Right | Down);
        Self::build(board, lanes, present, |from, way| {
            let two_way = || may_leave(from, way) && may_leave(from.step(way), way.opposite());
            if lanes { is_lane(board, from, way) } else { two_way() }
        })
    }

    /// Like [`with_lanes`](Self::with_lanes), but no corner is left out. In lanes, the bottom right corner of a board
    /// with two odd sides lies between the same two tiles as its twin.
    pub fn with_every_tile(board: Board, lanes: bool) -> Self {
        let passes_corner = |from: Tile, way| match way {
            Down => Some(from.step(way)) == spare(board),
            Left => Some(from) == spare(board),
            Up | Right => false,
        };
        let is_allowed = |from, way| !lanes || is_lane(board, from, way) || passes_corner(from, way);
        Self::build(board, lanes, |tile| board.contains(tile), is_allowed)
    }

    fn build(
        board: Board,
        has_lanes: bool,
        present: impl Fn(Tile) -> bool,
        is_allowed: impl Fn(Tile, Direction) -> bool,
    ) -> Self {
        let is_edge = |from: Tile, way| present(from) && present(from.step(way)) && is_allowed(from, way);
        let touches_wall =
            |tile: Tile| Direction::ALL.iter().any(|&way| !present(tile.step(way).step(way.turn_right())));
        let mask = || (0..board.mask_len()).map(|index| board.tile_at(index));
        let stride = board.stride() as isize;
        Self {
            board,
            has_lanes,
            offsets: [-stride, 1, stride, -1],
            exits: mask().map(|tile| DirectionSet::matching(|way| is_edge(tile, way))).collect(),
            entries: mask().map(|tile| DirectionSet::matching(|way| is_edge(tile.step(way), way.opposite()))).collect(),
            touches_wall: mask().map(touches_wall).collect(),
        }
    }

    /// The board that the graph covers.
    #[inline]
    pub fn board(&self) -> Board {
        self.board
    }

    /// Whether the rows and columns are one-way lanes.
    #[inline]
    pub fn has_lanes(&self) -> bool {
        self.has_lanes
    }

    /// The number of tiles on a full cycle.
    #[inline]
    pub fn cycle_len(&self) -> usize {
        self.board.area() / 2 * 2
    }

    /// The side of a square board with about as many tiles as this one.
    #[inline]
    pub fn side(&self) -> usize {
        self.cycle_len().isqrt()
    }

    /// The tiles of the graph, row by row.
    pub fn tiles(&self) -> impl Iterator<Item = usize> {
        (0..self.exits.len()).filter(|&tile| self.exits[tile] != DirectionSet::default())
    }

    /// The tile that stands for `tile`: itself, unless it is the spare corner.
    #[inline]
    pub fn index(&self, tile: Tile) -> usize {
        self.board.index(if Some(tile) == spare(self.board) { twin_of(tile) } else { tile })
    }

    /// The neighbour of `tile` in direction `way`, which may be a wall.
    #[inline]
    pub fn step(&self, tile: usize, way: Direction) -> usize {
        tile.wrapping_add_signed(self.offsets[way as usize])
    }

    /// The four neighbours of `tile`, walls included.
    #[inline]
    pub fn neighbours(&self, tile: usize) -> [usize; 4] {
        self.offsets.map(|offset| tile.wrapping_add_signed(offset))
    }

    /// The direction from a tile to its neighbour.
    #[inline]
    pub fn way(&self, from: usize, to: usize) -> Direction {
        DirectionSet::matching(|way| self.step(from, way) == to).next().expect("the tiles are neighbours")
    }

    /// The directions in which `tile` may be left.
    #[inline]
    pub fn exits(&self, tile: usize) -> DirectionSet {
        self.exits[tile]
    }

    /// The directions of the neighbours from which `tile` may be entered.
    #[inline]
    pub fn entries(&self, tile: usize) -> DirectionSet {
        self.entries[tile]
    }

    /// The edges at `tile` that can replace the one in direction `way`: an exit for an exit, an entry for an entry.
    #[inline]
    pub fn alternatives(&self, tile: usize, way: Direction) -> DirectionSet {
        if self.exits[tile].has(way) { self.exits[tile] } else { self.entries[tile] }
    }

    /// Whether `tile` touches the wall, if only at a corner.
    #[inline]
    pub fn touches_wall(&self, tile: usize) -> bool {
        self.touches_wall[tile]
    }

    /// The direction in which `tile` is left by the small loop round its 2×2 cell. These loops cover the board.
    #[inline]
    pub fn way_round_cell(&self, tile: usize) -> Direction {
        way_round_cell(self.board, self.board.tile_at(tile))
    }

    /// The direction in which `tile` is left by the cycle that joins the cells of each row, and the rows at their left ends.
    pub fn way_round_comb(&self, tile: usize) -> Direction {
        let from = self.board.tile_at(tile);
        let crosses = |&way: &Direction| from.x < 2 || matches!(way, Left | Right);
        way_across(self.board, from).filter(crosses).unwrap_or(way_round_cell(self.board, from))
    }

    /// Reverses the direction of every lane.
    pub fn reverse(&mut self) {
        std::mem::swap(&mut self.exits, &mut self.entries);
    }
}

/// The corner that a board with two odd sides leaves out.
fn spare(board: Board) -> Option<Tile> {
    (board.area() % 2 == 1).then_some(Tile::new(board.width() - 1, board.height() - 1))
}

fn twin_of(spare: Tile) -> Tile {
    spare.step(Up).step(Left)
}

/// The direction that leads clockwise round a 2×2 cell. The cells beside an odd last column or row take in its tiles.
fn way_round_cell(board: Board, Tile { x, y }: Tile) -> Direction {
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

/// The direction in which a lane crosses from `from` into the next cell, if there is one.
fn way_across(board: Board, from: Tile) -> Option<Direction> {
    let in_cell =
        |tile: Tile| board.contains(tile) && tile.x < board.width() / 2 * 2 && tile.y < board.height() / 2 * 2;
    let across = [[Up, Right], [Left, Down]][from.y as usize % 2][from.x as usize % 2];
    (in_cell(from) && in_cell(from.step(across))).then_some(across)
}

/// Whether a lane leaves `from` in direction `way`. Lanes go round each cell, or cross into the next one.
fn is_lane(board: Board, from: Tile, way: Direction) -> bool {
    way == way_round_cell(board, from) || Some(way) == way_across(board, from)
}

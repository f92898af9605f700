//! The snake's body and a route that continues it.

use solver_api::Direction;

use crate::roads::Roads;

const WALL: u32 = u32::MAX;

/// The body, tail first, followed by the route being tried.
///
/// Only the front of the track will be under the snake when it next lies on a cycle. Those tiles are
/// *pinned*; the rest are released.
#[derive(Clone)]
pub(crate) struct Track {
    tiles: Vec<usize>,
    /// For each tile, the first move on which the head may enter it: its last place in `tiles`, counted from 1.
    opens: Vec<u32>,
    pub(crate) pins: Pins,
}

/// Which tiles of a track are pinned, and their shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Pins {
    /// The number of tiles at the back that are not pinned.
    pub(crate) released: usize,
    /// The length of the free region's border, less that of the empty board's.
    pub(crate) perimeter: i32,
    /// The number of pinned tiles that touch the wall.
    pub(crate) on_rim: i32,
}

impl Track {
    pub(crate) fn new(roads: &Roads) -> Self {
        let mut opens = vec![WALL; roads.board().mask_len()];
        roads.tiles().for_each(|tile| opens[tile] = 0);
        Self { tiles: Vec::new(), opens, pins: Pins::default() }
    }

    /// Starts again from `body`, tail first and all pinned.
    pub(crate) fn lay(&mut self, roads: &Roads, body: impl Iterator<Item = usize>) {
        self.tiles.drain(..).for_each(|tile| self.opens[tile] = 0);
        self.pins = Pins::default();
        for tile in body {
            self.advance(roads, tile);
        }
    }

    pub(crate) fn tiles(&self) -> &[usize] {
        &self.tiles
    }

    pub(crate) fn pinned(&self) -> &[usize] {
        &self.tiles[self.pins.released..]
    }

    pub(crate) fn head(&self) -> usize {
        self.tiles[self.tiles.len() - 1]
    }

    /// The last pinned tile.
    pub(crate) fn tail(&self) -> usize {
        self.tiles[self.pins.released]
    }

    /// The first move on which the head may enter `tile`.
    pub(crate) fn opens(&self, tile: usize) -> usize {
        self.opens[tile] as usize
    }

    /// Whether `tile` is neither pinned nor wall.
    pub(crate) fn is_free(&self, tile: usize) -> bool {
        self.opens(tile) <= self.pins.released
    }

    /// How much the perimeter grows if `tile` is pinned.
    pub(crate) fn exposure(&self, roads: &Roads, tile: usize) -> i32 {
        roads.neighbours(tile).into_iter().map(|next| if self.is_free(next) { 1 } else { -1 }).sum()
    }

    /// Whether pinning `tile`, which is next to the head, would cut the free region in two.
    pub(crate) fn would_split(&self, roads: &Roads, tile: usize) -> bool {
        let ends_a_gap = |way: Direction| {
            let (side, turn) = (roads.step(tile, way), way.turn_right());
            self.is_free(side) & !(self.is_free(roads.step(side, turn)) & self.is_free(roads.step(tile, turn)))
        };
        let gaps = Direction::ALL.into_iter().filter(|&way| ends_a_gap(way)).count();
        // A snake clear of the wall is an island: the free region runs round it, and survives one cut.
        let moors = self.pins.on_rim == 0 && roads.is_rim(tile);
        gaps > 1 + usize::from(moors)
    }

    /// Releases tiles from the back until `released` are, or only the head is left.
    pub(crate) fn release(&mut self, roads: &Roads, released: usize) {
        while self.pins.released < released.min(self.tiles.len() - 1) {
            self.count(roads, self.tail(), -1);
            self.pins.released += 1;
        }
    }

    /// Pins the tile that was released last.
    pub(crate) fn repin(&mut self, roads: &Roads) {
        self.pins.released -= 1;
        self.count(roads, self.tail(), 1);
    }

    /// Moves the head to the free `tile`, and returns what [`pop`](Self::pop) needs to undo that.
    pub(crate) fn advance(&mut self, roads: &Roads, tile: usize) -> u32 {
        self.count(roads, tile, 1);
        self.push(tile)
    }

    /// Like [`advance`](Self::advance), for a caller that will restore `pins` itself.
    pub(crate) fn push(&mut self, tile: usize) -> u32 {
        self.tiles.push(tile);
        std::mem::replace(&mut self.opens[tile], self.tiles.len() as u32)
    }

    pub(crate) fn pop(&mut self, opened: u32) {
        let head = self.tiles.pop().expect("every pop undoes a push");
        self.opens[head] = opened;
    }

    /// Adds `tile` to the shape (`sign` 1) or takes it away (-1).
    fn count(&mut self, roads: &Roads, tile: usize, sign: i32) {
        self.pins.perimeter += sign * self.exposure(roads, tile);
        self.pins.on_rim += sign * i32::from(roads.is_rim(tile));
    }
}

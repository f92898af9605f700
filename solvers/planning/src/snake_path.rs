//! The snake's body and a route that continues it.

use solver_api::Direction;

use crate::graph::Graph;

const WALL: u32 = u32::MAX;

/// The body, tail first, followed by the route being tried.
///
/// Only the front of the path will be under the snake when it next lies on a cycle. Those tiles are *fixed*: the cycle
/// has to pass through them in order. The tiles behind them are *released*, and count as free.
#[derive(Clone)]
pub struct SnakePath {
    tiles: Vec<usize>,
    /// For each tile, the first move on which the head may enter it. That is its last place in `tiles`, counted from 1,
    /// or 0 if it is not on the path.
    free_at: Vec<u32>,
    /// A caller may save this, and restore it once the path has the same tiles again.
    pub fixed: FixedPart,
}

/// Where the fixed part of a path starts, and what shape it has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FixedPart {
    /// The number of tiles at the back that are not fixed.
    pub released: usize,
    /// The length of the free region's border, less that of the empty board's.
    pub perimeter: i32,
    /// The number of fixed tiles that touch the wall.
    pub at_wall: i32,
}

impl SnakePath {
    /// An empty path.
    pub fn new(graph: &Graph) -> Self {
        let mut free_at = vec![WALL; graph.board().mask_len()];
        graph.tiles().for_each(|tile| free_at[tile] = 0);
        Self { tiles: Vec::new(), free_at, fixed: FixedPart::default() }
    }

    /// Becomes equal to `other`, which is on the same board, reusing its own memory.
    #[inline]
    pub fn copy_from(&mut self, other: &Self) {
        self.tiles.clone_from(&other.tiles);
        self.free_at.copy_from_slice(&other.free_at);
        self.fixed = other.fixed;
    }

    /// Replaces the path with `body`, which comes tail first, and fixes all of it.
    #[inline]
    pub fn reset(&mut self, graph: &Graph, body: impl Iterator<Item = usize>) {
        self.tiles.drain(..).for_each(|tile| self.free_at[tile] = 0);
        self.fixed = FixedPart::default();
        for tile in body {
            self.advance(graph, tile);
        }
    }

    /// Every tile of the path, tail first.
    #[inline]
    pub fn tiles(&self) -> &[usize] {
        &self.tiles
    }

    /// The fixed tiles, tail first.
    #[inline]
    pub fn fixed_tiles(&self) -> &[usize] {
        &self.tiles[self.fixed.released..]
    }

    /// The front tile of the path.
    #[inline]
    pub fn head(&self) -> usize {
        self.tiles[self.tiles.len() - 1]
    }

    /// The fixed tile that is furthest from the head.
    #[inline]
    pub fn tail(&self) -> usize {
        self.tiles[self.fixed.released]
    }

    /// The first move on which the head may enter `tile`.
    #[inline]
    pub fn free_at(&self, tile: usize) -> usize {
        self.free_at[tile] as usize
    }

    /// Whether `tile` is neither fixed nor wall.
    #[inline]
    pub fn is_free(&self, tile: usize) -> bool {
        self.free_at(tile) <= self.fixed.released
    }

    /// How much the perimeter grows if `tile` is fixed.
    #[inline]
    pub fn perimeter_change(&self, graph: &Graph, tile: usize) -> i32 {
        graph.neighbours(tile).into_iter().map(|next| if self.is_free(next) { 1 } else { -1 }).sum()
    }

    /// The sum of the perimeters that the fixed tiles leave as they clear one by one.
    #[inline]
    pub fn lasting_perimeter(&self, graph: &Graph) -> i64 {
        let perimeter_change = |tile| -> i64 {
            let sides = graph.neighbours(tile).into_iter();
            sides.map(|next| if self.free_at(next) < self.free_at(tile) { 1 } else { -1 }).sum()
        };
        (1..).zip(self.fixed_tiles()).map(|(stays, &tile)| stays * perimeter_change(tile)).sum()
    }

    /// About how much a step to `tile` adds to the [`lasting_perimeter`](Self::lasting_perimeter) of a snake of `length`
    /// tiles that will eat on move `eats_at`.
    #[inline]
    pub fn lasting_perimeter_change(&self, graph: &Graph, tile: usize, length: usize, eats_at: usize) -> i32 {
        let stays = |tile| self.free_at(tile).saturating_sub(eats_at).min(length) as i32;
        let covered: i32 = graph.neighbours(tile).into_iter().map(stays).sum();
        2 * (length as i32 - covered)
    }

    /// Whether fixing `tile`, which is next to the head, would cut the free region in two.
    #[inline]
    pub fn would_split(&self, graph: &Graph, tile: usize) -> bool {
        // The eight tiles around `tile` form a ring. Each separate arc of free tiles in it is one side of a cut.
        let ends_a_free_arc = |way: Direction| {
            let (side, turn) = (graph.step(tile, way), way.turn_right());
            self.is_free(side) & !(self.is_free(graph.step(side, turn)) & self.is_free(graph.step(tile, turn)))
        };
        let free_arcs = Direction::ALL.into_iter().filter(|&way| ends_a_free_arc(way)).count();
        // While the snake touches no wall, the free region runs all round it, and so stays whole after one cut.
        let is_first_at_wall = self.fixed.at_wall == 0 && graph.touches_wall(tile);
        free_arcs > 1 + usize::from(is_first_at_wall)
    }

    /// Releases tiles from the back until their number is `released`, or only the head is still fixed.
    #[inline]
    pub fn release(&mut self, graph: &Graph, released: usize) {
        while self.fixed.released < released.min(self.tiles.len() - 1) {
            self.update_shape(graph, self.tail(), -1);
            self.fixed.released += 1;
        }
    }

    /// Fixes the tile that was released last.
    #[inline]
    pub fn fix_last_released(&mut self, graph: &Graph) {
        self.fixed.released -= 1;
        self.update_shape(graph, self.tail(), 1);
    }

    /// Moves the head to the free `tile`, and returns what [`pop`](Self::pop) needs to undo that.
    #[inline]
    pub fn advance(&mut self, graph: &Graph, tile: usize) -> u32 {
        self.update_shape(graph, tile, 1);
        self.push(tile)
    }

    /// Like [`advance`](Self::advance), for a caller that will restore [`fixed`](Self::fixed) itself.
    #[inline]
    pub fn push(&mut self, tile: usize) -> u32 {
        self.tiles.push(tile);
        std::mem::replace(&mut self.free_at[tile], self.tiles.len() as u32)
    }

    /// Removes the head, given what adding it returned. The caller must restore [`fixed`](Self::fixed).
    #[inline]
    pub fn pop(&mut self, previous_free_at: u32) {
        let head = self.tiles.pop().expect("every pop undoes a push");
        self.free_at[head] = previous_free_at;
    }

    /// Updates the shape of the fixed part for a tile that joins it (`sign` is 1) or leaves it (`sign` is -1).
    #[inline]
    fn update_shape(&mut self, graph: &Graph, tile: usize, sign: i32) {
        self.fixed.perimeter += sign * self.perimeter_change(graph, tile);
        self.fixed.at_wall += sign * i32::from(graph.touches_wall(tile));
    }
}

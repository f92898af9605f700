//! How soon the head can reach each tile, given when each tile of the body will clear.

use crate::graph::Graph;
use crate::snake_path::SnakePath;
use crate::visits::Visits;

/// Searches breadth first from the head of a snake that lies on the fixed tiles of `path`.
///
/// Calls `is_done` with each move's number and the tiles first reached on it, and returns the first number for which
/// the answer is true. The head may wait for a tile to clear, as a real snake can by making a detour. Nothing checks
/// that a route is safe.
#[inline]
pub fn search_outwards(
    graph: &Graph,
    path: &SnakePath,
    visits: &mut Visits,
    mut is_done: impl FnMut(usize, &[usize]) -> bool,
) -> usize {
    visits.clear();
    visits.add(path.head());
    let mut moves = 0;
    let mut newest = 0..1;
    loop {
        if let Some(&tail) = path.fixed_tiles().get(moves)
            && graph.entries(tail).any(|way| visits.has(graph.step(tail, way)))
        {
            visits.add(tail);
        }
        moves += 1;
        for place in newest.clone() {
            let tile = visits.in_order()[place];
            for next in graph.exits(tile).map(|way| graph.step(tile, way)) {
                if path.free_at(next) <= path.fixed.released + moves {
                    visits.add(next);
                }
            }
        }
        newest = newest.end..visits.in_order().len();
        if is_done(moves, &visits.in_order()[newest.clone()]) {
            return moves;
        }
    }
}

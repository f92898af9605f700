use solver_api::{Board, Tile};

/// The place of `tile` in reading order, which is how the scripts know a tile.
pub(super) fn tile_number(board: Board, tile: Tile) -> i32 {
    tile.y * board.width() + tile.x
}

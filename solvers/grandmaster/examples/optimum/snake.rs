//! Every snake that fits on a small board, and its moves.

use solver_api::{Board, Direction};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Snake {
    /// Indices into the board's mask, tail first.
    body: Vec<u8>,
    heading: Direction,
}

impl Snake {
    /// Every snake of `length` tiles. One of a single tile may have any heading.
    pub fn all(board: Board, length: usize) -> Vec<Self> {
        if length == 1 {
            let on = |tile| Direction::ALL.map(|heading| Self { body: vec![board.index(tile) as u8], heading });
            return board.tiles().flat_map(on).collect();
        }
        let mut shorter = Self::all(board, length - 1);
        // Snakes that differ only in their heading would grow into the same ones.
        shorter.dedup_by(|snake, other| snake.body == other.body);
        shorter
            .iter()
            .flat_map(|snake| Direction::ALL.into_iter().filter_map(|way| snake.with_new_head(board, way, 0)))
            .collect()
    }

    pub fn head(&self) -> usize {
        self.body[self.body.len() - 1].into()
    }

    pub fn covers(&self, tile: usize) -> bool {
        self.body.contains(&(tile as u8))
    }

    /// Whether the tile ahead is on the board, as it is at the start of a game.
    pub fn faces_the_board(&self, board: Board) -> bool {
        board.contains(board.tile_at(self.head()).step(self.heading))
    }

    /// The snakes that one move can lead to, if it `eats` a fruit or if it does not.
    pub fn moves(&self, board: Board, eats: bool) -> impl Iterator<Item = Self> {
        let ways = Direction::ALL.into_iter().filter(|&way| way != self.heading.opposite());
        ways.filter_map(move |way| self.with_new_head(board, way, usize::from(!eats)))
    }

    /// Drops `dropped` tiles from the tail and adds a head in direction `way`, if that tile is then free.
    fn with_new_head(&self, board: Board, way: Direction, dropped: usize) -> Option<Self> {
        let tile = Some(board.tile_at(self.head()).step(way)).filter(|&tile| board.contains(tile))?;
        let head = board.index(tile) as u8;
        let rest = &self.body[dropped..];
        (!rest.contains(&head)).then(|| Self { body: [rest, &[head]].concat(), heading: way })
    }
}

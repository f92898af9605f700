//! A game as the scripts read it: `Game` in `scripts/data.js`.

use std::ops::Range;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use solver_api::{Board, Tile};

use super::marks::{self, EncodedMarks};
use crate::game::Moves;
use crate::replay::Trace;
use crate::text;

#[derive(Serialize)]
pub(super) struct PageGame {
    label: String,
    /// As text, because JavaScript's numbers would round it.
    number: String,
    outcome: &'static str,
    sentence: String,
    score: u32,
    start: i32,
    heading: u8,
    line: Line,
    fatal: Option<u8>,
    escape: Option<Fork>,
    stall_loop: Option<Range<u64>>,
    marks: Option<EncodedMarks>,
}

#[derive(Serialize)]
struct Line {
    length: u64,
    moves: String,
    fruits: Vec<i32>,
}

#[derive(Serialize)]
struct Fork {
    at: u64,
    line: Line,
}

impl PageGame {
    pub fn new(trace: &Trace) -> Self {
        let (board, record) = (trace.rules.board, &trace.record);
        Self {
            label: text::printable(&trace.label).into(),
            number: record.game.to_string(),
            outcome: record.outcome.name(),
            sentence: trace.sentence(),
            score: record.score,
            start: tile_number(board, trace.start),
            heading: trace.heading as u8,
            line: Line::new(board, &record.moves, &trace.fruits),
            fatal: record.fatal.map(|direction| direction as u8),
            escape: trace.escape.as_ref().map(|escape| Fork {
                at: escape.at,
                line: Line::new(board, &escape.moves.iter().copied().collect(), &escape.fruits),
            }),
            stall_loop: trace.stall_loop.clone(),
            marks: marks::encode(board, &trace.marks),
        }
    }
}

impl Line {
    fn new(board: Board, moves: &Moves, fruits: &[Tile]) -> Self {
        let bytes = moves.words().iter().flat_map(|word| word.to_le_bytes()).take(moves.len().div_ceil(4) as usize);
        Self {
            length: moves.len(),
            moves: BASE64_STANDARD.encode(Vec::from_iter(bytes)),
            fruits: fruits.iter().map(|&fruit| tile_number(board, fruit)).collect(),
        }
    }
}

/// The place of `tile` in reading order.
pub(super) fn tile_number(board: Board, tile: Tile) -> i32 {
    tile.y * board.width() + tile.x
}

//! A game as the scripts read it: `Game` in `scripts/data.js`.

use std::ops::Range;

use arena_analysis::Trace;
use arena_game::Moves;
use arena_results::text;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use solver_api::{Board, Tile};

use super::marks::{self, EncodedMarks};
use super::tiles::tile_number;
use crate::replay;

#[derive(Serialize)]
pub(super) struct PageGame {
    label: String,
    /// As text, because JavaScript's numbers would round it.
    number: String,
    outcome: &'static str,
    sentence: String,
    score: u32,
    start: i32,
    behind: Vec<i32>,
    heading: u8,
    line: MoveList,
    fatal: Option<u8>,
    escape: Option<Fork>,
    stall_loop: Option<Range<u64>>,
    marks: Option<EncodedMarks>,
}

#[derive(Serialize)]
struct MoveList {
    length: u64,
    moves: String,
    fruits: Vec<i32>,
}

#[derive(Serialize)]
struct Fork {
    at: u64,
    line: MoveList,
}

impl PageGame {
    pub fn new(trace: &Trace) -> Self {
        let board = trace.rules.board;
        let record = &trace.record;
        Self {
            label: text::isolated(&trace.label).into(),
            number: record.game.to_string(),
            outcome: record.outcome.name(),
            sentence: replay::sentence(trace),
            score: record.score,
            start: tile_number(board, trace.start.head),
            behind: trace.start.behind.iter().rev().map(|&tile| tile_number(board, tile)).collect(),
            heading: trace.start.heading as u8,
            line: MoveList::new(board, &record.moves, &trace.fruits),
            fatal: record.fatal.map(|direction| direction as u8),
            escape: trace.escape.as_ref().map(|escape| Fork {
                at: escape.at,
                line: MoveList::new(board, &escape.moves.iter().copied().collect(), &escape.fruits),
            }),
            stall_loop: trace.stall_loop.clone(),
            marks: marks::encode(board, &trace.marks),
        }
    }
}

impl MoveList {
    fn new(board: Board, moves: &Moves, fruits: &[Tile]) -> Self {
        let mut bytes = Vec::new();
        moves.write_bytes(&mut bytes);
        Self {
            length: moves.len(),
            moves: BASE64_STANDARD.encode(bytes),
            fruits: fruits.iter().map(|&fruit| tile_number(board, fruit)).collect(),
        }
    }
}

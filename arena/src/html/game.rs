//! A game and its marks as the scripts read them: `Game` in `scripts/data.js`.
//!
//! A page knows no rules. It gets the first snake, the moves that were made, and each fruit. So a start is only a longer
//! `behind`, an ignored reversal is already the move straight on, and a cap is only the end of the moves.

use std::collections::HashMap;
use std::ops::Range;

use arena_analysis::{MarkLog, Trace, TurnMarks};
use arena_game::Moves;
use arena_results::text;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use solver_api::{Board, Mark, Tile};

use crate::postmortem;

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
            sentence: postmortem::sentence(trace),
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
            marks: encode_marks(board, &trace.marks),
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

/// The place of `tile` in reading order, which is how the scripts know a tile.
pub(super) fn tile_number(board: Board, tile: Tile) -> i32 {
    tile.y * board.width() + tile.x
}

const UNCHANGED: usize = 0;
const FIRST_DROPPED: usize = 1;
const LISTED: usize = 2;

/// A watched game's marks as a stream of LEB128 numbers, which `scripts/marks.js` reads.
///
/// Each turn has five layers: route, cycle, rings, numbers and notes. A layer is [`UNCHANGED`] since the last turn,
/// or has its [`FIRST_DROPPED`], as a route does that is being followed, or is [`LISTED`] plus a count of entries.
/// An entry is its tile's distance from the one before, zigzag coded, and in the last three layers a value: a ring's
/// steps, or the index of a text.
#[derive(Serialize)]
struct EncodedMarks {
    /// The number of moves made before the first turn.
    first: u64,
    stream: String,
    texts: Vec<String>,
}

/// A tile's number, and its value if the layer has them.
type Entry = (i32, Option<usize>);

/// None if nothing was marked.
fn encode_marks(board: Board, log: &MarkLog) -> Option<EncodedMarks> {
    let is_marked = log.iter().any(|(_, turn)| !turn.cycle.is_empty() || !turn.others.is_empty());
    let (first, _) = log.iter().next().filter(|_| is_marked)?;
    let mut stream = Vec::new();
    let mut texts = Texts::default();
    let mut before: Option<[Vec<Entry>; 5]> = None;
    for (_, turn) in log.iter() {
        let layers = layers(board, turn, &mut texts);
        for (index, layer) in layers.iter().enumerate() {
            push_layer(&mut stream, layer, before.as_ref().map(|layers| &*layers[index]));
        }
        before = Some(layers);
    }
    Some(EncodedMarks { first, stream: BASE64_STANDARD.encode(stream), texts: texts.in_order })
}

fn layers(board: Board, turn: &TurnMarks, texts: &mut Texts) -> [Vec<Entry>; 5] {
    let cycle = turn.cycle.iter().map(|&tile| (tile_number(board, tile), None)).collect();
    let [mut route, mut rings, mut numbers, mut notes] = Default::default();
    for (tile, mark) in &turn.others {
        let (layer, value): (&mut Vec<Entry>, _) = match mark {
            Mark::Route => (&mut route, None),
            Mark::Ring(steps) => (&mut rings, Some(*steps as usize)),
            Mark::Number(number) => (&mut numbers, Some(texts.index(number.to_string()))),
            Mark::Note(note) => (&mut notes, Some(texts.index(text::printable(note).into()))),
            _ => continue,
        };
        layer.push((tile_number(board, *tile), value));
    }
    // In reading order, nearly every distance fits a byte.
    rings.sort_unstable();
    [route, cycle, rings, numbers, notes]
}

fn push_layer(stream: &mut Vec<u8>, layer: &[Entry], before: Option<&[Entry]>) {
    match before {
        Some(before) if before == layer => push_number(stream, UNCHANGED),
        Some([_, rest @ ..]) if rest == layer => push_number(stream, FIRST_DROPPED),
        _ => {
            push_number(stream, LISTED + layer.len());
            let mut last = 0;
            for &(tile, value) in layer {
                let distance = tile - std::mem::replace(&mut last, tile);
                push_number(stream, ((distance << 1) ^ (distance >> 31)) as usize);
                if let Some(value) = value {
                    push_number(stream, value);
                }
            }
        }
    }
}

fn push_number(stream: &mut Vec<u8>, mut number: usize) {
    while number >= 0x80 {
        stream.push(number as u8 | 0x80);
        number >>= 7;
    }
    stream.push(number as u8);
}

/// Each different text, once.
#[derive(Default)]
struct Texts {
    in_order: Vec<String>,
    indices: HashMap<String, usize>,
}

impl Texts {
    fn index(&mut self, text: String) -> usize {
        *self.indices.entry(text).or_insert_with_key(|text| {
            self.in_order.push(text.clone());
            self.in_order.len() - 1
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn encoded(turns: impl IntoIterator<Item = Vec<(Tile, Mark)>>) -> Option<EncodedMarks> {
        let (board, mut log) = (Board::new(30, 30).unwrap(), MarkLog::default());
        turns.into_iter().for_each(|marks| log.push(board, marks));
        encode_marks(board, &log)
    }

    fn stream(marks: &EncodedMarks) -> Vec<u8> {
        BASE64_STANDARD.decode(&marks.stream).unwrap()
    }

    #[test]
    fn a_game_without_marks_has_no_stream() {
        assert!(encoded([vec![], vec![]]).is_none());
    }

    #[test]
    fn following_a_route_beside_a_cycle_costs_five_bytes_a_move() {
        let turn = |made| {
            let route = (made..30).map(|x| (Tile::new(x, 0), Mark::Route));
            route.chain((0..30).map(|y| (Tile::new(0, y), Mark::Cycle))).collect()
        };
        let size = |turns| stream(&encoded((0..turns).map(turn)).unwrap()).len();
        assert_eq!(size(21) - size(1), 20 * 5);
    }

    /// The browser tests read the same stream back.
    #[test]
    fn every_kind_of_mark_is_written_as_the_scripts_expect() {
        let at = |x, y, mark| (Tile::new(x, y), mark);
        let both = [at(29, 29, Mark::Number(i64::MIN)), at(0, 0, Mark::Note("<b>\n".into())), at(1, 0, Mark::Route)];
        let first = [at(2, 0, Mark::Route), at(5, 1, Mark::Ring(u32::MAX)), at(3, 0, Mark::Cycle)];
        let marks = encoded([[&first[..], &both].concat(), both.to_vec()]).unwrap();
        let expected = include_str!("../../tests/browser/marks.json");
        assert_eq!(serde_json::to_value(marks).unwrap(), serde_json::from_str::<serde_json::Value>(expected).unwrap());
    }
}

//! A game as one line of JSON.

use std::io::{self, Write};

use arena_analysis::Trace;
use arena_game::Reverse;
use serde::Serialize;
use solver_api::{Direction, Tile};

#[derive(Serialize)]
struct GameJson<'a> {
    solver: &'a str,
    game: u64,
    width: i32,
    height: i32,
    seed: u64,
    stall: u64,
    reverse: Reverse,
    max_moves: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    position: Option<&'a str>,
    start: [i32; 2],
    body: Vec<[i32; 2]>,
    heading: char,
    fruits: Vec<[i32; 2]>,
    moves: String,
    fatal: Option<char>,
    outcome: &'static str,
    cause: Option<&'static str>,
    score: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    escape: Option<Escape>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tail_in_reach: Option<u64>,
    #[serde(rename = "loop", skip_serializing_if = "Option::is_none")]
    stall_loop: Option<Loop>,
}

#[derive(Serialize)]
struct Escape {
    at: u64,
    moves: String,
    fruits: Vec<[i32; 2]>,
    last: bool,
}

#[derive(Serialize)]
struct Loop {
    at: u64,
    length: u64,
}

fn pair(tile: &Tile) -> [i32; 2] {
    [tile.x, tile.y]
}

pub(crate) fn write_json(trace: &Trace, out: &mut dyn Write) -> io::Result<()> {
    let Trace { rules, record, .. } = trace;
    let game = GameJson {
        solver: &trace.label,
        game: record.game,
        width: rules.board.width(),
        height: rules.board.height(),
        seed: rules.seed,
        stall: rules.stall,
        reverse: rules.variant.reverse,
        max_moves: rules.variant.max_moves,
        position: rules.position(record.game).map(|position| &*position.name),
        start: pair(&trace.start.head),
        body: trace.start.body().map(|tile| pair(&tile)).collect(),
        heading: trace.start.heading.letter(),
        fruits: trace.fruits.iter().map(pair).collect(),
        moves: record.moves.iter().map(Direction::letter).collect(),
        fatal: record.fatal.map(Direction::letter),
        outcome: record.outcome.name(),
        cause: record.outcome.cause(),
        score: record.score,
        message: record.message.as_deref(),
        escape: trace.escape.as_ref().map(|escape| Escape {
            at: escape.at,
            moves: escape.moves.iter().copied().map(Direction::letter).collect(),
            fruits: escape.fruits.iter().map(pair).collect(),
            last: escape.is_last,
        }),
        tail_in_reach: trace.tail_in_reach,
        stall_loop: trace.stall_loop.as_ref().map(|lap| Loop { at: lap.start, length: lap.end - lap.start }),
    };
    serde_json::to_writer(&mut *out, &game)?;
    writeln!(out)
}

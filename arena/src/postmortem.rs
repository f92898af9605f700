//! A finished game in words, as text and as one line of JSON. A game whose record is false is refused.
//!
//! Moves are numbered from 1, so move `n` is the answer to the position after `n - 1` moves.

use std::io::{self, Write};

use anyhow::{Error, Result, anyhow};
use arena_analysis::{Escape, Trace};
use arena_game::{Death, Fault, Flaw, GameRecord, Outcome, Reverse, Rules, verify};
use arena_results::text;
use serde::Serialize;
use solver_api::{Direction, Position, Tile};

use crate::report::numbers::moves;

/// Fails, naming the game, if the record is not a game of these rules.
pub(crate) fn ensure_true(label: &str, rules: &Rules, record: &GameRecord) -> Result<()> {
    verify(rules, record).map_err(|flaw| false_game(label, record.game, flaw))
}

/// The game with its post-mortem. This fails as [`ensure_true`] does.
pub(crate) fn trace(label: &str, rules: &Rules, record: GameRecord) -> Result<Trace> {
    let game = record.game;
    Trace::new(label, rules, record).map_err(|flaw| false_game(label, game, flaw))
}

fn false_game(label: &str, game: u64, flaw: Flaw) -> Error {
    anyhow!("game {game} of {} is false: {flaw}; `report --verify` lists every such game", text::printable(label))
}

/// How the game ended and, for a death or a stall, why. The text is printable.
pub(crate) fn sentence(trace: &Trace) -> String {
    explanation(trace).map_or_else(|| ending(trace), |why| format!("{} {why}", ending(trace)))
}

/// Why it died or stalled.
pub(crate) fn explanation(trace: &Trace) -> Option<String> {
    let lap = trace.stall_loop.as_ref();
    let lap =
        lap.map(|lap| format!("From move {} it went round a loop of {}.", lap.start + 1, moves(lap.end - lap.start)));
    let tail = trace.tail_in_reach.filter(|&made| made < trace.record.moves.len());
    let tail = tail.map_or(String::new(), |made| format!(" Its tail was last in reach at move {}.", made + 1));
    trace.escape.as_ref().map(|escape| escape_sentence(trace, escape) + &tail).or(lap)
}

fn ending(trace: &Trace) -> String {
    let what = match trace.record.outcome {
        Outcome::Won => "Won",
        Outcome::Stalled => "Stalled",
        Outcome::Capped => "Capped",
        Outcome::Died(Death::Wall) => "Hit the wall",
        Outcome::Died(Death::Body) => "Hit its own body",
        Outcome::Died(Death::Reversed) => "Moved backwards",
        Outcome::Died(Death::GaveUp) if trace.record.ends_trapped(&trace.rules) => "Trapped",
        Outcome::Died(Death::GaveUp) => "Gave up",
        Outcome::Fault(Fault::Panic) => "Panicked",
        Outcome::Fault(Fault::Crash) => "Crashed",
        Outcome::Fault(Fault::Timeout) => "Ran out of time",
        Outcome::Fault(Fault::Memory) => "Ran out of memory",
        Outcome::Fault(Fault::BadMove) => "Answered with no known move",
    };
    let detail = match (&trace.record.message, trace.record.outcome) {
        (_, Outcome::Stalled) => format!(": no fruit in the last {}", moves(trace.rules.stall)),
        (Some(message), Outcome::Fault(_)) => format!(": {}", text::printable(message.trim_end_matches('.'))),
        _ => String::new(),
    };
    format!("{what} after {} with a score of {}{detail}.", moves(trace.record.moves.len()), trace.record.score)
}

fn escape_sentence(trace: &Trace, escape: &Escape) -> String {
    let number = escape.at + 1;
    let fork = (escape.at..).zip(&escape.moves).find(|&(made, &way)| trace.record.answer(made) != Some(way));
    let remedy = match fork {
        Some((made, way)) => {
            let played = trace.record.answer(made).map_or("giving up".into(), |played| played.to_string());
            if made == escape.at {
                format!("{way} instead of {played} would have escaped")
            } else {
                format!("{way} instead of {played} at move {} would have lasted the snake's length", made + 1)
            }
        }
        None => "the moves played from there lasted the snake's length".into(),
    };
    if escape.at == trace.record.moves.len() {
        format!("It was not trapped at move {number}; {remedy}.")
    } else if escape.is_last {
        format!("Sealed in at move {number}; {remedy}.")
    } else {
        format!(
            "Still free at move {number}; {remedy}. The search ran out of nodes, so a later escape is not excluded."
        )
    }
}

/// The position to learn from comes as a Rust statement, or else as in a file of positions.
pub(crate) fn write_text(trace: &Trace, as_rust: bool, out: &mut dyn Write) -> io::Result<()> {
    let (Trace { rules, record, .. }, timeline) = (trace, trace.timeline());
    let (label, game, others) = (text::printable(&trace.label), record.game, rules.unusual().listed(", "));
    let write_position = |made, out: &mut dyn Write| match as_rust {
        true => write_for_a_test(timeline.at(made).position(), out),
        false => write_indented(&named_position(trace, made), out),
    };
    writeln!(out, "{label}, game {game} of seed {} on {}{others}", rules.seed, rules.board)?;
    if let Some(position) = rules.position(game) {
        writeln!(out, "From “{}”.", text::isolated(&position.name))?;
    }
    writeln!(out, "{}\n\nThe end:\n", sentence(trace))?;
    write_indented(&timeline.at(record.moves.len()).position().to_string(), out)?;
    if let Some(escape) = &trace.escape {
        writeln!(out, "\nThe escape, after {}: {}\n", moves(escape.at), letters(escape.moves.iter().copied()))?;
        write_position(escape.at, out)?;
    }
    if let Some(lap) = &trace.stall_loop {
        let lap_moves = lap.clone().filter_map(|index| record.moves.get(index));
        writeln!(out, "\nThe loop, after {}: {}\n", moves(lap.start), letters(lap_moves))?;
        write_position(lap.start, out)?;
    }
    Ok(())
}

/// The position after `made` moves under its name, as a file of positions holds it.
pub(crate) fn named_position(trace: &Trace, made: u64) -> String {
    let label = text::printable(&trace.label);
    format!("# {label}, game {}, move {}\n{}", trace.record.game, made + 1, trace.timeline().at(made).position())
}

fn write_indented(text: &str, out: &mut dyn Write) -> io::Result<()> {
    text.lines().try_for_each(|line| writeln!(out, "    {line}"))
}

fn letters(directions: impl Iterator<Item = Direction>) -> String {
    directions.map(Direction::letter).collect()
}

fn write_for_a_test(position: &Position, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "    let position: Position = \"")?;
    for row in position.to_string().lines() {
        write!(out, "\n        {row}")?;
    }
    writeln!(out, "\"\n        .parse()\n        .unwrap();")
}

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
    escape: Option<EscapeJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tail_in_reach: Option<u64>,
    #[serde(rename = "loop", skip_serializing_if = "Option::is_none")]
    stall_loop: Option<LoopJson>,
}

#[derive(Serialize)]
struct EscapeJson {
    at: u64,
    moves: String,
    fruits: Vec<[i32; 2]>,
    last: bool,
}

#[derive(Serialize)]
struct LoopJson {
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
        escape: trace.escape.as_ref().map(|escape| EscapeJson {
            at: escape.at,
            moves: escape.moves.iter().copied().map(Direction::letter).collect(),
            fruits: escape.fruits.iter().map(pair).collect(),
            last: escape.is_last,
        }),
        tail_in_reach: trace.tail_in_reach,
        stall_loop: trace.stall_loop.as_ref().map(|lap| LoopJson { at: lap.start, length: lap.end - lap.start }),
    };
    serde_json::to_writer(&mut *out, &game)?;
    writeln!(out)
}

//! A game's post-mortem as plain text.

use std::io::{self, Write};

use arena_analysis::Trace;
use arena_results::text;
use solver_api::{Direction, Position};

use super::words::{moves, sentence};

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

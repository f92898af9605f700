//! A game's post-mortem as plain text.

use std::io::{self, Write};

use arena_analysis::Trace;
use arena_results::text;
use solver_api::{Direction, Position};

use super::words::{moves, sentence};

pub(crate) fn write_text(trace: &Trace, out: &mut dyn Write) -> io::Result<()> {
    let (Trace { rules, record, .. }, timeline) = (trace, trace.timeline());
    let others = rules.unusual().listed(", ");
    writeln!(
        out,
        "{}, game {} of seed {} on {}{others}",
        text::printable(&trace.label),
        record.game,
        rules.seed,
        rules.board
    )?;
    writeln!(out, "{}\n\nThe end:\n", sentence(trace))?;
    for row in timeline.at(record.moves.len()).position().to_string().lines() {
        writeln!(out, "    {row}")?;
    }
    if let Some(escape) = &trace.escape {
        writeln!(out, "\nThe escape, after {}: {}\n", moves(escape.at), letters(escape.moves.iter().copied()))?;
        write_for_a_test(timeline.at(escape.at).position(), out)?;
    }
    if let Some(lap) = &trace.stall_loop {
        let lap_moves = lap.clone().filter_map(|index| record.moves.get(index));
        writeln!(out, "\nThe loop, after {}: {}\n", moves(lap.start), letters(lap_moves))?;
        write_for_a_test(timeline.at(lap.start).position(), out)?;
    }
    Ok(())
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

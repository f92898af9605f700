//! How a game ended, in words. Moves are numbered from 1, so move `n` is the answer to the position after `n - 1`.

use arena_analysis::{Escape, Trace};
use arena_game::{Death, Fault, Outcome};
use arena_results::text;

/// `1 move`, `2 moves`.
pub(crate) fn moves(count: u64) -> String {
    format!("{count} move{}", if count == 1 { "" } else { "s" })
}

/// How the game ended and, for a death or a stall, why. The text is printable.
pub(crate) fn sentence(trace: &Trace) -> String {
    post_mortem(trace).map_or_else(|| ending(trace), |why| format!("{} {why}", ending(trace)))
}

pub(crate) fn post_mortem(trace: &Trace) -> Option<String> {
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

//! The loop in which a game stalled.

use std::ops::Range;

use arena_game::{GameRecord, Rules};
use solver_api::Tile;

/// The first lap of the shortest loop through the last position, among the moves since the last fruit.
pub(super) fn find_loop(rules: &Rules, record: &GameRecord) -> Option<Range<u64>> {
    let moves = &record.moves;
    let end = record.moves.len();
    let last_meal = end.checked_sub(rules.stall)?;
    // The head's tile and this many of the latest moves fix the body and the heading.
    let shape = u64::from(record.score.max(1));
    // The body of the start counts as the moves that would have laid it.
    let body: Vec<_> = rules.start(record.game).body().collect();
    let move_before = |made: u64, back: u64| match made.checked_sub(back) {
        Some(index) => moves.get(index),
        None => body.get((back - made) as usize)?.direction_to(body[(back - made) as usize - 1]),
    };
    let repeats = |made: u64, back: u64, lap: u64| {
        move_before(made, back).is_some_and(|direction| move_before(made + lap, back) == Some(direction))
    };

    let origin = Tile::new(0, 0);
    let mut head = origin;
    let mut start = (last_meal..end).rev().find(|&made| {
        head = moves.get(made).map_or(head, |direction| head.step(direction.opposite()));
        head == origin && (1..=shape).all(|back| repeats(made, back, end - made))
    })?;
    let lap = end - start;
    while start > last_meal && repeats(start, shape + 1, lap) {
        start -= 1;
    }
    Some(start..start + lap)
}

#[cfg(test)]
mod tests {
    use arena_game::Outcome;

    use crate::samples;

    #[test]
    fn the_first_lap_starts_and_ends_in_one_position() {
        for game in 0..20 {
            let trace = samples::trace("8x8", game, samples::in_circles);
            assert_eq!(trace.record.outcome, Outcome::Stalled);
            let (lap, timeline) = (trace.stall_loop.clone().unwrap(), trace.timeline());
            let diagram = |made| timeline.at(made).position().to_string();
            assert_eq!((lap.start + 1..).find(|&made| diagram(made) == diagram(lap.start)), Some(lap.end));
            assert!(lap.start <= 1 || diagram(lap.start - 1) != diagram(lap.end - 1));
        }
    }
}

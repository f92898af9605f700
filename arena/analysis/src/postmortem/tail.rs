//! When a snake could last reach its tail. While it can, following the tail keeps it alive, so to lose the tail is often
//! the real mistake, well before the last escape.

use arena_game::{Game, GameRecord, Replay};
use solver_api::{Direction, View};

/// How many of a lost game's moves had been made when open tiles last led from the head to the tail.
pub(super) fn last_in_reach(first: &Game, record: &GameRecord) -> Option<u64> {
    let played = |from, to| (from..to).filter_map(|index| record.moves.get(index));
    // The answer is usually near the end, so ever longer stretches of the game are tried from there.
    let mut end = record.moves.len() + 1;
    let mut length = 64;
    while end > 0 {
        let start = end.saturating_sub(length);
        let mut game = Replay::new(first.clone(), played(0, start)).into_game();
        let mut last = None;
        for made in start..end {
            if reaches_tail(&game.position().view()) {
                last = Some(made);
            }
            if let Some(direction) = record.moves.get(made) {
                game.step(direction);
            }
        }
        if last.is_some() {
            return last;
        }
        end = start;
        length *= 4;
    }
    None
}

fn reaches_tail(view: &View) -> bool {
    let board = view.board();
    let head = view.head();
    let tail = view.tail();
    let mut unseen = view.mask().to_vec();
    let mut frontier: Vec<_> = view.legal_moves().map(|direction| head.step(direction)).collect();
    while let Some(tile) = frontier.pop() {
        if tile == tail || head == tail {
            return true;
        }
        if std::mem::take(&mut unseen[board.index(tile)]) {
            frontier.extend(Direction::ALL.map(|direction| tile.step(direction)));
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use solver_api::Position;

    use super::*;
    use crate::samples;

    #[test]
    fn only_open_tiles_lead_to_the_tail() {
        let reaches = |diagram: &str| reaches_tail(&diagram.parse::<Position>().unwrap().view());
        assert!(reaches("R . \n . *"));
        assert!(reaches("> v * \n L < ."));
        assert!(reaches("> > v . \n . L < *"));
        assert!(!reaches("L < . * \n > ^ . . \n ^ < < ."));
    }

    #[test]
    fn the_last_position_with_the_tail_in_reach_is_found_however_early() {
        let mut earlier_than_the_escape = 0;
        for (game, size) in (0..300).zip(["4x4", "10x10", "24x24"].into_iter().cycle()) {
            let trace = samples::trace(size, game, samples::hungry);
            let Some(escape) = &trace.escape else { continue };
            let timeline = trace.timeline();
            let last = (0..=trace.record.moves.len()).rfind(|&made| reaches_tail(&timeline.at(made).position().view()));
            assert_eq!(trace.tail_in_reach, last, "{size}, game {game}");
            earlier_than_the_escape += u32::from(last < Some(escape.at));
        }
        assert!(earlier_than_the_escape > 20, "{earlier_than_the_escape}");
    }
}

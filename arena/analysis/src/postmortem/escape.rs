//! The post-mortem: the last position of a lost game from which the snake could have lived.

use arena_game::{Game, GameRecord, Replay};
use solver_api::{Direction, Tile};

use super::search::{self, Prospect};

/// A line that wins, or lasts for as many moves as the snake is long at its start.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Escape {
    /// The number of the game's own moves that come before it.
    pub at: u64,
    pub moves: Vec<Direction>,
    /// The fruit on the board at its start, and each that is placed along it.
    pub fruits: Vec<Tile>,
    /// False if the search ran out of nodes, so that a later escape is not excluded.
    pub is_last: bool,
}

/// The last escape of a game that began as `first`, which is [endless](Game::endless), and died as `record` says.
/// `None` if none is found even from its start.
pub(super) fn last(first: Game, record: &GameRecord) -> Option<Escape> {
    let nodes = 1_000_000 + 200 * first.position().board().area() as u64;
    last_within(first, record, nodes)
}

/// If a position has an escape, so has every earlier one, since the game's own moves lead from there to it. So the last
/// is found by bisection. The search may use `nodes` nodes for each position that it tries.
fn last_within(first: Game, record: &GameRecord, nodes: u64) -> Option<Escape> {
    let played = |from, to| (from..to).filter_map(|index| record.moves.get(index));
    let mut at = last_outlived(first.clone(), record);
    let mut game = Replay::new(first, played(0, at)).into_game();
    let mut line = None;
    let mut too_late = record.moves.len() + 1;
    let mut is_last = true;
    while too_late - at > 1 {
        let middle = at.midpoint(too_late);
        let later = Replay::new(game.clone(), played(at, middle)).into_game();
        match search::survive(&later, record.answer(middle), nodes) {
            Prospect::Escapes(moves) => (at, game, line) = (middle, later, Some(moves)),
            Prospect::Doomed => (too_late, is_last) = (middle, true),
            Prospect::OutOfNodes => (too_late, is_last) = (middle, false),
        }
    }
    let moves = line.or_else(|| match search::survive(&game, record.answer(at), nodes) {
        Prospect::Escapes(moves) => Some(moves),
        // The game's own moves will do, if there are enough of them.
        _ => (at..=at + game.position().score() as u64).map(|index| record.moves.get(index)).collect(),
    })?;
    Some(Escape { at, fruits: Replay::new(game, moves.iter().copied()).fruits(), moves, is_last })
}

/// The last position after which the snake survived for as many moves as it was long, or else the start.
fn last_outlived(first: Game, record: &GameRecord) -> u64 {
    let replay = Replay::new(first, record.moves.iter());
    replay.take_while(|step| record.moves.len() - step.made > step.score as u64).count() as u64
}

#[cfg(test)]
mod tests {
    use arena_game::Outcome;

    use super::*;
    use crate::{Trace, samples};

    /// By trying every line, through the game's own rules.
    fn can_survive(game: &Game, moves: usize) -> bool {
        let survives = |direction| can_survive(&Replay::new(game.clone(), [direction]).into_game(), moves - 1);
        moves == 0 || game.position().is_won() || game.position().view().legal_moves().any(survives)
    }

    fn assert_is_an_escape(trace: &Trace, escape: &Escape) {
        let mut game = trace.timeline().at(escape.at);
        let length = game.position().score() + 1;
        for &direction in &escape.moves {
            assert!(!game.position().is_won() && !matches!(game.step(direction), Some(Outcome::Died(_))));
        }
        assert!(escape.moves.len() == length || game.position().is_won());
    }

    #[test]
    fn the_last_escape_is_the_one_that_exhaustive_search_finds() {
        let mut deaths = 0;
        for size in ["2x2", "2x5", "3x3", "4x3", "4x4", "5x4", "5x5", "6x6"] {
            for (game, player) in (0..300).zip([samples::hungry, samples::aimless, samples::clumsy].into_iter().cycle())
            {
                let trace = samples::trace(size, game, player);
                let Some(escape) = &trace.escape else { continue };
                let timeline = trace.timeline();
                let has_escape = |game: Game| can_survive(&game, game.position().score() + 1);
                let last = (0..=trace.record.moves.len()).rfind(|&made| has_escape(timeline.at(made)));
                assert_eq!((Some(escape.at), escape.is_last), (last, true), "{size}, game {game}");
                assert_is_an_escape(&trace, escape);
                deaths += 1;
            }
        }
        assert!(deaths > 1500, "{deaths}");
    }

    #[test]
    fn a_search_without_nodes_still_gives_an_escape_and_admits_that_it_may_not_be_the_last() {
        for game in 0..30 {
            let trace = samples::trace("10x10", game, samples::hungry);
            let escape = last_within(Game::endless(&trace.rules, game), &trace.record, 0).unwrap();
            assert_is_an_escape(&trace, &escape);
            assert!(!escape.is_last && escape.at <= trace.escape.unwrap().at);
        }
    }

    #[test]
    fn a_solver_that_gives_up_at_once_could_have_moved() {
        let trace = samples::trace("2x2", 0, |_, _| None);
        let escape = trace.escape.as_ref().unwrap();
        assert_eq!((escape.at, escape.is_last), (0, true));
        assert_is_an_escape(&trace, escape);
    }

    #[test]
    fn a_long_line_is_found_on_the_largest_board() {
        let trace = samples::trace("128x128", 0, |view, rng| {
            samples::round_the_board(view, rng).filter(|_| view.body().len() < 1500)
        });
        let escape = trace.escape.as_ref().unwrap();
        assert_eq!((escape.at, escape.is_last), (trace.record.moves.len(), true));
        assert_is_an_escape(&trace, escape);
    }
}

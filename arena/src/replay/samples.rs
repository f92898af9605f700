//! Games for tests, played without a plugin.

use solver_api::{Direction, Rng, View};

use super::Trace;
use crate::game::{Death, Game, GameRecord, Moves, Outcome, Rules};

pub(crate) type Player = fn(&View, &mut Rng) -> Option<Direction>;

/// Game number `game` of seed 1, labelled `sample`.
pub(crate) fn trace(size: &str, game: u64, player: Player) -> Trace {
    let rules = Rules::new(size.parse().unwrap(), 1);
    let (mut state, mut rng, mut moves) = (Game::new(rules, game), Rng::new(game), Moves::default());
    let (outcome, fatal) = loop {
        let Some(direction) = player(&state.position().view(), &mut rng) else {
            break (Outcome::Died(Death::GaveUp), None);
        };
        let outcome = state.step(direction);
        if let Some(death @ Outcome::Died(_)) = outcome {
            break (death, Some(direction));
        }
        moves.push(direction);
        if let Some(outcome) = outcome {
            break (outcome, None);
        }
    };
    let score = state.position().score() as u32;
    Trace::new("sample", rules, GameRecord { game, outcome, score, moves, fatal, message: None, nanos: 0 }).unwrap()
}

pub(crate) fn hungry(view: &View, _: &mut Rng) -> Option<Direction> {
    view.legal_moves().min_by_key(|&direction| view.head().step(direction).distance(view.fruit()))
}

pub(crate) fn aimless(view: &View, rng: &mut Rng) -> Option<Direction> {
    rng.choose(view.legal_moves())
}

/// Now and then moves without looking.
pub(crate) fn clumsy(view: &View, rng: &mut Rng) -> Option<Direction> {
    if rng.below(20) == 0 { rng.choose(Direction::ALL) } else { hungry(view, rng) }
}

/// Turns right whenever it can.
pub(crate) fn in_circles(view: &View, _: &mut Rng) -> Option<Direction> {
    let (legal, heading) = (view.legal_moves(), view.heading());
    [heading.turn_right(), heading, heading.turn_left()].into_iter().find(|&direction| legal.contains(direction))
}

/// Wins on a board of even height: to and fro down the rows, and back up the first column.
pub(crate) fn round_the_board(view: &View, rng: &mut Rng) -> Option<Direction> {
    let (head, board) = (view.head(), view.board());
    let direction = match (head.x, head.y % 2) {
        (0, _) if head.y > 0 => Direction::Up,
        (x, 0) if x < board.width() - 1 => Direction::Right,
        (x, 1) if x > 1 || head.y == board.height() - 1 => Direction::Left,
        _ => Direction::Down,
    };
    if view.legal_moves().contains(direction) { Some(direction) } else { aimless(view, rng) }
}

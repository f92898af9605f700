//! Games for tests, played without a plugin.

use arena_game::{Death, Fault, Game, GameRecord, GameSummary, Moves, Outcome, Rules};
use solver_api::{Direction, Rng, View};

use crate::postmortem::Trace;
use crate::stats::Tally;

pub type Policy = fn(&View, &mut Rng) -> Option<Direction>;

/// Game number `game` of seed 1, labelled `sample`.
pub fn trace(size: &str, game: u64, policy: Policy) -> Trace {
    let rules = &Rules::new(size.parse().unwrap(), 1);
    let mut state = Game::new(rules, game);
    let mut rng = Rng::new(game);
    let mut moves = Moves::default();
    let Ok(ending) = arena_game::play(&mut state, &mut |view: &View| policy(view, &mut rng), &mut moves);
    Trace::new("sample", rules, GameRecord::new(&state, moves, ending)).unwrap()
}

pub fn hungry(view: &View, _: &mut Rng) -> Option<Direction> {
    view.legal_moves().min_by_key(|&direction| view.head().step(direction).distance(view.fruit()))
}

pub fn aimless(view: &View, rng: &mut Rng) -> Option<Direction> {
    rng.choose(view.legal_moves())
}

/// Now and then moves without looking.
pub fn clumsy(view: &View, rng: &mut Rng) -> Option<Direction> {
    if rng.below(20) == 0 { rng.choose(Direction::ALL) } else { hungry(view, rng) }
}

/// Turns right whenever it can.
pub fn in_circles(view: &View, _: &mut Rng) -> Option<Direction> {
    let legal = view.legal_moves();
    let heading = view.heading();
    [heading.turn_right(), heading, heading.turn_left()].into_iter().find(|&direction| legal.contains(direction))
}

/// Wins on a board of even height: to and fro down the rows, and back up the first column.
pub fn round_the_board(view: &View, rng: &mut Rng) -> Option<Direction> {
    let head = view.head();
    let board = view.board();
    let direction = match (head.x, head.y % 2) {
        (0, _) if head.y > 0 => Direction::Up,
        (x, 0) if x < board.width() - 1 => Direction::Right,
        (x, 1) if x > 1 || head.y == board.height() - 1 => Direction::Left,
        _ => Direction::Down,
    };
    if view.legal_moves().contains(direction) { Some(direction) } else { aimless(view, rng) }
}

pub fn classic() -> Rules {
    Rules::new("10".parse().unwrap(), 1)
}

pub fn died(score: u32) -> GameSummary {
    GameSummary { outcome: Outcome::Died(Death::GaveUp), score, moves: 8 * u64::from(score), nanos: 4200, fuel: None }
}

pub fn won(moves: u64) -> GameSummary {
    GameSummary { outcome: Outcome::Won, score: 99, moves, nanos: 125_000, fuel: None }
}

pub fn faulted(fault: Fault) -> GameSummary {
    GameSummary { outcome: Outcome::Fault(fault), ..died(1) }
}

pub fn tally<const N: usize>(games: u64, sequential: bool, row: impl Fn(u64) -> [GameSummary; N]) -> Tally {
    let mut tally = Tally::new(&classic(), N, sequential);
    (0..games).for_each(|game| tally.add_row(game, &row(game).map(Some)));
    tally
}

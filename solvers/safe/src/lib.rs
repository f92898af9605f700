//! The `safe` solver.
//!
//! With no safe route to the fruit, it makes the move that keeps the tail in reach but furthest off. That stirs the
//! body until a safe route turns up. Late in a game none may come, and the game stalls.

use solver_api::prelude::*;
use solver_search::{Flood, Generator, Outlook, Scout};

/// Takes a shortest route to the fruit if its tail is in reach at the end, and else follows its tail the long way.
///
/// The tail is never out of reach at the end of a plan, so it never dies. It can stall: late in a game, no way of
/// following the tail may bring the fruit within safe reach.
struct Safe {
    flood: Flood,
    scout: Scout,
    rng: Rng,
    /// The latest safe route, or none while it follows its tail. It is walked to its end, because only the end is
    /// known to be safe.
    route: Vec<Tile>,
    walked: usize,
}

impl Safe {
    fn plan(&mut self, view: &View) {
        let route = self.flood.route(view, &mut self.rng);
        let safe_route = route.filter(|route| self.scout.after_route(view, route).is_some_and(Outlook::is_safe));
        safe_route.unwrap_or_default().clone_into(&mut self.route);
        self.walked = 0;
    }

    /// The move that keeps the tail in reach but farthest off. Random ties stir the body, so that a safe route to the
    /// fruit turns up sooner or later where a fixed order would go round in the same loop.
    fn follow_tail(&mut self, view: &View) -> Option<Direction> {
        view.legal_moves().max_by_key(|&direction| {
            let tail_distance = self.scout.after_move(view, direction).and_then(|outlook| outlook.tail_distance);
            (tail_distance, self.rng.next_u64())
        })
    }
}

impl Solver for Safe {
    const NAME: &'static str = "safe";

    fn new(setup: &Setup) -> Result<Self, SetupError> {
        let route = Vec::with_capacity(setup.board().area());
        Ok(Self { flood: Flood::new(), scout: Scout::new(), rng: setup.rng(), route, walked: 0 })
    }

    fn next_move(&mut self, view: &View) -> Option<Direction> {
        if self.walked == self.route.len() {
            self.plan(view);
        }
        let Some(&next) = self.route.get(self.walked) else { return self.follow_tail(view) };
        self.walked += 1;
        view.head().direction_to(next)
    }

    fn mark(&self, view: &View, marks: &mut Marks) {
        match self.walked.checked_sub(1) {
            Some(next) => marks.route(self.route[next..].iter().copied()),
            None => marks.note(view.head(), "no safe route to the fruit: following the tail"),
        }
    }
}

export_solver!(Safe);

#[cfg(test)]
mod tests {
    use super::*;

    fn play(board: Board, seed: u64) -> Position {
        let mut rng = Rng::new(seed);
        let mut position = Position::random_start(board, &mut rng);
        position.play_out(&mut Setup::new(board).with_seed(!seed).build::<Safe>().unwrap(), &mut rng);
        position
    }

    #[test]
    fn leaves_a_fruit_in_a_dead_end() {
        let position: Position = "* U . \n > ^ . \n ^ < <".parse().unwrap();
        let mut safe: Safe = Setup::new(position.board()).build().unwrap();
        assert_eq!(safe.next_move(&position.view()), Some(Direction::Right));
    }

    #[test]
    fn never_dies() {
        for (seed, size) in (0..).zip(["2x2", "2x7", "3x3", "5x4", "7x7", "13x3"].repeat(20)) {
            let end = play(size.parse().unwrap(), seed);
            assert!(end.is_won() || !end.view().legal_moves().is_empty(), "seed {seed}: {end:?}");
        }
    }

    #[test]
    fn averages_over_97_on_the_default_board() {
        let total: usize = (0..40).map(|seed| play(Board::new(10, 10).unwrap(), seed).score()).sum();
        assert!(total > 97 * 40, "{total}");
    }
}

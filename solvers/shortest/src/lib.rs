//! The `shortest` solver.
//!
//! Jim Wright's post "The shortest path to the fruit" leaves three details open, and these choices reproduce its
//! figures. The route does not start backwards, the search treats the tail as blocked, and with no route the solver
//! takes a random legal move. `search=queue` is the post's breadth-first search.

use solver_api::prelude::*;
use solver_search::{Flood, Follower, Queue, Regen};

/// Follows a shortest route to the fruit, and takes a random legal move when there is none.
enum Shortest {
    Flood(Follower<Flood>),
    Queue(Follower<Queue>),
}

impl Solver for Shortest {
    const NAME: &'static str = "shortest";
    const OPTIONS: &'static [SolverOption] = &[
        SolverOption::new("search", "flood", "flood (a ring of tiles at a time) or queue (a tile at a time)"),
        Regen::Tick.as_option(),
    ];

    fn new(setup: &Setup) -> Result<Self, SetupError> {
        let regen = Regen::from_setup(setup)?;
        Ok(if setup.choice("search", [("flood", true), ("queue", false)])? {
            Self::Flood(Follower::new(Flood::new(), regen, setup.rng()))
        } else {
            Self::Queue(Follower::new(Queue::new(), regen, setup.rng()))
        })
    }

    #[inline]
    fn next_move(&mut self, view: &View) -> Option<Direction> {
        match self {
            Self::Flood(follower) => follower.next_move(view),
            Self::Queue(follower) => follower.next_move(view),
        }
    }

    fn mark(&self, view: &View, marks: &mut Marks) {
        match self {
            Self::Flood(follower) => follower.mark(view, marks),
            Self::Queue(follower) => follower.mark(view, marks),
        }
    }
}

export_solver!(Shortest);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn either_search_plays_as_published() {
        const GAMES: u64 = 2000;
        let board = Board::new(10, 10).unwrap();
        for search in ["flood", "queue"] {
            let (mut score, mut moves) = (0.0, 0.0);
            for seed in 0..GAMES {
                let setup = Setup::new(board).with_seed(!seed).with_option("search", search);
                let mut rng = Rng::new(seed);
                let mut position = Position::random_start(board, &mut rng);
                position.play_out(&mut setup.build::<Shortest>().unwrap(), &mut rng);
                score += position.score() as f64 / GAMES as f64;
                moves += position.view().tick() as f64 / GAMES as f64;
            }
            // Four standard errors.
            assert!((score - 28.19).abs() < 0.6 && (moves - 227.0).abs() < 6.0, "{search}: {score} in {moves} moves");
        }
    }
}

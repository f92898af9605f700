//! The `shortest` solver.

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

//! A Snake player for snake-arena.

use solver_api::prelude::*;
use solver_search::{Flood, Generator};

/// Takes a shortest route to the fruit. The arena makes a fresh one for each game.
struct Player {
    search: Flood,
    rng: Rng,
    straight: bool,
}

impl Solver for Player {
    const NAME: &'static str = "{{solver}}";
    const OPTIONS: &'static [SolverOption] = &[SolverOption::new(
        "straight",
        "true",
        "with no route to the fruit, turn only when blocked",
    )];

    fn new(setup: &Setup) -> Result<Self, SetupError> {
        Ok(Self {
            search: Flood::new(),
            rng: setup.rng(),
            straight: setup.option("straight")?,
        })
    }

    /// Chooses one move. `None` gives up.
    fn next_move(&mut self, view: &View) -> Option<Direction> {
        if let Some(step) = self.search.first_step(view, &mut self.rng) {
            Some(step)
        } else if self.straight && view.legal_moves().contains(view.heading()) {
            Some(view.heading())
        } else {
            self.rng.choose(view.legal_moves())
        }
    }

    /// What `snake-arena watch` draws on the board.
    fn mark(&self, view: &View, marks: &mut Marks) {
        self.search.mark(view, marks);
    }
}

export_solver!(Player);

#[cfg(test)]
mod tests {
    use super::*;

    /// `*` is the fruit, a letter is the head and its heading, and arrows lead to the head.
    #[test]
    fn goes_round_its_body_to_the_fruit() {
        let diagram = "
            . v . .
            * v . .
            . > R .
            . . . .";
        let position: Position = diagram.parse().unwrap();
        let mut player: Player = Setup::new(position.board()).build().unwrap();
        assert_eq!(player.next_move(&position.view()), Some(Direction::Down));
    }
}

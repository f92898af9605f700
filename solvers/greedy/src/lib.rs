//! The `greedy` solver.

use solver_api::prelude::*;

/// Takes the legal move that ends nearest the fruit in a straight line, with ties at random.
struct Greedy(Rng);

impl Solver for Greedy {
    const NAME: &'static str = "greedy";

    fn new(setup: &Setup) -> Result<Self, SetupError> {
        Ok(Self(setup.rng()))
    }

    #[inline]
    fn next_move(&mut self, view: &View) -> Option<Direction> {
        let legal = view.legal_moves();
        let distances = Direction::ALL.map(|direction| {
            let distance = view.head().step(direction).distance_squared(view.fruit());
            if legal.contains(direction) { distance } else { u32::MAX }
        });
        let nearest = distances.into_iter().min().filter(|&distance| distance < u32::MAX)?;
        self.0.choose(Directions::matching(|direction| distances[direction as usize] == nearest))
    }
}

export_solver!(Greedy);

#[cfg(test)]
mod tests {
    use super::*;

    /// Every move that it makes in `diagram`, over many seeds.
    fn choices(diagram: &str) -> Directions {
        let position: Position = diagram.parse().unwrap();
        let solver = |seed| Setup::new(position.board()).with_seed(seed).build::<Greedy>().unwrap();
        (0..32).filter_map(|seed| solver(seed).next_move(&position.view())).collect()
    }

    #[test]
    fn closes_the_longer_gap_first() {
        assert!(choices("R . . \n . . *").eq([Direction::Right]));
    }

    #[test]
    fn breaks_ties_at_random() {
        assert!(choices("R . \n . *").eq([Direction::Right, Direction::Down]));
    }

    #[test]
    fn gives_up_when_shut_in() {
        assert_eq!(choices("L < * \n > ^ . \n ^ . .").len(), 0);
    }
}

use solver_api::{Marks, Rng, Tile, View};

use crate::generator::{mark_route, reset_route};
use crate::{Flood, Generator};

/// A long route to the fruit: a shortest one, with each step bent round two spare tiles beside it until none can be.
/// That often covers nearly every open tile, though a longer route may exist.
///
/// The route does not start backwards, and it avoids the whole body, tail too. Nothing is allocated after the first
/// call.
///
/// ```
/// # use {solver_api::*, solver_search::*};
/// let position: Position = "R * \n . .".parse()?;
/// let round_about = [Tile::new(0, 1), Tile::new(1, 1), Tile::new(1, 0)];
/// assert_eq!(Longest::new().route(&position.view(), &mut Rng::new(1)), Some(&round_about[..]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Longest {
    shortest: Flood,
    /// The open tiles that are not on the route, laid out as the mask is.
    spare: Vec<bool>,
    /// The part of the route that can be stretched no further.
    route: Vec<Tile>,
    /// The rest, from its far end.
    rest: Vec<Tile>,
}

impl Longest {
    /// A search for any board.
    ///
    /// ```
    /// let search = solver_search::Longest::new();
    /// ```
    pub fn new() -> Self {
        Self::default()
    }
}

impl Generator for Longest {
    fn route(&mut self, view: &View, rng: &mut Rng) -> Option<&[Tile]> {
        let board = view.board();
        reset_route(&mut self.route, view);
        reset_route(&mut self.rest, view);
        view.mask().clone_into(&mut self.spare);
        for &tile in self.shortest.route(view, rng)?.iter().rev() {
            self.spare[board.index(tile)] = false;
            self.rest.push(tile);
        }
        while let Some(&to) = self.rest.last() {
            let from = self.route.last().copied().unwrap_or(view.head());
            let way = from.direction_to(to)?;
            let mut sides = [way.turn_left(), way.turn_right()];
            rng.shuffle(&mut sides);
            let bend = sides
                .into_iter()
                .filter(|&side| from != view.head() || side != view.heading().opposite())
                .map(|side| [to.step(side), from.step(side)])
                .find(|bend| bend.iter().all(|&tile| self.spare[board.index(tile)]));
            match bend {
                Some(bend) => {
                    for tile in bend {
                        self.spare[board.index(tile)] = false;
                        self.rest.push(tile);
                    }
                }
                None => self.route.extend(self.rest.pop()),
            }
        }
        Some(&self.route)
    }

    fn mark(&self, view: &View, marks: &mut Marks) {
        mark_route(&self.route, view, marks);
    }
}

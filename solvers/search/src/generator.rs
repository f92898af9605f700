use solver_api::{Direction, Marks, Rng, Tile, View};

/// A way to plan routes. A [`Follower`](crate::Follower) turns one into a player.
///
/// A route lists the tiles to visit, from the one after the head. It is *closed* if it ends on the head's own tile.
///
/// ```
/// # use {solver_api::*, solver_search::*};
/// /// Goes straight on for as long as it can.
/// struct Straight(Vec<Tile>);
///
/// impl Generator for Straight {
///     fn route(&mut self, view: &View, _rng: &mut Rng) -> Option<&[Tile]> {
///         let line = std::iter::successors(Some(view.head()), |tile| Some(tile.step(view.heading())));
///         self.0 = line.skip(1).take_while(|&tile| view.is_open(tile)).collect();
///         (!self.0.is_empty()).then_some(&self.0)
///     }
/// }
///
/// let position: Position = "R . . \n . . *".parse()?;
/// assert_eq!(Straight(Vec::new()).first_step(&position.view(), &mut Rng::new(1)), Some(Direction::Right));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Generator {
    /// Plans a route, unless there is none.
    fn route(&mut self, view: &View, rng: &mut Rng) -> Option<&[Tile]>;

    /// The first move of a route, which is a legal one. Override this where it is cheaper than the whole route.
    ///
    /// If `view` is one tick later than that of the call before, it must be from the same game: a generator may
    /// build on its earlier work.
    #[inline]
    fn first_step(&mut self, view: &View, rng: &mut Rng) -> Option<Direction> {
        let next = *self.route(view, rng)?.first()?;
        view.legal_moves().find(|&direction| view.head().step(direction) == next)
    }

    /// Shows the latest search, and what is left of its route in `view`.
    fn mark(&self, view: &View, marks: &mut Marks) {
        let _ = (view, marks);
    }
}

/// Lets a solver choose its search at run time, with a `Follower<Box<dyn Generator>>`.
impl<G: Generator + ?Sized> Generator for Box<G> {
    fn route(&mut self, view: &View, rng: &mut Rng) -> Option<&[Tile]> {
        G::route(self, view, rng)
    }

    fn first_step(&mut self, view: &View, rng: &mut Rng) -> Option<Direction> {
        G::first_step(self, view, rng)
    }

    fn mark(&self, view: &View, marks: &mut Marks) {
        G::mark(self, view, marks);
    }
}

/// Empties `route` and leaves it room for any route of the board, so that it never has to grow again.
pub(crate) fn reset_route(route: &mut Vec<Tile>, view: &View) {
    route.clear();
    route.reserve(view.board().area());
}

/// Marks the part of `route` that lies ahead of the head: nothing, if the head has left it.
pub(crate) fn mark_route(route: &[Tile], view: &View, marks: &mut Marks) {
    let walked = route.iter().position(|&tile| tile == view.head()).map_or(0, |place| place + 1);
    if route.get(walked).is_some_and(|next| next.distance(view.head()) == 1) {
        marks.route(route[walked..].iter().copied());
    }
}

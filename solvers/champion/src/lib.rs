//! The `champion` solver.
//!
//! Whenever it eats, the snake has a cycle through every tile that it could follow to a win. It leaves that cycle only
//! by a route at whose end it has another. `docs/champion.md` gives the whole argument.
//!
//! The `search` takes steps from a `frontier`, in the order of their `costs`, and grows a `tree` of routes. Each node
//! has a `track` (where the snake is) and a `cover` (loops through the rest). A route is taken only with a `proof`.

mod costs;
mod cover;
mod distances;
mod frontier;
mod proof;
mod roads;
mod search;
#[cfg(test)]
mod tests;
mod track;
mod tree;
mod visits;
mod ways;

use std::collections::VecDeque;

use solver_api::prelude::*;

use crate::proof::Reserve;
use crate::roads::Roads;
use crate::search::Search;
use crate::tree::Tree;

/// The search's memory grows with its effort.
const MAX_EFFORT: usize = 1_000_000;

#[derive(Clone)]
struct Champion {
    roads: Roads,
    /// Its cover is the cycle that the snake can follow from the end of `route`.
    tree: Tree,
    reserve: Option<Reserve>,
    search: Search,
    /// The tiles that the snake is committed to, from the one that it was last sent to.
    route: VecDeque<usize>,
}

impl Champion {
    fn on(roads: Roads, effort: usize) -> Self {
        let mut tree = Tree::new(&roads);
        tree.track.lay(&roads, roads.tiles().take(1));
        let joined = tree.cover.join(&roads, &tree.track);
        debug_assert!(joined, "neighbouring cells can always be joined");
        Self { search: Search::new(&roads, effort), tree, reserve: None, roads, route: VecDeque::new() }
    }

    fn plan(&mut self, view: &View) {
        let Self { roads, tree, reserve, search, route } = self;
        let [head, behind, fruit] =
            [view.head(), view.head().step(view.heading().opposite()), view.fruit()].map(|tile| roads.index(tile));
        if let Some(reserve) = reserve.take() {
            reserve.dodge(fruit, &mut tree.cover.links);
        }
        if tree.cover.ahead(roads, head, behind).is_none() {
            // The snake has started out facing against the lanes.
            roads.reverse();
        }
        let ahead =
            tree.cover.ahead(roads, head, behind).expect("a cycle can be followed in one direction or the other");
        tree.track.lay(roads, view.body().iter().rev().map(|&tile| roads.index(tile)));

        if !tree.track.is_free(fruit) {
            // The snake is on the fruit's twin, and goes round until it has left. If it fills the whole cycle, the move
            // on which the tail leaves is the one that eats the last fruit.
            route.extend(tree.cover.walk(roads, head, ahead).take(tree.track.opens(fruit)));
        } else if let Some(proof) = search.run(roads, tree, behind, fruit) {
            route.extend(&tree.track.tiles()[view.body().len()..]);
            *reserve = proof.adopt(roads, tree);
        } else {
            route.extend(tree.cover.walk(roads, head, ahead).take_while(|&tile| tile != fruit).chain([fruit]));
        }
    }

    /// The tile of the board for `tile` of a route. Of twins, it is the one with the fruit.
    fn locate(&self, tile: usize, view: &View) -> Tile {
        if tile == self.roads.index(view.fruit()) { view.fruit() } else { view.board().tile_at(tile) }
    }
}

impl Solver for Champion {
    const NAME: &'static str = "champion";
    const OPTIONS: &'static [SolverOption] =
        &[SolverOption::new("effort", "1000", "search nodes spent on improving the route to each fruit: 0 to 1000000")];

    fn new(setup: &Setup) -> Result<Self, SetupError> {
        match setup.option("effort")? {
            effort @ ..=MAX_EFFORT => Ok(Self::on(Roads::new(setup.board()), effort)),
            effort => Err(SetupError::new(format!("effort={effort} is too high: choose from 0 to {MAX_EFFORT}"))),
        }
    }

    fn next_move(&mut self, view: &View) -> Option<Direction> {
        self.route.pop_front();
        if self.route.is_empty() {
            self.plan(view);
        }
        let next = *self.route.front()?;
        view.head().direction_to(self.locate(next, view))
    }

    fn mark(&self, view: &View, marks: &mut Marks) {
        let Self { roads, tree, route, .. } = self;
        let start = roads.index(view.fruit());
        if let Some(way) = (tree.cover.links[start] & roads.exits(start)).next() {
            marks.cycle(tree.cover.walk(roads, start, way).take(roads.lap()).map(|tile| self.locate(tile, view)));
        }
        marks.route(route.iter().map(|&tile| self.locate(tile, view)));
    }
}

export_solver!(Champion);

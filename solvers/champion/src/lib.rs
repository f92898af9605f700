//! The `champion` solver.
//!
//! For each fruit it makes one best-first search over routes, and takes the cheapest that it can prove safe. It uses
//! integers only and never reads the clock, so a game is the same on every machine.
//!
//! The `search` tries the cheapest steps first, and records the routes in a `tree`. Each node of the tree has a path,
//! which says where the snake is, and a `cover`, which is a set of loops through every tile. A step is dropped if the
//! loops cannot be repaired, or if it cuts the free region in two. A route is taken only with a `proof` that the snake
//! will still win. The graph of moves, the path and the loops are in `solver-planning`.
//!
//! The option `effort` is the nodes spent on improving the first safe route. Finding that route may take as many again,
//! plus 40 for each tile. A repair of the loops counts as one node however far it reaches, so this does not bound a
//! move's time.
//!
//! On a large board the snake keeps to *lanes*, in which each row and column is one-way. They cost a step or two a
//! route, but keep corridors two tiles wide, so that far more routes are safe.
//!
//! # Why it always wins
//!
//! Call a snake *on a cycle* if it is one unbroken stretch of a cycle through every tile. Such a snake can follow the
//! cycle to any fruit within a lap, and is still on it after eating. A snake of one tile is on a cycle, and
//! `solver_search::Homing` leads a longer start onto one.
//!
//! A route is taken only if all its moves are legal, it is at most a lap long, and after eating the snake is on a cycle
//! or has two *escapes*. Those are legal routes of up to six moves, with no tile in common, each of which leaves it on
//! a cycle. The next fruit cannot lie on both, so the snake can take the other without growing. Either way it has a
//! sure way to the next fruit, and takes that if the search finds nothing in time. The costs and the pruning have no
//! part in the proof.
//!
//! A board with two odd sides has no full cycle, so there two tiles, the *twins*, share one place in it. If the fruit
//! falls on one while the body is on the other, the snake follows its cycle until the body has left. It eats the last
//! fruit on the move when the tail would have left the other twin. So every fruit is eaten within two laps, where the
//! default stall limit is 50.

mod costs;
mod cover;
mod distances;
mod frontier;
mod proof;
mod search;
#[cfg(test)]
mod tests;
mod tree;

use std::collections::VecDeque;

use solver_api::prelude::*;
use solver_planning::{Graph, Loops};
use solver_search::Homing;

use crate::proof::SecondEscape;
use crate::search::Search;
use crate::tree::Tree;

/// The highest effort allowed. There is a limit because the search's memory grows with its effort.
const MAX_EFFORT: usize = 1_000_000;

#[derive(Clone)]
struct Champion {
    graph: Graph,
    /// Between searches, the cover of this tree is the cycle that the snake can follow from the end of `route`.
    tree: Tree,
    second_escape: Option<SecondEscape>,
    search: Search,
    /// Leads a snake that starts with a body onto a cycle.
    homing: Homing,
    /// The tiles that the snake has yet to enter, preceded by the one that its last move entered.
    route: VecDeque<usize>,
}

impl Champion {
    fn on(graph: Graph, effort: usize) -> Self {
        let mut tree = Tree::new(&graph);
        tree.path.reset(&graph, graph.tiles().take(1));
        let joined = tree.cover.join(&graph, &tree.path);
        debug_assert!(joined, "neighbouring cells can always be joined");
        let search = Search::new(&graph, effort);
        Self { graph, tree, second_escape: None, search, homing: Homing::new(), route: VecDeque::new() }
    }

    /// Fills `route` with a safe way to the fruit, or with a wait until there is one.
    fn plan(&mut self, view: &View) {
        let Self { graph, tree, second_escape, search, route, .. } = self;
        let [head, behind, fruit] =
            [view.head(), view.head().step(view.heading().opposite()), view.fruit()].map(|tile| graph.index(tile));
        if let Some(second_escape) = second_escape.take() {
            second_escape.switch_if_needed(fruit, &mut tree.cover.loops);
        }
        if tree.cover.loops.ahead(graph, head, behind).is_none() {
            // The snake has started out facing against the lanes.
            graph.reverse();
        }
        let ahead =
            tree.cover.loops.ahead(graph, head, behind).expect("a cycle can be followed in one direction or the other");
        tree.path.reset(graph, view.body().iter().rev().map(|&tile| graph.index(tile)));

        if !tree.path.is_free(fruit) {
            // The snake is on the fruit's twin, and goes round until it has left. If it fills the whole cycle, the move
            // on which the tail leaves is the one that eats the last fruit.
            route.extend(tree.cover.loops.walk(graph, head, ahead).take(tree.path.free_at(fruit)));
        } else if let Some(proof) = search.run(graph, tree, behind, fruit) {
            route.extend(&tree.path.tiles()[view.body().len()..]);
            *second_escape = proof.apply(graph, tree);
        } else {
            route.extend(tree.cover.loops.walk(graph, head, ahead).take_while(|&tile| tile != fruit).chain([fruit]));
        }
    }

    /// The tile of the board that `tile` of a route stands for. Where it stands for both twins, this is the one with
    /// the fruit.
    fn locate(&self, tile: usize, view: &View) -> Tile {
        if tile == self.graph.index(view.fruit()) { view.fruit() } else { view.board().tile_at(tile) }
    }
}

impl Solver for Champion {
    const NAME: &'static str = "champion";
    const OPTIONS: &'static [SolverOption] =
        &[SolverOption::new("effort", "1000", "search nodes spent on improving the route to each fruit: 0 to 1000000")];

    fn new(setup: &Setup) -> Result<Self, SetupError> {
        match setup.option("effort")? {
            effort @ ..=MAX_EFFORT => Ok(Self::on(Graph::new(setup.board()), effort)),
            effort => Err(SetupError::new(format!("effort={effort} is too high: choose from 0 to {MAX_EFFORT}"))),
        }
    }

    fn next_move(&mut self, view: &View) -> Option<Direction> {
        let adopt_comb = || {
            self.tree.cover.loops = Loops::comb(&self.graph);
            self.tree.cover.loops.lap(&self.graph)
        };
        if !self.homing.is_home(view, adopt_comb) {
            return self.homing.next_move(view);
        }
        self.route.pop_front();
        if self.route.is_empty() {
            self.plan(view);
        }
        let next = *self.route.front()?;
        view.head().direction_to(self.locate(next, view))
    }

    fn mark(&self, view: &View, marks: &mut Marks) {
        let Self { graph, tree, route, .. } = self;
        let start = graph.index(view.fruit());
        if let Some(way) = (tree.cover.loops.links(start) & graph.exits(start)).next() {
            marks.cycle(
                tree.cover.loops.walk(graph, start, way).take(graph.cycle_len()).map(|tile| self.locate(tile, view)),
            );
        }
        marks.route(route.iter().map(|&tile| self.locate(tile, view)));
    }
}

export_solver!(Champion);

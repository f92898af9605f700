//! The `grandmaster` solver.
//!
//! For each fruit it makes two beam searches over routes, and takes the cheapest route that it can prove safe. It uses
//! integers only and never reads the clock, so a game is the same on every machine.
//!
//! The `search` extends a `beam` of routes move by move, and ranks them by their `costs` and by a `timetable` of the
//! ways to the fruit. Each route has a `cover`, a set of loops that a `chain` of changes repairs at every step. When a
//! route reaches the fruit, the `prover` looks for its `proof`.
//!
//! The loops need not follow the tiles that will clear within some *horizon* after the fruit. The first search has a
//! near horizon, and its routes are nearly always safe. The second has a far one, and finds shortcuts that need a
//! longer proof. A large board is played in one-way *lanes*, and with a narrower beam than the option `width` asks for.
//!
//! # Why it always wins
//!
//! Call a snake *on a cycle* if a cycle through every tile meets its body in order, from the tail to the head. Only in
//! lanes may the body have gaps. The next tile of the cycle is always free or the tail, so the snake can follow the
//! cycle to any fruit, and is still on it after eating. A snake of one tile is on a cycle. One that starts with a body
//! has no proof yet, and `solver_search::Homing` steers it until a search finds one.
//!
//! A route is taken only if all its moves are legal, it is at most two laps long, and after eating the snake has a
//! proof in two parts. The first is a *lead-in* of up to 15 moves, which are legal even if the snake finds a fruit on
//! every tile where one could be. The second is one or two *escapes* from its end: routes that leave the snake on a
//! cycle if it eats nothing on the way. No tile that could hold the fruit is on every escape.
//!
//! Wherever the fruit falls, the proof gives a way to it. If it is on the lead-in, the snake eats it there, and the
//! rest of the proof still holds. Otherwise the snake makes the lead-in, takes an escape that avoids the fruit, and
//! follows the cycle. It does so whenever the search finds nothing. The costs and the pruning have no part in the
//! proof.
//!
//! Two facts let such proofs be found where `champion` has none. A fruit can only fall on a tile that is free at the
//! time, so escapes may share tiles that the body covered then. And a lead-in can take the snake out of a corridor to
//! where there is room for two escapes. It is checked for the snake that eats at every chance. One that eats less is
//! the front part of that snake, so the same moves are legal for it and put it on the same cycle.
//!
//! A board with two odd sides has no full cycle. There a cycle leaves out one *spare* tile, which must have a *twin*: a
//! diagonal neighbour that lies on the cycle between two neighbours of the spare. If the fruit falls on the spare, the
//! snake follows its cycle until it reaches the twin with none of its body there, and steps on the spare instead. That
//! takes at most two laps, since one lap closes every gap. The last fruit is eaten from the first of those neighbours.
//! So every fruit is eaten within three laps and 21 moves, where the default stall limit is 50 laps.

mod beam;
mod chain;
mod costs;
mod cover;
mod cycle;
mod proof;
mod prover;
mod search;
#[cfg(test)]
mod tests;
mod timetable;

use std::collections::VecDeque;

use solver_api::prelude::*;
use solver_planning::{Graph, Loops, SnakePath};
use solver_search::Homing;

use crate::cycle::Cycle;
use crate::proof::Proof;
use crate::search::{Problem, Search};

/// The widest beam allowed. There is a limit because every route of the beam holds a copy of the board.
const MAX_WIDTH: usize = 256;
/// A snake with no proof waits a move between searches for each so many tiles, since a search costs more on a large board.
const TILES_PER_MOVE_BETWEEN_SEARCHES: u64 = 100;
/// A snake that has no proof after this many laps of the board is too long to get into the lanes, and plays without them.
const LAPS_TO_FIND_LANES: u64 = 3;
/// On a larger board it never does, because one search without lanes would take too long.
const LARGEST_AREA_WITHOUT_LANES: u64 = 1600;

#[derive(Clone)]
struct Grandmaster {
    graph: Graph,
    search: Search,
    /// Leads a snake that starts with a body towards a cycle, until it has a proof.
    homing: Homing,
    /// The proof for the snake at the end of `route`. There is none until the first is found, or for the winning route.
    proof: Option<Proof>,
    /// The tiles that the snake has yet to enter, preceded by the one that its last move entered.
    route: VecDeque<usize>,
}

impl Grandmaster {
    fn on(graph: Graph, width: usize) -> Self {
        Self { search: Search::new(&graph, width), graph, homing: Homing::new(), proof: None, route: VecDeque::new() }
    }

    /// Fills `route` with a safe way to the fruit or, while there is no proof, with a move towards one.
    fn plan(&mut self, view: &View) {
        let board = view.board();
        let [head, behind, fruit] =
            [view.head(), view.head().step(view.heading().opposite()), view.fruit()].map(|tile| board.index(tile));
        let mut body = SnakePath::new(&self.graph);
        body.reset(&self.graph, view.body().iter().rev().map(|&tile| board.index(tile)));

        let Self { graph, search, homing, proof, route } = self;
        let held = match proof {
            Some(held) => held,
            None if view.body().len() == 1 => {
                let cycle = Cycle::of_cells(graph, head);
                proof.insert(Proof::at_start(graph, cycle, head, behind))
            }
            None => {
                let comb = Cycle::through(graph, Loops::comb(graph), head);
                // The search needs no proof to start from, and any route that it finds ends with one.
                if prepare_search(graph, body.tiles(), view.tick())
                    && let Some(plan) = search.run(Problem { graph, body: &body, behind, fruit }, &comb)
                {
                    (*route, *proof) = (plan.route.into(), plan.proof);
                    return;
                }
                if !homing.is_home(view, || Loops::comb(graph).lap(graph)) {
                    return route.extend(homing.next_move(view).map(|way| graph.step(head, way)));
                }
                proof.insert(Proof::at_start(graph, comb, head, behind))
            }
        };
        match search.run(Problem { graph, body: &body, behind, fruit }, held.cycle()) {
            Some(plan) => (*route, *proof) = (plan.route.into(), plan.proof),
            None => *route = held.follow(graph, body.tiles(), behind, fruit).into(),
        }
    }
}

/// Tells whether a snake that has gone `moves` without a proof should search for one now. The search needs `body`, which
/// is tail first, to keep to the lanes, so they may be reversed or given up.
fn prepare_search(graph: &mut Graph, body: &[usize], moves: u64) -> bool {
    let (board, area) = (graph.board(), graph.board().area() as u64);
    if graph.has_lanes() && moves >= LAPS_TO_FIND_LANES * area && area <= LARGEST_AREA_WITHOUT_LANES {
        *graph = Graph::with_every_tile(board, false);
    }
    let keeps_to = |graph: &Graph| body.windows(2).all(|step| graph.exits(step[0]).has(graph.way(step[0], step[1])));
    if !keeps_to(graph) {
        graph.reverse();
    }
    moves.is_multiple_of(area.div_ceil(TILES_PER_MOVE_BETWEEN_SEARCHES)) && keeps_to(graph)
}

/// Whether to play `board` in one-way lanes. A long narrow board suits them too, if whole pairs of lanes fit across it.
fn suits_lanes(board: Board) -> bool {
    let across = board.width().min(board.height());
    Graph::suits_lanes(board) || (board.area() > Graph::LANES_ABOVE_AREA && across % 2 == 0)
}

impl Solver for Grandmaster {
    const NAME: &'static str = "grandmaster";
    const OPTIONS: &'static [SolverOption] =
        &[SolverOption::new("width", "64", "routes of each length that the search keeps: 0 to 256")];

    fn new(setup: &Setup) -> Result<Self, SetupError> {
        let board = setup.board();
        match setup.option("width")? {
            width @ ..=MAX_WIDTH => Ok(Self::on(Graph::with_every_tile(board, suits_lanes(board)), width)),
            width => Err(SetupError::new(format!("width={width} is too high: choose from 0 to {MAX_WIDTH}"))),
        }
    }

    fn next_move(&mut self, view: &View) -> Option<Direction> {
        self.route.pop_front();
        if self.route.is_empty() {
            self.plan(view);
        }
        view.head().direction_to(view.board().tile_at(*self.route.front()?))
    }

    fn mark(&self, view: &View, marks: &mut Marks) {
        if let Some(proof) = &self.proof {
            marks.cycle(proof.cycle().loops.lap(&self.graph));
        }
        marks.route(self.route.iter().map(|&tile| view.board().tile_at(tile)));
    }
}

export_solver!(Grandmaster);

//! Staying alive on a closed route, and widening it until it takes in the whole board.

use solver_api::{Board, Rng, Tile, View};

use super::walk::{Walk, places};

/// The most moves in a detour from a circuit.
const LONGEST_DETOUR: usize = 16;
/// The most detours that may end on one tile in a search.
const DETOURS_PER_TILE: usize = 16;
/// The routes that a snake with no circuit may try in its search for one.
const ROUTES_TO_FIRST_CIRCUIT: usize = 200_000;
/// A fasting snake gives up fewer tiles of its circuit than this to keep clear of the fruit.
const COST_OF_FRUIT: usize = 3;
/// The laps of the board for which the snake puts a wider circuit before the fruit. The default stall limit is 50.
const LAPS_OF_PATIENCE: usize = 30;
/// After this many laps without a fruit, it takes one by a route that the next fruit could make fatal.
const LAPS_BEFORE_RISK: usize = 40;
/// After this many, it takes one even if it sees no way on.
const LAPS_BEFORE_DESPAIR: usize = 45;

/// A closed route that has the whole body on it. A snake that keeps to it never dies, wherever fruit falls.
#[derive(Clone, Debug, Default)]
pub(super) struct Circuit {
    /// The tiles from the one after the head round to the head. There are none until a circuit is found.
    tiles: Vec<Tile>,
}

/// What lies at the end of a route, from worst to best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Prospect {
    /// No way on is known.
    Unknown,
    /// The route joins the body, unless a new fruit holds the tail up.
    Risky,
    /// The route joins the circuit or the body, wherever fruit falls.
    Safe,
    /// The snake fills the board.
    Won,
}

/// A route from the head, and the circuit that it would make.
#[derive(Clone, Copy)]
struct Detour {
    prospect: Prospect,
    /// The number of tiles of the old circuit that follow the route.
    kept: usize,
    /// The number of tiles of the new circuit.
    length: usize,
    /// The moves after which the whole body is on the new circuit.
    settles_in: usize,
    passes_fruit: bool,
}

impl Circuit {
    /// Takes the best detour that it finds, which may change nothing, and returns the moves to make before the next call.
    ///
    /// The snake has gone `laps` of the board without a fruit. There are no moves only if it is shut in.
    pub(super) fn advance(&mut self, view: &View, walk: &mut Walk, laps: usize, rng: &mut Rng) -> Vec<Tile> {
        let board = view.board();
        let (longest, per_tile) = if self.tiles.is_empty() {
            // The body is not closed, but a route can join it just as a detour joins a circuit.
            self.tiles.extend(view.body().iter().rev());
            (board.area(), ROUTES_TO_FIRST_CIRCUIT / board.area())
        } else {
            (LONGEST_DETOUR, DETOURS_PER_TILE)
        };
        let places = places(board, &self.tiles);
        let fruit_place = places[board.index(view.fruit())];

        let mut ties = Rng::new(rng.next_u64());
        // For each length of the route so far, the furthest place of the circuit that it has entered.
        let mut furthest = vec![None];
        let (mut best_rank, mut best, mut route) = (None, None, Vec::new());
        walk.explore(longest, per_tile, rng, |walk| {
            let moves = walk.tiles().len();
            let place = places[board.index(walk.end())];
            let joins_at = place.filter(|_| place > furthest[moves - 1]);
            furthest.truncate(moves);
            furthest.push(place.max(furthest[moves - 1]));

            let kept = joins_at.map_or(0, |place| self.tiles.len() - 1 - place);
            let detour = Detour {
                prospect: Prospect::of(view, walk, joins_at.is_some()),
                kept,
                length: moves + kept,
                settles_in: walk.end_free_at(),
                passes_fruit: walk.eats_on().is_some() || (joins_at.is_some() && fruit_place > joins_at),
            };
            let rank = Some((detour.rank(board, laps), ties.next_u64()));
            if rank > best_rank {
                (best_rank, best) = (rank, Some(detour));
                walk.tiles().clone_into(&mut route);
            }
        });

        if let Some(Detour { prospect: Prospect::Safe, kept, settles_in, .. }) = best {
            self.tiles.splice(..self.tiles.len() - kept, route.iter().copied());
            route.truncate(settles_in.max(1));
            self.tiles.rotate_left(route.len());
        } else {
            // What the snake can do after the fruit depends on where the next one falls.
            self.tiles.clear();
            route.truncate(route.iter().position(|&tile| tile == view.fruit()).map_or(1, |place| place + 1));
        }
        route
    }
}

impl Prospect {
    fn of(view: &View, walk: &Walk, joins_circuit: bool) -> Self {
        let open_tiles = view.board().area() - view.body().len();
        match walk.eats_on() {
            Some(_) if open_tiles == 1 => Self::Won,
            // The last fruit can only fall on the one tile that is open after the meal, and the route ends there.
            Some(meal) if open_tiles == 2 && meal < walk.tiles().len() && walk.end_free_at() < meal => Self::Won,
            _ if !joins_circuit => Self::Unknown,
            Some(meal) if meal < walk.end_free_at() => Self::Risky,
            _ => Self::Safe,
        }
    }
}

impl Detour {
    /// Higher is better. A longer snake has less room for detours, so it fasts until its circuit can be no wider or it
    /// has gone too many `laps` without a fruit.
    fn rank(self, board: Board, laps: usize) -> (bool, Prospect, usize) {
        let worth_eating_for = match laps {
            LAPS_BEFORE_DESPAIR.. => Prospect::Unknown,
            LAPS_BEFORE_RISK.. => Prospect::Risky,
            _ if laps >= LAPS_OF_PATIENCE || self.length + 1 >= board.area() => Prospect::Safe,
            _ => Prospect::Won,
        };
        let eats_gladly = self.passes_fruit && self.prospect >= worth_eating_for;
        (eats_gladly, self.prospect, self.length + if self.passes_fruit { 0 } else { COST_OF_FRUIT })
    }
}

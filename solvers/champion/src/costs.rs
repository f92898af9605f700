//! What a route costs: its own moves, and the moves that the shape it leaves will add to later routes.
//!
//! A snake that keeps close to itself leaves the free tiles in one compact region, which later routes can cross without
//! cutting it in two. So the measure of shape is the free region's perimeter, in sides of tiles.

use solver_planning::{Graph, SnakePath};

use crate::distances::Distances;

/// A cost, in thousandths of a move.
pub(crate) type Cost = i64;

/// The cost of one move.
pub(crate) const MOVE: Cost = 1000;

/// The cost of a move still to be made. It is above `MOVE`, so that among equal routes the search finishes one before
/// it starts the next.
const MOVE_LEFT: Cost = 1050;
/// The cost of a side of the perimeter, while the route is unfinished.
const SIDE_ON_THE_WAY: Cost = 300;
/// The further cost, while the route is unfinished, of a side that stays on the perimeter until all of the present body
/// has gone.
const LASTING_SIDE_ON_THE_WAY: Cost = 200;

/// The cost of each move of the mean distance to the next fruit.
const NEXT_MOVE: Cost = 1000;
/// The cost of a side of the perimeter when the snake eats.
const SIDE: Cost = 200;
/// The further cost, when the snake eats, of a side that stays on the perimeter until all of the present body has gone.
const LASTING_SIDE: Cost = 450;

/// Shape counts in full once the snake is this many times as long as the board's side. It counts for less in a shorter
/// snake, whose body soon clears.
const LONG_SNAKE_SIDES: usize = 5;

/// The prices for one fruit.
#[derive(Clone, Copy)]
pub(crate) struct Costs {
    length: usize,
    /// How much shape counts, out of `MOVE`.
    shape_weight: Cost,
}

/// The shape of an unfinished route.
#[derive(Clone, Copy, Default)]
pub(crate) struct Shape {
    /// The perimeter of the free region, as in [`FixedPart`](solver_planning::FixedPart).
    pub(crate) perimeter: i32,
    /// The sum, over the sides that the route has added to the perimeter, of the moves for which each will stay.
    lasting: i32,
}

impl Costs {
    /// The prices for a snake of `length` tiles.
    pub(crate) fn new(graph: &Graph, length: usize) -> Self {
        let long = LONG_SNAKE_SIDES * graph.side();
        Self { length, shape_weight: MOVE * length.min(long) as Cost / long as Cost }
    }

    /// The shape after a step to `tile`, for a route that is expected to eat on move `eta`.
    pub(crate) fn extend(self, shape: Shape, graph: &Graph, path: &SnakePath, tile: usize, eats_at: usize) -> Shape {
        Shape {
            perimeter: path.fixed.perimeter + path.perimeter_change(graph, tile),
            lasting: shape.lasting + path.lasting_perimeter_change(graph, tile, self.length, eats_at),
        }
    }

    /// The estimated cost of an unfinished route, which decides how soon the search continues it.
    pub(crate) fn estimate(self, moves: usize, moves_left: usize, shape: Shape) -> Cost {
        let shape = SIDE_ON_THE_WAY * Cost::from(shape.perimeter)
            + LASTING_SIDE_ON_THE_WAY * Cost::from(shape.lasting) / self.length as Cost;
        MOVE * moves as Cost + MOVE_LEFT * moves_left as Cost + shape * self.shape_weight / MOVE
    }

    /// The cost of a route that takes `moves` to reach the fruit and leaves the snake on the fixed tiles of `path`.
    pub(crate) fn on_arrival(self, graph: &Graph, path: &SnakePath, distances: &mut Distances, moves: usize) -> Cost {
        let length = path.fixed_tiles().len() as Cost;
        let free = (graph.cycle_len() as Cost - length).max(1);
        let next = NEXT_MOVE * distances.total(graph, path) as Cost / free;
        let shape = SIDE * Cost::from(path.fixed.perimeter) + LASTING_SIDE * path.lasting_perimeter(graph) / length;
        MOVE * moves as Cost + next + shape * self.shape_weight / MOVE
    }
}

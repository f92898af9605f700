//! What a route costs: its own moves, and the moves that the position it leaves will add to later routes.

use solver_planning::{Graph, SnakePath, Visits, search_outwards};

use crate::prover::Finding;

/// A cost, in thousandths of a move.
pub(crate) type Cost = i64;

/// The cost of one move.
const MOVE: Cost = 1000;

/// The cost of a side of the free region's perimeter, while the route is unfinished.
const SIDE_ON_THE_WAY: Cost = 240;
/// The further cost, while the route is unfinished, of a side that stays until all of the present body has gone.
const LASTING_SIDE_ON_THE_WAY: Cost = 250;
/// The cost of a step that cuts the free region in two, while the route is unfinished.
const CUT: Cost = 5000;
/// The cost of such a step if it cuts off only the spare tile.
const SPARE_CUT_OFF: Cost = 1000;

/// The cost of each move of the mean distance to the next fruit.
const NEXT_MOVE: Cost = 600;
/// The cost of the mean square of that distance, over the board's side. A tile that is long out of reach is likely to
/// delay later fruit too.
const NEXT_MOVE_SQUARED: Cost = 140;
/// The cost of a side of the perimeter when the snake eats.
const SIDE: Cost = 140;
/// The further cost, when the snake eats, of a side that stays until all of the present body has gone.
const LASTING_SIDE: Cost = 490;
/// The cost of each move that it would take to get back onto a cycle.
const MOVE_TO_CYCLE: Cost = 100;
/// The cost of each gap that the snake has on its cycle.
const GAP: Cost = 5000;

/// Shape counts in full once the snake's length is this percentage of the board's side. It counts for less in a
/// shorter snake, whose body soon clears.
const LONG_SNAKE_PERCENT: usize = 600;

/// The prices for one fruit.
#[derive(Clone, Copy)]
pub(crate) struct Costs {
    length: usize,
    /// How much shape counts, out of `MOVE`.
    shape_weight: Cost,
}

/// A way in which one step can cut the free region in two.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cut {
    /// It encloses a single tile, which can be the spare.
    Spare,
    Other,
}

/// What the steps of an unfinished route have done to the shape of the free region.
#[derive(Clone, Copy, Default)]
pub(crate) struct Shape {
    lasting_perimeter: i32,
    cost_of_cuts: Cost,
}

impl Costs {
    /// The prices for a snake of `length` tiles.
    pub(crate) fn new(graph: &Graph, length: usize) -> Self {
        let long = LONG_SNAKE_PERCENT * graph.side() / 100;
        Self { length, shape_weight: MOVE * length.min(long) as Cost / long as Cost }
    }

    /// The shape and the estimated cost of a route after a step to `tile`, if it is expected to eat on move `eats_at`.
    pub(crate) fn step(
        self,
        graph: &Graph,
        path: &SnakePath,
        mut shape: Shape,
        (tile, cut): (usize, Option<Cut>),
        eats_at: usize,
    ) -> (Shape, Cost) {
        shape.lasting_perimeter += path.lasting_perimeter_change(graph, tile, self.length, eats_at);
        shape.cost_of_cuts += match cut {
            Some(Cut::Spare) => SPARE_CUT_OFF,
            Some(Cut::Other) => CUT,
            None => 0,
        };
        let perimeter = SIDE_ON_THE_WAY * Cost::from(path.fixed.perimeter + path.perimeter_change(graph, tile));
        let lasting = LASTING_SIDE_ON_THE_WAY * Cost::from(shape.lasting_perimeter) / self.length as Cost;
        (shape, MOVE * eats_at as Cost + self.weigh(perimeter + lasting + shape.cost_of_cuts))
    }

    /// The cost of a route that takes `moves` to reach the fruit and leaves the snake on the fixed tiles of `path`.
    pub(crate) fn on_arrival(self, graph: &Graph, path: &SnakePath, visits: &mut Visits, moves: usize) -> Cost {
        let length = path.fixed_tiles().len();
        let free = graph.board().area() - length;
        let mut unreached = free;
        let mut distances = 0;
        let mut squares = 0;
        search_outwards(graph, path, visits, |distance, tiles| {
            let reached = tiles.iter().filter(|&&tile| path.is_free(tile)).count();
            distances += distance as Cost * reached as Cost;
            squares += (distance as Cost).pow(2) * reached as Cost;
            unreached -= reached;
            unreached == 0
        });
        let next = (NEXT_MOVE * distances + NEXT_MOVE_SQUARED * squares / graph.side() as Cost) / free as Cost;
        let lasting = LASTING_SIDE * path.lasting_perimeter(graph) / length as Cost;
        MOVE * moves as Cost + next + self.weigh(SIDE * Cost::from(path.fixed.perimeter) + lasting)
    }

    /// What a proof adds to the cost on arrival. It is never negative.
    pub(crate) fn of_proof(self, finding: &Finding) -> Cost {
        MOVE_TO_CYCLE * finding.moves_to_cycle as Cost + self.weigh(GAP * finding.gaps as Cost)
    }

    fn weigh(self, shape: Cost) -> Cost {
        shape * self.shape_weight / MOVE
    }
}

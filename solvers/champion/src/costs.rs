//! What a route costs: its moves, and those that its shape will add to later fruit.

use crate::distances::Distances;
use crate::roads::Roads;
use crate::track::Track;

/// In thousandths of a move.
pub(crate) type Cost = i64;

const MOVE: Cost = 1000;

/// A move still to be made. Above `MOVE`, so that of equal routes the search finishes one before it starts the next.
const MOVE_TO_COME: Cost = 1100;
/// A move of the mean distance to the next fruit.
const NEXT_MOVE: Cost = 1000;
/// A side of the free region's perimeter, while the route is unfinished.
const SIDE_ON_THE_WAY: Cost = 300;
/// A side of the perimeter when the snake eats.
const SIDE: Cost = 200;
/// A side that stays on the perimeter until the whole of the present body has gone.
const LASTING_SIDE: Cost = 400;
/// A tile of the body along the wall. It shortens the perimeter, but a snake on the wall cannot be passed on that side.
const RIM_TILE: Cost = 200;
/// Shape counts for less in a snake shorter than this many board widths, which is soon out of its own way.
const LONG: usize = 3;

/// The prices for one fruit.
#[derive(Clone, Copy)]
pub(crate) struct Costs {
    /// How much shape counts, out of `MOVE`.
    care: Cost,
}

impl Costs {
    pub(crate) fn new(roads: &Roads, length: usize) -> Self {
        let long = LONG * roads.lap().isqrt();
        Self { care: MOVE * length.min(long) as Cost / long as Cost }
    }

    /// The promise of an unfinished route.
    pub(crate) fn on_the_way(self, moves: usize, to_come: usize, perimeter: i32, on_rim: i32) -> Cost {
        let shape = SIDE_ON_THE_WAY * Cost::from(perimeter) + RIM_TILE * Cost::from(on_rim);
        MOVE * moves as Cost + MOVE_TO_COME * to_come as Cost + shape * self.care / MOVE
    }

    /// The cost of a route of `moves` that leaves the snake as `track` is pinned.
    pub(crate) fn on_arrival(self, roads: &Roads, track: &Track, distances: &mut Distances, moves: usize) -> Cost {
        let length = track.pinned().len() as Cost;
        let free = (roads.lap() as Cost - length).max(1);
        let next = NEXT_MOVE * distances.total(roads, track) as Cost / free;
        let shape = SIDE * Cost::from(track.pins.perimeter)
            + LASTING_SIDE * lifetime_perimeter(roads, track) / length
            + RIM_TILE * Cost::from(track.pins.on_rim);
        MOVE * moves as Cost + next + shape * self.care / MOVE
    }
}

/// The sum of the perimeters as the pinned tiles clear one by one.
fn lifetime_perimeter(roads: &Roads, track: &Track) -> Cost {
    let exposure = |tile| -> Cost {
        let sides = roads.neighbours(tile).into_iter();
        sides.map(|next| if track.opens(next) < track.opens(tile) { 1 } else { -1 }).sum()
    };
    (1..).zip(track.pinned()).map(|(lifetime, &tile)| lifetime * exposure(tile)).sum()
}

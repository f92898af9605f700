//! What a route costs: its moves, and those that its shape will add to later fruit.
//!
//! A snake that keeps close to itself leaves the free tiles in one compact region, which later routes can cross without
//! cutting it in two. So the measure of shape is the free region's perimeter, in sides of tiles.

use crate::distances::Distances;
use crate::roads::Roads;
use crate::track::Track;

/// In thousandths of a move.
pub(crate) type Cost = i64;

pub(crate) const MOVE: Cost = 1000;

/// A move still to be made. Above `MOVE`, so that of equal routes the search finishes one before it starts the next.
const MOVE_TO_COME: Cost = 1050;
/// A side of the perimeter, while the route is unfinished.
const SIDE_ON_THE_WAY: Cost = 300;
/// Likewise, a side that stays on the perimeter until all of the present body has gone.
const LASTING_SIDE_ON_THE_WAY: Cost = 200;

/// A move of the mean distance to the next fruit.
const NEXT_MOVE: Cost = 1000;
/// A side of the perimeter when the snake eats.
const SIDE: Cost = 200;
/// Likewise, a side that stays on the perimeter until all of the present body has gone.
const LASTING_SIDE: Cost = 450;

/// Shape counts for less in a snake shorter than this many sides of the board, which is soon out of its own way.
const LONG: usize = 5;

/// The prices for one fruit.
#[derive(Clone, Copy)]
pub(crate) struct Costs {
    length: usize,
    /// How much shape counts, out of `MOVE`.
    care: Cost,
}

/// The shape of an unfinished route.
#[derive(Clone, Copy, Default)]
pub(crate) struct Shape {
    pub(crate) perimeter: i32,
    /// The sides that the route has added to the perimeter, each times the moves for which it will stay.
    lasting: i32,
}

impl Costs {
    pub(crate) fn new(roads: &Roads, length: usize) -> Self {
        let long = LONG * roads.side();
        Self { length, care: MOVE * length.min(long) as Cost / long as Cost }
    }

    /// The shape after a step to `tile`, for a route that is expected to eat on move `eta`.
    pub(crate) fn extend(self, shape: Shape, roads: &Roads, track: &Track, tile: usize, eta: usize) -> Shape {
        let stays = |tile| track.opens(tile).saturating_sub(eta).min(self.length) as i32;
        let sheltered: i32 = roads.neighbours(tile).into_iter().map(stays).sum();
        Shape {
            perimeter: track.pins.perimeter + track.exposure(roads, tile),
            lasting: shape.lasting + 2 * (self.length as i32 - sheltered),
        }
    }

    /// The promise of an unfinished route: the lower the better.
    pub(crate) fn on_the_way(self, moves: usize, to_come: usize, shape: Shape) -> Cost {
        let shape = SIDE_ON_THE_WAY * Cost::from(shape.perimeter)
            + LASTING_SIDE_ON_THE_WAY * Cost::from(shape.lasting) / self.length as Cost;
        MOVE * moves as Cost + MOVE_TO_COME * to_come as Cost + shape * self.care / MOVE
    }

    /// The cost of a route of `moves` that leaves the snake as `track` is pinned.
    pub(crate) fn on_arrival(self, roads: &Roads, track: &Track, distances: &mut Distances, moves: usize) -> Cost {
        let length = track.pinned().len() as Cost;
        let free = (roads.lap() as Cost - length).max(1);
        let next = NEXT_MOVE * distances.total(roads, track) as Cost / free;
        let shape = SIDE * Cost::from(track.pins.perimeter) + LASTING_SIDE * lasting_perimeter(roads, track) / length;
        MOVE * moves as Cost + next + shape * self.care / MOVE
    }
}

/// The sum of the perimeters as the pinned tiles clear one by one.
fn lasting_perimeter(roads: &Roads, track: &Track) -> Cost {
    let exposure = |tile| -> Cost {
        let sides = roads.neighbours(tile).into_iter();
        sides.map(|next| if track.opens(next) < track.opens(tile) { 1 } else { -1 }).sum()
    };
    (1..).zip(track.pinned()).map(|(stays, &tile)| stays * exposure(tile)).sum()
}

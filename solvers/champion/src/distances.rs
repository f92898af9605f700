//! Distances that know when each tile of the body will clear, and nothing of cycles.

use crate::roads::Roads;
use crate::track::Track;
use crate::visits::Visits;

#[derive(Clone)]
pub(crate) struct Distances {
    visits: Visits,
    to_fruit: Vec<Option<u16>>,
}

impl Distances {
    pub(crate) fn new(roads: &Roads) -> Self {
        let len = roads.board().mask_len();
        Self { visits: Visits::new(len), to_fruit: vec![None; len] }
    }

    /// The fewest moves in which the pinned snake could reach `fruit`.
    pub(crate) fn earliest(&mut self, roads: &Roads, track: &Track, fruit: usize) -> usize {
        self.spread(roads, track, |_, tiles| tiles.contains(&fruit))
    }

    /// The sum of [`earliest`](Self::earliest) over the free tiles, where the next fruit may be.
    pub(crate) fn total(&mut self, roads: &Roads, track: &Track) -> usize {
        let (mut total, mut left) = (0, roads.lap() - track.pinned().len());
        self.spread(roads, track, |moves, tiles| {
            let free = tiles.iter().filter(|&&tile| track.is_free(tile)).count();
            total += moves * free;
            left -= free;
            left == 0
        });
        total
    }

    /// Measures [`to_fruit`](Self::to_fruit) for a snake that is to eat on move `deadline`.
    pub(crate) fn aim(&mut self, roads: &Roads, track: &Track, fruit: usize, deadline: usize) {
        self.to_fruit.fill(None);
        self.to_fruit[fruit] = Some(0);
        self.visits.clear();
        self.visits.add(fruit);
        let mut place = 0;
        while let Some(&tile) = self.visits.in_order().get(place) {
            let distance = self.to_fruit[tile].map_or(0, |distance| distance + 1);
            let passed_at = deadline.saturating_sub(distance.into()).max(1);
            for from in roads.entries(tile).map(|way| roads.step(tile, way)) {
                if track.opens(from) <= passed_at && self.visits.add(from) {
                    self.to_fruit[from] = Some(distance);
                }
            }
            place += 1;
        }
    }

    /// The moves from `tile` to the fruit, over tiles that clear in time.
    pub(crate) fn to_fruit(&self, tile: usize) -> Option<usize> {
        self.to_fruit[tile].map(usize::from)
    }

    /// Shows `is_done` the tiles first reached on each move, and returns the move on which it says so.
    /// The head may wait for a tile to clear, as a real one can by a detour.
    fn spread(&mut self, roads: &Roads, track: &Track, mut is_done: impl FnMut(usize, &[usize]) -> bool) -> usize {
        let visits = &mut self.visits;
        visits.clear();
        visits.add(track.head());
        let (mut moves, mut ring) = (0, 0..1);
        loop {
            if let Some(&tail) = track.pinned().get(moves)
                && roads.entries(tail).any(|way| visits.has(roads.step(tail, way)))
            {
                visits.add(tail);
            }
            moves += 1;
            for place in ring.clone() {
                let tile = visits.in_order()[place];
                for next in roads.exits(tile).map(|way| roads.step(tile, way)) {
                    if track.opens(next) <= track.pins.released + moves {
                        visits.add(next);
                    }
                }
            }
            ring = ring.end..visits.in_order().len();
            if is_done(moves, &visits.in_order()[ring.clone()]) {
                return moves;
            }
        }
    }
}

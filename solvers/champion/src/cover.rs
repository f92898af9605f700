//! Loops through every tile, which the search bends to fit each route and then joins into one cycle.

use solver_api::Direction;

use crate::roads::Roads;
use crate::track::Track;
use crate::visits::Visits;
use crate::ways::Ways;

/// For each tile, the ways to its two neighbours on a loop.
pub(crate) type Links = Vec<Ways>;

/// Loops that cover every tile once, and include the pinned part of a track.
///
/// Loops are cheap to repair, so the search keeps them at every step, and [`join`](Self::join)s them into one cycle
/// only when it reaches the fruit.
#[derive(Clone)]
pub(crate) struct Cover {
    pub(crate) links: Links,
    /// The links made or broken since the journal was last emptied.
    pub(crate) journal: Vec<(usize, Direction)>,
    visits: Visits,
    /// For each tile that a repair has visited, the way back.
    back: Vec<Direction>,
}

impl Cover {
    /// One loop for each 2×2 cell.
    pub(crate) fn new(roads: &Roads) -> Self {
        let len = roads.board().mask_len();
        let mut cover = Self {
            links: vec![Ways::default(); len],
            journal: Vec::new(),
            visits: Visits::new(len),
            back: vec![Direction::Up; len],
        };
        roads.tiles().for_each(|tile| cover.toggle(roads, tile, roads.round_cell(tile)));
        cover
    }

    /// The tiles of a loop, without end, from the one that lies in direction `way` of `tile`.
    pub(crate) fn walk(&self, roads: &Roads, mut tile: usize, mut way: Direction) -> impl Iterator<Item = usize> {
        std::iter::repeat_with(move || {
            tile = roads.step(tile, way);
            way = self.onward(tile, way);
            tile
        })
    }

    /// The way in which the head's loop leaves it, unless that is against the lanes.
    pub(crate) fn ahead(&self, roads: &Roads, head: usize, behind: usize) -> Option<Direction> {
        (self.links[head] & roads.exits(head)).find(|&way| roads.step(head, way) != behind)
    }

    /// Links the pinned tile `end` to its free neighbour in direction `way`, or changes nothing and returns false.
    ///
    /// The new link is one too many for the neighbour, which drops another. That leaves a third tile short, so it makes
    /// a new one, and so on, until `end` itself drops its old link. This finds the shortest such chain.
    pub(crate) fn link(&mut self, roads: &Roads, track: &Track, end: usize, way: Direction) -> bool {
        if self.links[end].has(way) {
            return true;
        }
        let start = roads.step(end, way);
        self.visits.clear();
        self.visits.add(start);
        self.back[start] = way.opposite();
        let mut place = 0;
        while let Some(&tile) = self.visits.in_order().get(place) {
            let back = self.back[tile];
            let changes = if self.links[tile].has(back) { !self.links[tile] } else { self.links[tile] };
            for way in changes & roads.alternatives(tile, back) {
                let next = roads.step(tile, way);
                if (track.is_free(tile) || track.is_free(next)) && self.visits.add(next) {
                    self.back[next] = way.opposite();
                }
            }
            if self.visits.has(end) {
                self.flip_chain(roads, end);
                return true;
            }
            place += 1;
        }
        false
    }

    /// Splices the other loops into the head's, between the head and the tail, and tells whether one cycle is left.
    ///
    /// ```text
    /// a → b      a   b
    ///        to  ↓   ↑
    /// c ← d      c   d
    /// ```
    pub(crate) fn join(&mut self, roads: &Roads, track: &Track) -> bool {
        let mut tile = track.head();
        let neck = track.pinned().iter().rev().nth(1).unwrap_or(&tile);
        let mut way = self.ahead(roads, tile, *neck).expect("the snake keeps to the lanes");
        self.visits.clear();
        self.visit_loop(roads, tile, way);
        while self.visits.in_order().len() < roads.lap() {
            let next = roads.step(tile, way);
            let meets_a_loop = |&side: &Direction| {
                let beside = roads.step(tile, side);
                !self.visits.has(beside) && self.links[beside].has(way) && roads.entries(next).has(side)
            };
            if let Some(side) = roads.exits(tile).without(way).find(meets_a_loop) {
                let beside = roads.step(tile, side);
                self.visit_loop(roads, beside, way);
                for (tile, way) in [(tile, way), (beside, way), (tile, side), (next, side)] {
                    self.flip(roads, tile, way);
                }
                way = side;
            } else if next == track.tail() {
                return false;
            } else {
                (tile, way) = (next, self.onward(next, way));
            }
        }
        true
    }

    /// Undoes some entries of the journal, or redoes them: each is its own inverse.
    pub(crate) fn replay(&mut self, roads: &Roads, entries: std::ops::Range<usize>) {
        for entry in entries {
            let (tile, way) = self.journal[entry];
            self.toggle(roads, tile, way);
        }
    }

    /// The way on along a loop, having come to `tile` in direction `way`.
    fn onward(&self, tile: usize, way: Direction) -> Direction {
        self.links[tile].without(way.opposite()).next().expect("every tile has two links")
    }

    fn visit_loop(&mut self, roads: &Roads, mut tile: usize, mut way: Direction) {
        while self.visits.add(tile) {
            tile = roads.step(tile, way);
            way = self.onward(tile, way);
        }
    }

    /// Flips every link on the way back from `end` round to `end`.
    fn flip_chain(&mut self, roads: &Roads, end: usize) {
        let mut tile = end;
        loop {
            self.flip(roads, tile, self.back[tile]);
            tile = roads.step(tile, self.back[tile]);
            if tile == end {
                break;
            }
        }
    }

    fn flip(&mut self, roads: &Roads, tile: usize, way: Direction) {
        self.toggle(roads, tile, way);
        self.journal.push((tile, way));
    }

    fn toggle(&mut self, roads: &Roads, tile: usize, way: Direction) {
        self.links[tile].toggle(way);
        self.links[roads.step(tile, way)].toggle(way.opposite());
    }
}

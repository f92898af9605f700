//! The scratch space of a breadth-first search.

/// A set of tiles that keeps their order and empties in constant time.
#[derive(Clone)]
pub(crate) struct Visits {
    order: Vec<usize>,
    stamps: Vec<u64>,
    stamp: u64,
}

impl Visits {
    pub(crate) fn new(tiles: usize) -> Self {
        Self { order: Vec::with_capacity(tiles), stamps: vec![0; tiles], stamp: 1 }
    }

    pub(crate) fn clear(&mut self) {
        self.order.clear();
        self.stamp += 1;
    }

    pub(crate) fn has(&self, tile: usize) -> bool {
        self.stamps[tile] == self.stamp
    }

    /// Adds `tile`, and tells whether it is new.
    pub(crate) fn add(&mut self, tile: usize) -> bool {
        let is_new = !self.has(tile);
        if is_new {
            self.stamps[tile] = self.stamp;
            self.order.push(tile);
        }
        is_new
    }

    pub(crate) fn in_order(&self) -> &[usize] {
        &self.order
    }
}

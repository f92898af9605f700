//! The scratch space of a breadth-first search.

/// A set of tiles that keeps the order in which they were added, and empties in constant time.
#[derive(Clone)]
pub struct Visits {
    order: Vec<usize>,
    /// A tile is in the set if its entry here equals `stamp`.
    stamps: Vec<u64>,
    stamp: u64,
}

impl Visits {
    /// An empty set for tiles whose indices are below `tiles`.
    pub fn new(tiles: usize) -> Self {
        Self { order: Vec::with_capacity(tiles), stamps: vec![0; tiles], stamp: 1 }
    }

    /// Removes every tile.
    #[inline]
    pub fn clear(&mut self) {
        self.order.clear();
        self.stamp += 1;
    }

    /// Whether `tile` is in the set.
    #[inline]
    pub fn has(&self, tile: usize) -> bool {
        self.stamps[tile] == self.stamp
    }

    /// Adds `tile`, and tells whether it is new.
    #[inline]
    pub fn add(&mut self, tile: usize) -> bool {
        let is_new = !self.has(tile);
        if is_new {
            self.stamps[tile] = self.stamp;
            self.order.push(tile);
        }
        is_new
    }

    /// The tiles, in the order in which they were added.
    #[inline]
    pub fn in_order(&self) -> &[usize] {
        &self.order
    }
}

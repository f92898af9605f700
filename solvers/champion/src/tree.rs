//! The routes tried so far, which share one track and one cover.

use std::ops::Range;

use solver_api::Direction;

use crate::cover::Cover;
use crate::roads::Roads;
use crate::track::{Pins, Track};

pub(crate) const ROOT: usize = 0;

/// Undoing or redoing this many steps, or looking over this many tiles, takes about as long as trying a node.
const CHORES_PER_NODE: usize = 32;

/// A tree of routes from the head. A node holds only what its last step changed, so its size does not depend on the
/// board's. The track and the cover are those of one node at a time, the current one.
#[derive(Clone)]
pub(crate) struct Tree {
    pub(crate) track: Track,
    pub(crate) cover: Cover,
    nodes: Vec<Node>,
    current: usize,
    descent: Vec<usize>,
    chores: usize,
}

#[derive(Clone)]
struct Node {
    parent: usize,
    tile: usize,
    /// When `tile` opened, before this step.
    opened: u32,
    pins: Pins,
    /// This step's entries in the cover's journal.
    flips: Range<usize>,
}

impl Tree {
    pub(crate) fn new(roads: &Roads) -> Self {
        let (track, cover) = (Track::new(roads), Cover::new(roads));
        Self { track, cover, nodes: Vec::new(), current: ROOT, descent: Vec::new(), chores: 0 }
    }

    /// Forgets every route, and makes the track and the cover as they stand the root.
    pub(crate) fn restart(&mut self) {
        self.nodes.clear();
        self.cover.journal.clear();
        self.nodes.push(Node { parent: ROOT, tile: self.track.head(), opened: 0, pins: self.track.pins, flips: 0..0 });
        (self.current, self.chores) = (ROOT, 0);
    }

    pub(crate) fn current(&self) -> usize {
        self.current
    }

    /// The nodes tried since the restart, with other work counted as so many nodes.
    pub(crate) fn work(&self) -> usize {
        self.chores / CHORES_PER_NODE
    }

    /// Makes `target` the current node.
    pub(crate) fn go_to(&mut self, roads: &Roads, target: usize) {
        let mut fork = target;
        // A parent is older than its children, so the younger of two nodes is never their common ancestor.
        while self.current != fork {
            self.chores += 1;
            if self.current > fork {
                let node = &self.nodes[self.current];
                self.track.pop(node.opened);
                self.cover.replay(roads, node.flips.clone());
                self.current = node.parent;
            } else {
                self.descent.push(fork);
                fork = self.nodes[fork].parent;
            }
        }
        for node in self.descent.drain(..).rev().map(|node| &self.nodes[node]) {
            self.track.push(node.tile);
            self.cover.replay(roads, node.flips.clone());
        }
        self.current = target;
        self.track.pins = self.nodes[target].pins;
    }

    /// Releases the track up to `released`, and steps to a new node, unless no cycle could include that step.
    pub(crate) fn grow(&mut self, roads: &Roads, way: Direction, released: usize) -> bool {
        self.chores += CHORES_PER_NODE;
        let Self { track, cover, .. } = self;
        let (head, first_flip) = (track.head(), cover.journal.len());
        let tile = roads.step(head, way);
        track.release(roads, released);
        if !track.is_free(tile) || track.would_split(roads, tile) || !cover.link(roads, track, head, way) {
            return false;
        }
        let opened = track.advance(roads, tile);
        let flips = first_flip..cover.journal.len();
        self.nodes.push(Node { parent: self.current, tile, opened, pins: track.pins, flips });
        self.current = self.nodes.len() - 1;
        true
    }

    /// What `judge` makes of the current node's track with its last `length` tiles pinned.
    pub(crate) fn judge<T>(&mut self, roads: &Roads, length: usize, judge: impl FnOnce(&Track) -> T) -> T {
        self.chores += roads.lap();
        while self.track.pinned().len() < length {
            self.track.repin(roads);
        }
        let verdict = judge(&self.track);
        self.track.pins = self.nodes[self.current].pins;
        verdict
    }

    /// Tries to make the newest node's cover one cycle that holds the last `length` tiles of its track.
    pub(crate) fn certify(&mut self, roads: &Roads, length: usize) -> bool {
        debug_assert_eq!(self.current, self.nodes.len() - 1);
        let Self { track, cover, .. } = self;
        while track.pinned().len() < length {
            let (tail, behind) = (track.tail(), track.tiles()[track.pins.released - 1]);
            if !cover.link(roads, track, tail, roads.way(tail, behind)) {
                break;
            }
            track.repin(roads);
        }
        let is_certain = track.pinned().len() == length && cover.join(roads, track);
        let node = &mut self.nodes[self.current];
        (node.pins, node.flips.end) = (track.pins, cover.journal.len());
        self.chores += roads.lap();
        is_certain
    }
}

//! The routes tried so far, which share one path and one cover.

use std::ops::Range;

use solver_api::Direction;
use solver_planning::{FixedPart, Graph, SnakePath};

use crate::cover::Cover;

pub(crate) const ROOT: usize = 0;

/// A unit of work is to undo or redo one step, or to look at one tile. Trying a node takes about this many.
const WORK_UNITS_PER_NODE: usize = 32;

/// A tree of routes from the head. A node holds only what its last step changed, so its size does not depend on the
/// board's. The path and the cover are those of one node at a time, the current one.
#[derive(Clone)]
pub(crate) struct Tree {
    pub(crate) path: SnakePath,
    pub(crate) cover: Cover,
    nodes: Vec<Node>,
    current: usize,
    /// Scratch space for the nodes that [`go_to`](Self::go_to) has to redo.
    descent: Vec<usize>,
    work_units: usize,
}

#[derive(Clone)]
struct Node {
    parent: usize,
    tile: usize,
    /// The move on which `tile` was free to enter, before this step took it.
    previous_free_at: u32,
    fixed: FixedPart,
    /// This step's entries in the cover's undo log.
    flips: Range<usize>,
}

impl Tree {
    pub(crate) fn new(graph: &Graph) -> Self {
        let path = SnakePath::new(graph);
        let cover = Cover::new(graph);
        Self { path, cover, nodes: Vec::new(), current: ROOT, descent: Vec::new(), work_units: 0 }
    }

    /// Forgets every route, and makes the present path and cover the root.
    pub(crate) fn restart(&mut self) {
        self.nodes.clear();
        self.cover.undo_log.clear();
        self.nodes.push(Node {
            parent: ROOT,
            tile: self.path.head(),
            previous_free_at: 0,
            fixed: self.path.fixed,
            flips: 0..0,
        });
        self.current = ROOT;
        self.work_units = 0;
    }

    pub(crate) fn current(&self) -> usize {
        self.current
    }

    /// The work done since the restart, measured in nodes tried.
    pub(crate) fn work(&self) -> usize {
        self.work_units / WORK_UNITS_PER_NODE
    }

    /// Makes `target` the current node.
    pub(crate) fn go_to(&mut self, graph: &Graph, target: usize) {
        let mut ancestor = target;
        // A parent is older than its children, so the younger of two nodes is never their common ancestor.
        while self.current != ancestor {
            self.work_units += 1;
            if self.current > ancestor {
                let node = &self.nodes[self.current];
                self.path.pop(node.previous_free_at);
                self.cover.replay(graph, node.flips.clone());
                self.current = node.parent;
            } else {
                self.descent.push(ancestor);
                ancestor = self.nodes[ancestor].parent;
            }
        }
        for node in self.descent.drain(..).rev().map(|node| &self.nodes[node]) {
            self.path.push(node.tile);
            self.cover.replay(graph, node.flips.clone());
        }
        self.current = target;
        self.path.fixed = self.nodes[target].fixed;
    }

    /// Releases the first `released` tiles of the path, and steps to a new node. Returns false, and adds no node, if no
    /// cycle could include that step.
    pub(crate) fn try_step(&mut self, graph: &Graph, way: Direction, released: usize) -> bool {
        self.work_units += WORK_UNITS_PER_NODE;
        let Self { path, cover, .. } = self;
        let head = path.head();
        let first_flip = cover.undo_log.len();
        let tile = graph.step(head, way);
        path.release(graph, released);
        if !path.is_free(tile) || path.would_split(graph, tile) || !cover.link(graph, path, head, way) {
            return false;
        }
        let previous_free_at = path.advance(graph, tile);
        let flips = first_flip..cover.undo_log.len();
        self.nodes.push(Node { parent: self.current, tile, previous_free_at, fixed: path.fixed, flips });
        self.current = self.nodes.len() - 1;
        true
    }

    /// Calls `evaluate` on the current node's path, with its last `length` tiles fixed for the time of the call.
    pub(crate) fn evaluate<T>(&mut self, graph: &Graph, length: usize, evaluate: impl FnOnce(&SnakePath) -> T) -> T {
        self.work_units += graph.cycle_len();
        while self.path.fixed_tiles().len() < length {
            self.path.fix_last_released(graph);
        }
        let value = evaluate(&self.path);
        self.path.fixed = self.nodes[self.current].fixed;
        value
    }

    /// Tries to make the newest node's cover one cycle that holds the last `length` tiles of its path.
    pub(crate) fn complete_cycle(&mut self, graph: &Graph, length: usize) -> bool {
        debug_assert_eq!(self.current, self.nodes.len() - 1);
        let Self { path, cover, .. } = self;
        while path.fixed_tiles().len() < length {
            let tail = path.tail();
            let behind = path.tiles()[path.fixed.released - 1];
            if !cover.link(graph, path, tail, graph.way(tail, behind)) {
                break;
            }
            path.fix_last_released(graph);
        }
        let is_cycle = path.fixed_tiles().len() == length && cover.join(graph, path);
        let node = &mut self.nodes[self.current];
        node.fixed = path.fixed;
        node.flips.end = cover.undo_log.len();
        self.work_units += graph.cycle_len();
        is_cycle
    }
}

//! The proof that a snake which has just eaten will win, wherever the next fruit falls.

use crate::cover::Links;
use crate::roads::Roads;
use crate::tree::Tree;

/// The most moves that a snake may be away from lying on a cycle.
pub(crate) const LONGEST_ESCAPE: usize = 6;

/// Why the snake at some node of a tree will win.
#[derive(Clone, Copy)]
pub(crate) enum Proof {
    /// The snake is on a cycle.
    Cycle,
    /// The snake has two escapes, short routes that each put it on a cycle, and end at these nodes. They share no
    /// tile, so wherever the fruit falls, one of them can be taken without growing.
    Fork(usize, usize),
}

/// The second escape of a fork, kept until the next fruit is known.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Reserve {
    first_escape: Vec<usize>,
    second_cycle: Links,
}

impl Proof {
    /// Looks for a proof for the snake that is the last `length` tiles of the tree's newest node.
    pub(crate) fn find(roads: &Roads, tree: &mut Tree, length: usize) -> Option<Self> {
        let (start, eaten) = (tree.current(), tree.track.tiles().len());
        if tree.certify(roads, length) {
            return Some(Self::Cycle);
        }
        // The head and the neck stay under the snake, so that both cycles leave the head forwards.
        let moves = LONGEST_ESCAPE.min(length - 2);
        if moves == 0 {
            return None;
        }
        let first = escape(roads, tree, length, moves, &[])?;
        let taken = tree.track.tiles()[eaten..].to_vec();
        tree.go_to(roads, start);
        let second = escape(roads, tree, length, moves, &taken)?;
        Some(Self::Fork(first, second))
    }

    /// Leaves the tree's cover as the proof's first cycle. The tree must be at the node where the snake eats.
    pub(crate) fn adopt(self, roads: &Roads, tree: &mut Tree) -> Option<Reserve> {
        let Self::Fork(first, second) = self else { return None };
        let eaten = tree.track.tiles().len();
        tree.go_to(roads, second);
        let second_cycle = tree.cover.links.clone();
        tree.go_to(roads, first);
        Some(Reserve { first_escape: tree.track.tiles()[eaten..].to_vec(), second_cycle })
    }
}

impl Reserve {
    /// Changes `cycle` for the second if the first escape would eat `fruit`.
    pub(crate) fn dodge(self, fruit: usize, cycle: &mut Links) {
        if self.first_escape.contains(&fruit) {
            *cycle = self.second_cycle;
        }
    }
}

/// Finds `moves` legal moves, one or more, that avoid the `taken` tiles and leave the snake on a cycle.
fn escape(roads: &Roads, tree: &mut Tree, length: usize, moves: usize, taken: &[usize]) -> Option<usize> {
    let (node, head) = (tree.current(), tree.track.head());
    let cleared = tree.track.tiles().len() - length;
    roads.exits(head).find_map(|way| {
        tree.go_to(roads, node);
        let tile = roads.step(head, way);
        if tree.track.opens(tile) > cleared + 1 || taken.contains(&tile) || !tree.grow(roads, way, cleared + moves) {
            None
        } else if moves > 1 {
            escape(roads, tree, length, moves - 1, taken)
        } else {
            tree.certify(roads, length).then_some(tree.current())
        }
    })
}

//! The proof that a snake which has just eaten will win, wherever the next fruit falls.

use solver_planning::{Graph, Loops};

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
    TwoEscapes(usize, usize),
}

/// What the snake needs in order to take its second escape. It is kept until the next fruit is known.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct SecondEscape {
    first_escape: Vec<usize>,
    second_cycle: Loops,
}

impl Proof {
    /// Looks for a proof for the snake that is the last `length` tiles of the tree's newest node.
    pub(crate) fn find(graph: &Graph, tree: &mut Tree, length: usize) -> Option<Self> {
        let start = tree.current();
        let eaten = tree.path.tiles().len();
        if tree.complete_cycle(graph, length) {
            return Some(Self::Cycle);
        }
        // The head and the neck stay under the snake, so that both cycles leave the head forwards.
        let moves = LONGEST_ESCAPE.min(length - 2);
        if moves == 0 {
            return None;
        }
        let first = escape(graph, tree, length, moves, &[])?;
        let taken = tree.path.tiles()[eaten..].to_vec();
        tree.go_to(graph, start);
        let second = escape(graph, tree, length, moves, &taken)?;
        Some(Self::TwoEscapes(first, second))
    }

    /// Makes the tree's cover the proof's first cycle, and returns the second escape if there is one. The tree must be
    /// at the node where the snake eats.
    pub(crate) fn apply(self, graph: &Graph, tree: &mut Tree) -> Option<SecondEscape> {
        let Self::TwoEscapes(first, second) = self else { return None };
        let eaten = tree.path.tiles().len();
        tree.go_to(graph, second);
        let second_cycle = tree.cover.loops.clone();
        tree.go_to(graph, first);
        Some(SecondEscape { first_escape: tree.path.tiles()[eaten..].to_vec(), second_cycle })
    }
}

impl SecondEscape {
    /// Replaces `cycle` with that of the second escape if the first escape would eat `fruit`.
    pub(crate) fn switch_if_needed(self, fruit: usize, cycle: &mut Loops) {
        if self.first_escape.contains(&fruit) {
            *cycle = self.second_cycle;
        }
    }
}

/// Finds `moves` legal moves, one or more, that avoid the `taken` tiles and leave the snake on a cycle. Returns the
/// node at which they end.
fn escape(graph: &Graph, tree: &mut Tree, length: usize, moves: usize, taken: &[usize]) -> Option<usize> {
    let node = tree.current();
    let head = tree.path.head();
    let cleared = tree.path.tiles().len() - length;
    graph.exits(head).find_map(|way| {
        tree.go_to(graph, node);
        let tile = graph.step(head, way);
        if tree.path.free_at(tile) > cleared + 1 || taken.contains(&tile) || !tree.try_step(graph, way, cleared + moves)
        {
            None
        } else if moves > 1 {
            escape(graph, tree, length, moves - 1, taken)
        } else {
            tree.complete_cycle(graph, length).then_some(tree.current())
        }
    })
}

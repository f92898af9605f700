//! A path, together with loops through every tile that follow its fixed part.
//!
//! Such loops exist whenever a cycle does, and are far cheaper to repair. So the search keeps them at every step, and
//! joins them into one cycle only for a proof.

use solver_api::Direction;
use solver_planning::{Graph, Loops, SnakePath};

use crate::chain::{Chains, Hop};
use crate::cycle::{Cycle, Twins};

/// Loops that pass through every tile but the spare one, and along every step of the fixed part of `path`.
#[derive(Clone)]
pub(crate) struct Cover {
    pub(crate) path: SnakePath,
    loops: Loops,
    /// On a board with two odd sides, dark tiles lack two links in all. Once one tile lacks both, it is the spare.
    missing: Option<[usize; 2]>,
}

/// What a repair of the loops may change.
#[derive(Clone, Copy)]
struct Repair {
    /// The tile where the chain of changes starts. It has a link too many, or lacks one.
    start: usize,
    /// The tile where the chain ends, which loses a link.
    end: usize,
    /// In lanes, whether the link that `end` loses is its exit, and not its entry.
    loses_exit: bool,
    /// Whether the chain may move a missing link to another tile.
    moves_missing: bool,
    /// The two ends of a link that must stay although it is not yet fixed.
    kept: Option<[usize; 2]>,
}

impl Cover {
    /// A cover with the loop of `cycle`, in which only the head of `path` is fixed.
    pub(crate) fn new(graph: &Graph, mut path: SnakePath, cycle: &Cycle) -> Self {
        path.release(graph, path.tiles().len());
        Self { path, loops: cycle.loops.clone(), missing: cycle.twins.map(|twins| [twins.spare; 2]) }
    }

    /// Becomes equal to `other`, reusing its own memory.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.path.copy_from(&other.path);
        self.copy_loops_from(other);
    }

    /// Takes the loops of `other`, whose path must be the same.
    pub(crate) fn copy_loops_from(&mut self, other: &Self) {
        self.loops.copy_from(&other.loops);
        self.missing = other.missing;
    }

    /// Tries to link the head to its free neighbour in direction `way`. The path stays as it is.
    pub(crate) fn link_head(&mut self, graph: &Graph, chains: &mut Chains, way: Direction) -> bool {
        self.link(graph, chains, self.path.head(), way)
    }

    /// Fixes released tiles until `length` are fixed or no loops could follow the next. Returns how many are lacking.
    pub(crate) fn fix(&mut self, graph: &Graph, chains: &mut Chains, length: usize) -> usize {
        while self.path.fixed_tiles().len() < length {
            let tail = self.path.tail();
            let behind = self.path.tiles()[self.path.fixed.released - 1];
            if !self.link(graph, chains, tail, graph.way(tail, behind)) {
                break;
            }
            self.path.fix_last_released(graph);
        }
        length - self.path.fixed_tiles().len()
    }

    /// Joins the loops into a cycle that has the fixed tiles, two or more, in order.
    ///
    /// In lanes, a loop that the body encloses becomes a gap between two tiles of the body. The number of gaps comes
    /// with the cycle. Without lanes, gaps cost more moves than they save, so none is made.
    pub(crate) fn to_cycle(&self, graph: &Graph, chains: &mut Chains) -> Option<(Cycle, usize)> {
        let &[.., neck, head] = self.path.fixed_tiles() else { return None };
        if self.missing.is_some_and(|[first, second]| first != second) {
            return None;
        }
        let mut loops = self.loops.clone();
        let mut join_up_to = |last| {
            let start = (head, loops.ahead(graph, head, neck)?);
            let mut toggles = 0;
            loops.join(graph, &mut chains.visits, start, last, |_, _| toggles += 1).then_some(toggles / 4)
        };
        let gaps = match join_up_to(self.path.tail()) {
            Some(_) => 0,
            None if graph.has_lanes() => join_up_to(head)?,
            None => return None,
        };
        let twins = match self.missing {
            Some([spare, _]) => Some(Twins::find(graph, &loops, spare)?),
            None => None,
        };
        Some((Cycle { loops, twins }, gaps))
    }

    /// Tries to link `end`, the head or the last fixed tile, to its free neighbour in direction `way`.
    fn link(&mut self, graph: &Graph, chains: &mut Chains, end: usize, way: Direction) -> bool {
        let start = graph.step(end, way);
        let kept = Some([end, start]);
        if graph.has_lanes() && !self.swap_twins_to_include(graph, [end, start]) {
            return false;
        }
        if !self.loops.links(end).has(way) {
            let loses_exit = graph.exits(end).has(way);
            if !self.repair(graph, chains, Repair { start, end, loses_exit, moves_missing: !graph.has_lanes(), kept }) {
                return false;
            }
            self.loops.toggle(graph, end, way);
        }
        let Some([first, second]) = self.missing.filter(|[first, second]| first != second) else { return true };
        // One of the two tiles that lack a link gives up its other link too, and so becomes the spare.
        [(first, second), (second, first)].into_iter().any(|(other, spare)| {
            let repair = Repair { start: other, end: spare, loses_exit: true, moves_missing: false, kept };
            let is_done = self.path.is_free(spare) && spare != start && self.repair(graph, chains, repair);
            if is_done {
                self.missing = Some([spare; 2]);
            }
            is_done
        })
    }

    /// Puts both `tiles` on the loops, by the only means that lanes allow. Returns false if the other twin is fixed.
    fn swap_twins_to_include(&mut self, graph: &Graph, tiles: [usize; 2]) -> bool {
        let Some([spare, _]) = self.missing.filter(|[spare, _]| tiles.contains(spare)) else { return true };
        let Some(mut twins) = Twins::find(graph, &self.loops, spare).filter(|twins| self.path.is_free(twins.used))
        else {
            return false;
        };
        twins.swap(graph, &mut self.loops);
        self.missing = Some([twins.spare; 2]);
        true
    }

    /// Finds the shortest chain in which tiles lose and gain a link by turns, and applies it. If there is none, changes
    /// nothing and returns false.
    fn repair(&mut self, graph: &Graph, chains: &mut Chains, repair: Repair) -> bool {
        let Repair { start, end, loses_exit, moves_missing, kept } = repair;
        let Self { path, loops, missing } = self;
        let is_between = |ends: Option<[usize; 2]>, a, b| ends == Some([a, b]) || ends == Some([b, a]);
        // A link straight from the head to the tail joins two fixed tiles, but is no step of the path.
        let head_and_tail = (path.fixed_tiles().len() > 2).then_some([path.head(), path.tail()]);
        let may_change =
            |a, b| (path.is_free(a) || path.is_free(b) || is_between(head_and_tail, a, b)) && !is_between(kept, a, b);
        let movable = missing.filter(|_| moves_missing);

        let is_found = chains.find(start, end, |chains, tile| {
            // Tiles of the same colour as `end` have just lost a link, so they gain one. The others lose one.
            let gains = chains.is_dark(tile) == chains.is_dark(end);
            let edges = if gains == loses_exit { graph.exits(tile) } else { graph.entries(tile) };
            for way in edges & if gains { !loops.links(tile) } else { loops.links(tile) } {
                if may_change(tile, graph.step(tile, way)) {
                    chains.reach(tile, Hop::Link(way), graph.step(tile, way));
                }
            }
            match movable {
                // This tile can do without its link, if a tile that lacks one gains one in its place.
                Some(lacking) if gains && chains.is_dark(tile) => {
                    lacking.into_iter().for_each(|other| chains.reach(tile, Hop::Missing, other));
                }
                // This tile has room for the link that it has gained, so a neighbour of `end` can lack one instead.
                Some(lacking) if lacking.contains(&tile) => {
                    let linked = loops.links(end).map(|way| graph.step(end, way));
                    linked
                        .filter(|&other| may_change(end, other))
                        .for_each(|other| chains.reach(tile, Hop::Missing, other));
                }
                _ => {}
            }
        });
        if !is_found {
            return false;
        }
        for (from, hop, to) in chains.hops(start, end) {
            if let Hop::Link(way) = hop {
                loops.toggle(graph, from, way);
            } else if let Some(lacking) = missing {
                let (old, new) = if chains.is_dark(end) { (to, from) } else { (from, to) };
                lacking[usize::from(lacking[0] != old)] = new;
            }
        }
        true
    }
}

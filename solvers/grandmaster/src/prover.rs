//! The search for a proof that a snake which has just eaten will win.

use solver_api::Direction;
use solver_planning::Graph;

use crate::chain::Chains;
use crate::cover::Cover;
use crate::proof::{Escape, Proof};

/// The most moves in the lead-in of a proof.
const LONGEST_LEAD_IN: usize = 15;
/// The searches for one escape. Each has its moves beyond the fewest possible, and whether it tries left turns first.
const ATTEMPTS: [(usize, bool); 3] = [(0, true), (2, false), (6, true)];
/// The steps that one of those searches may try.
const STEPS_PER_ATTEMPT: usize = 20;
/// The further steps that it may try for each move of the escape.
const STEPS_PER_MOVE: usize = 4;
/// A failed attempt to join the loops counts as this many steps.
const STEPS_PER_JOIN: usize = 4;

/// A proof, with two measures of how untidy it shows the position to be.
pub(crate) struct Finding {
    pub(crate) proof: Proof,
    /// The moves that would put the snake on a cycle if no fruit were in the way.
    pub(crate) moves_to_cycle: usize,
    /// The gaps that the snake has on the cycle that it is on now.
    pub(crate) gaps: usize,
}

/// Looks for a proof for the snake that is the last `length` tiles of the cover's path.
pub(crate) struct Prover<'a> {
    pub(crate) graph: &'a Graph,
    pub(crate) chains: &'a mut Chains,
    pub(crate) cover: &'a mut Cover,
    /// The length of the snake, if it has eaten at every chance since the prover started.
    pub(crate) length: usize,
    /// The steps that searches for escapes may still try.
    pub(crate) budget: &'a mut usize,
}

/// One depth-first search for an escape.
struct Attempt<'a> {
    avoided: &'a [usize],
    is_left_first: bool,
    steps_left: usize,
}

impl Prover<'_> {
    /// Leaves the cover's path in no particular state.
    pub(crate) fn prove(mut self) -> Option<Finding> {
        if self.fix_snake() == 0
            && let Some((cycle, gaps)) = self.cover.to_cycle(self.graph, self.chains)
        {
            return Some(Finding { proof: Proof::on(cycle), moves_to_cycle: 0, gaps });
        }
        let cleared_at_start = self.cleared();
        // The fruit can only be on a tile that was free when the snake last ate: one whose `free_at` is at most this.
        let mut cleared_at_meal = cleared_at_start;
        let mut lead_in = Vec::new();
        let mut moves_to_cycle = None;
        loop {
            let fewest = self.fix_snake();
            let first = self.find_escape(fewest, &[], false)?;
            let moves_to_cycle = *moves_to_cycle.get_or_insert(first.tiles.len());
            let may_hold_fruit = |tile: usize| self.cover.path.free_at(tile) <= cleared_at_meal;
            let at_risk: Vec<usize> = first.tiles.iter().copied().filter(|&tile| may_hold_fruit(tile)).collect();
            let second = if at_risk.is_empty() { None } else { self.find_escape(fewest, &at_risk, true) };
            if at_risk.is_empty() || second.is_some() {
                let escapes = std::iter::once(first).chain(second).collect();
                return Some(Finding { proof: Proof { lead_in, escapes }, moves_to_cycle, gaps: 0 });
            }

            // There is no room for two escapes here, so the first move of this one joins the lead-in.
            let tile = first.tiles[0];
            let may_eat = at_risk.contains(&tile);
            if may_eat {
                cleared_at_meal = cleared_at_start + lead_in.len();
            }
            if lead_in.len() == LONGEST_LEAD_IN || !self.extend_lead_in(tile, may_eat, first.tiles.len()) {
                return None;
            }
            lead_in.push(tile);
        }
    }

    /// Moves the head to `tile`, the first of an escape of `moves`, and assumes that the snake grows if it can.
    fn extend_lead_in(&mut self, tile: usize, may_eat: bool, moves: usize) -> bool {
        // If the longest snake has its tail on the tile, then only a shorter one can find a fruit there.
        let grows = may_eat && self.cover.path.free_at(tile) <= self.cleared();
        self.cover.path.release(self.graph, self.cleared() + moves);
        let way = self.graph.way(self.cover.path.head(), tile);
        if !self.cover.link_head(self.graph, self.chains, way) {
            return false;
        }
        self.cover.path.advance(self.graph, tile);
        self.length += usize::from(grows);
        true
    }

    /// Finds an escape of at least `fewest` moves that enters no `avoided` tile.
    ///
    /// A `mirrored` search prefers the opposite turns, which helps two escapes to stay apart.
    fn find_escape(&mut self, fewest: usize, avoided: &[usize], mirrored: bool) -> Option<Escape> {
        ATTEMPTS.into_iter().find_map(|(extra, is_left_first)| {
            let moves = (fewest + extra).max(1);
            let allowed = (STEPS_PER_ATTEMPT + STEPS_PER_MOVE * moves).min(*self.budget);
            let mut attempt = Attempt { avoided, is_left_first: is_left_first != mirrored, steps_left: allowed };
            let escape = self.escape_in(moves, &mut attempt);
            *self.budget -= allowed - attempt.steps_left;
            escape
        })
    }

    /// Finds an escape of exactly `moves`. The path keeps its tiles, but some may be released.
    fn escape_in(&mut self, moves: usize, attempt: &mut Attempt) -> Option<Escape> {
        let graph = self.graph;
        if moves == 0 {
            let cycle = (self.fix_snake() == 0).then(|| self.cover.to_cycle(graph, self.chains)).flatten();
            attempt.steps_left = attempt.steps_left.saturating_sub(STEPS_PER_JOIN);
            return cycle.map(|(cycle, _)| Escape { tiles: Vec::new(), cycle });
        }
        self.cover.path.release(graph, self.cleared() + moves);
        let fixed = self.cover.path.fixed;
        for way in self.legal_ways(attempt.is_left_first) {
            let tile = graph.step(self.cover.path.head(), way);
            if attempt.avoided.contains(&tile) {
                continue;
            }
            attempt.steps_left = attempt.steps_left.checked_sub(1)?;
            if !self.cover.link_head(graph, self.chains, way) {
                continue;
            }
            let previous_free_at = self.cover.path.advance(graph, tile);
            let rest = self.escape_in(moves - 1, attempt);
            self.cover.path.pop(previous_free_at);
            self.cover.path.fixed = fixed;
            if let Some(mut escape) = rest {
                escape.tiles.insert(0, tile);
                return Some(escape);
            }
        }
        None
    }

    /// The legal moves, starting with those that keep closest to the body and the wall.
    fn legal_ways(&self, is_left_first: bool) -> impl Iterator<Item = Direction> + use<> {
        let graph = self.graph;
        let path = &self.cover.path;
        let &[.., neck, head] = path.tiles() else { unreachable!("a snake that has eaten has a neck") };
        let heading = graph.way(neck, head);
        let mut ways = [heading.turn_left(), heading, heading.turn_right()];
        if !is_left_first {
            ways.reverse();
        }
        let is_legal =
            |&way: &Direction| graph.exits(head).has(way) && path.free_at(graph.step(head, way)) <= self.cleared() + 1;
        let mut legal = ways.map(|way| Some(way).filter(is_legal));
        legal.sort_by_key(|way| way.map(|way| path.perimeter_change(graph, graph.step(head, way))));
        legal.into_iter().flatten()
    }

    /// Fixes as much of the snake as the loops can follow, and returns the number of its tiles that are left over.
    fn fix_snake(&mut self) -> usize {
        self.cover.fix(self.graph, self.chains, self.length)
    }

    /// The number of tiles at the back of the path that the snake has left.
    fn cleared(&self) -> usize {
        self.cover.path.tiles().len() - self.length
    }
}

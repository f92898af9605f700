//! Whether a snake can last for as many moves as it is long: a depth-first search, with its stack on the heap.
//!
//! A *line* is a sequence of moves. A *pocket* is the set of free tiles that the head can reach now.

use std::cmp::Reverse;

use arena_game::{Game, Seeds};
use solver_api::{Board, Direction, Directions, Position, Step, Tile};

pub(super) enum Prospect {
    Escapes(Vec<Direction>),
    Doomed,
    OutOfNodes,
}

/// Looks for a line from `game`, if possible one that does not start with `played`.
///
/// A node is a move tried, a tile drawn for a fruit or a tile counted in a pocket.
pub(super) fn survive(game: &Game, played: Option<Direction>, nodes: u64) -> Prospect {
    let mut search = Search::new(game);
    let goal = search.position.score() + 1;
    let mut line: Vec<Choice> = Vec::new();
    let mut untried = search.position.view().legal_moves();
    let mut is_on_first_try = false;
    while search.nodes < nodes {
        if line.len() == goal || search.position.is_won() {
            return Prospect::Escapes(line.iter().map(|choice| choice.direction).collect());
        }
        let is_played = |direction| line.is_empty() && Some(direction) == played;
        let best = untried.min_by_key(|&direction| (is_played(direction), search.preference(direction)));
        let is_worth_trying = best.is_some() && (is_on_first_try || !search.is_sealed_in(goal - line.len()));
        if let Some(direction) = best.filter(|_| is_worth_trying) {
            line.push(search.make(direction, untried.without(direction)));
            (untried, is_on_first_try) = (search.position.view().legal_moves(), true);
        } else if let Some(choice) = line.pop() {
            (untried, is_on_first_try) = (search.take_back(choice), false);
        } else {
            return Prospect::Doomed;
        }
    }
    Prospect::OutOfNodes
}

/// A move of the line, and what is needed to try another in its place.
struct Choice {
    direction: Direction,
    untried: Directions,
    /// These four are from before the move.
    tail: Tile,
    heading: Direction,
    fruit: Tile,
    entered_at: u32,
}

const WALL: u32 = u32::MAX;

/// A tile that is a `usize` is an index of the board's mask.
struct Search {
    board: Board,
    seeds: Seeds,
    position: Position,
    /// When the head entered its tile, in moves since it entered the first tail's.
    clock: u32,
    /// When the head last entered each tile.
    entered_at: Vec<u32>,
    nodes: u64,
    /// Scratch for [`Self::is_sealed_in`].
    pocket: Vec<usize>,
    in_pocket: Vec<bool>,
}

impl Search {
    fn new(game: &Game) -> Self {
        let view = game.position().view();
        let board = view.board();
        let clock = view.body().len() as u32;
        let mut entered_at: Vec<_> = view.mask().iter().map(|&open| if open { 0 } else { WALL }).collect();
        for (stamp, &tile) in (1..).zip(view.body().iter().rev()) {
            entered_at[board.index(tile)] = stamp;
        }
        let position = game.position().clone();
        let in_pocket = vec![false; entered_at.len()];
        Self { board, seeds: game.seeds(), position, clock, entered_at, nodes: 0, pocket: Vec::new(), in_pocket }
    }

    fn head(&self) -> usize {
        self.board.index(self.position.view().head())
    }

    /// The first move, counted from now, that could enter `tile`: 0 for a free tile and 1 for the tail.
    fn opens_in(&self, tile: usize) -> u32 {
        self.entered_at[tile].saturating_sub(self.clock - 1 - self.position.score() as u32)
    }

    fn exits(&self, tile: usize) -> Directions {
        Directions::matching(|direction| self.opens_in(self.board.neighbour(tile, direction)) <= 1)
    }

    /// Lower is better. A snake that is back on its own track can follow it for ever. Until then it keeps to the
    /// edge of the free space, which wastes the least of it.
    fn preference(&self, direction: Direction) -> (Reverse<u32>, usize) {
        let tile = self.board.neighbour(self.head(), direction);
        (Reverse(self.entered_at[tile]), self.exits(tile).len())
    }

    fn make(&mut self, direction: Direction, untried: Directions) -> Choice {
        let view = self.position.view();
        let (tail, heading, fruit) = (view.tail(), view.heading(), view.fruit());
        self.nodes += 1;
        if self.position.advance(direction) == Ok(Step::Ate) && !self.position.is_won() {
            let score = self.position.score();
            self.position.place_random_fruit(&mut self.seeds.fruit(score));
            // That takes this many draws on average.
            self.nodes += (self.board.area() / (self.board.area() - 1 - score)) as u64;
        }
        self.clock += 1;
        let head = self.head();
        let entered_at = std::mem::replace(&mut self.entered_at[head], self.clock);
        Choice { direction, untried, tail, heading, fruit, entered_at }
    }

    fn take_back(&mut self, choice: Choice) -> Directions {
        let head = self.head();
        self.entered_at[head] = choice.entered_at;
        self.clock -= 1;
        self.position.take_back(choice.tail, choice.heading, choice.fruit);
        choice.untried
    }

    /// True only if no line lasts `moves` more moves: the free tiles that the head can reach run out before that, and
    /// before any of the body round them has moved away. No tile comes twice in a line this short.
    fn is_sealed_in(&mut self, moves: usize) -> bool {
        let free = self.board.area() - 1 - self.position.score();
        let colour = |tile: usize| (tile % self.board.stride() + tile / self.board.stride()) % 2;
        let own_colour = colour(self.head());
        let mut same = 0;
        let mut other = 0;
        let mut first_gap = WALL;
        let mut is_sealed = true;
        self.pocket.push(self.head());
        let mut counted = 0;
        while is_sealed && let Some(&tile) = self.pocket.get(counted) {
            counted += 1;
            for next in Direction::ALL.map(|direction| self.board.neighbour(tile, direction)) {
                match self.opens_in(next) {
                    0 if self.in_pocket[next] => {}
                    0 => {
                        self.in_pocket[next] = true;
                        self.pocket.push(next);
                        *(if colour(next) == own_colour { &mut same } else { &mut other }) += 1;
                    }
                    wait => first_gap = first_gap.min(wait),
                }
            }
            // A line alternates between the colours of a chequerboard.
            let longest: usize = (2 * other).min(2 * same + 1);
            is_sealed = longest < moves.min(free) && longest + 1 < first_gap as usize;
        }
        self.nodes += counted as u64;
        for tile in self.pocket.drain(..) {
            self.in_pocket[tile] = false;
        }
        is_sealed
    }
}

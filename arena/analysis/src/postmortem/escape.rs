//! Where a snake that died went wrong: the last position from which it could have lived, and the last from which it
//! could reach its tail.
//!
//! A *line* is a sequence of moves. An *escape* is a line that wins, or lasts for as many moves as the snake is long. A
//! *pocket* is the set of free tiles that the head can reach now.

use std::cmp::Reverse;

use arena_game::{Game, GameRecord, Replay, Seeds};
use solver_api::{Board, Direction, Directions, Position, Step, Tile, View};

/// A line that wins, or lasts for as many moves as the snake is long at its start.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Escape {
    /// The number of the game's own moves that come before it.
    pub at: u64,
    pub moves: Vec<Direction>,
    /// The fruit on the board at its start, and each that is placed along it.
    pub fruits: Vec<Tile>,
    /// False if the search ran out of nodes, so that a later escape is not excluded.
    pub is_last: bool,
}

/// The last escape of a game that began as `first`, which is [endless](Game::endless), and died as `record` says.
/// `None` if none is found even from its start.
pub(super) fn last_escape(first: Game, record: &GameRecord) -> Option<Escape> {
    let nodes = 1_000_000 + 200 * first.position().board().area() as u64;
    last_within(first, record, nodes)
}

/// If a position has an escape, so has every earlier one, since the game's own moves lead from there to it. So the last
/// is found by bisection. The search may use `nodes` nodes for each position that it tries.
fn last_within(first: Game, record: &GameRecord, nodes: u64) -> Option<Escape> {
    let played = |from, to| (from..to).filter_map(|index| record.moves.get(index));
    let mut at = last_outlived(first.clone(), record);
    let mut game = Replay::new(first, played(0, at)).into_game();
    let mut line = None;
    let mut too_late = record.moves.len() + 1;
    let mut is_last = true;
    while too_late - at > 1 {
        let middle = at.midpoint(too_late);
        let later = Replay::new(game.clone(), played(at, middle)).into_game();
        match survive(&later, record.answer(middle), nodes) {
            Prospect::Escapes(moves) => (at, game, line) = (middle, later, Some(moves)),
            Prospect::Doomed => (too_late, is_last) = (middle, true),
            Prospect::OutOfNodes => (too_late, is_last) = (middle, false),
        }
    }
    let moves = line.or_else(|| match survive(&game, record.answer(at), nodes) {
        Prospect::Escapes(moves) => Some(moves),
        // The game's own moves will do, if there are enough of them.
        _ => (at..=at + game.position().score() as u64).map(|index| record.moves.get(index)).collect(),
    })?;
    Some(Escape { at, fruits: Replay::new(game, moves.iter().copied()).fruits(), moves, is_last })
}

/// The last position after which the snake survived for as many moves as it was long, or else the start.
fn last_outlived(first: Game, record: &GameRecord) -> u64 {
    let replay = Replay::new(first, record.moves.iter());
    replay.take_while(|step| record.moves.len() - step.made > step.score as u64).count() as u64
}

enum Prospect {
    Escapes(Vec<Direction>),
    Doomed,
    OutOfNodes,
}

/// Looks for an escape from `game`, if possible one that does not start with `played`.
///
/// The search is depth-first, with its stack on the heap.
/// A node is a move tried, a tile drawn for a fruit or a tile counted in a pocket.
fn survive(game: &Game, played: Option<Direction>, nodes: u64) -> Prospect {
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

/// How many of a lost game's moves had been made when open tiles last led from the head to the tail.
///
/// While they do, following the tail keeps the snake alive. So to lose the tail is often the real mistake, well before
/// the last escape.
pub(super) fn tail_last_in_reach(first: &Game, record: &GameRecord) -> Option<u64> {
    let played = |from, to| (from..to).filter_map(|index| record.moves.get(index));
    // The answer is usually near the end, so ever longer stretches of the game are tried from there.
    let mut end = record.moves.len() + 1;
    let mut length = 64;
    while end > 0 {
        let start = end.saturating_sub(length);
        let mut game = Replay::new(first.clone(), played(0, start)).into_game();
        let mut last = None;
        for made in start..end {
            if reaches_tail(&game.position().view()) {
                last = Some(made);
            }
            if let Some(direction) = record.moves.get(made) {
                game.step(direction);
            }
        }
        if last.is_some() {
            return last;
        }
        end = start;
        length *= 4;
    }
    None
}

fn reaches_tail(view: &View) -> bool {
    let board = view.board();
    let head = view.head();
    let tail = view.tail();
    let mut unseen = view.mask().to_vec();
    let mut frontier: Vec<_> = view.legal_moves().map(|direction| head.step(direction)).collect();
    while let Some(tile) = frontier.pop() {
        if tile == tail || head == tail {
            return true;
        }
        if std::mem::take(&mut unseen[board.index(tile)]) {
            frontier.extend(Direction::ALL.map(|direction| tile.step(direction)));
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use arena_game::Outcome;

    use super::*;
    use crate::{Trace, samples};

    /// By trying every line, through the game's own rules.
    fn can_survive(game: &Game, moves: usize) -> bool {
        let survives = |direction| can_survive(&Replay::new(game.clone(), [direction]).into_game(), moves - 1);
        moves == 0 || game.position().is_won() || game.position().view().legal_moves().any(survives)
    }

    fn assert_is_an_escape(trace: &Trace, escape: &Escape) {
        let mut game = trace.timeline().at(escape.at);
        let length = game.position().score() + 1;
        for &direction in &escape.moves {
            assert!(!game.position().is_won() && !matches!(game.step(direction), Some(Outcome::Died(_))));
        }
        assert!(escape.moves.len() == length || game.position().is_won());
    }

    #[test]
    fn the_last_escape_is_the_one_that_exhaustive_search_finds() {
        let mut deaths = 0;
        for size in ["2x2", "2x5", "3x3", "4x3", "4x4", "5x4", "5x5", "6x6"] {
            for (game, player) in (0..300).zip([samples::hungry, samples::aimless, samples::clumsy].into_iter().cycle())
            {
                let trace = samples::trace(size, game, player);
                let Some(escape) = &trace.escape else { continue };
                let timeline = trace.timeline();
                let has_escape = |game: Game| can_survive(&game, game.position().score() + 1);
                let last = (0..=trace.record.moves.len()).rfind(|&made| has_escape(timeline.at(made)));
                assert_eq!((Some(escape.at), escape.is_last), (last, true), "{size}, game {game}");
                assert_is_an_escape(&trace, escape);
                deaths += 1;
            }
        }
        assert!(deaths > 1500, "{deaths}");
    }

    #[test]
    fn a_search_without_nodes_still_gives_an_escape_and_admits_that_it_may_not_be_the_last() {
        for game in 0..30 {
            let trace = samples::trace("10x10", game, samples::hungry);
            let escape = last_within(Game::endless(&trace.rules, game), &trace.record, 0).unwrap();
            assert_is_an_escape(&trace, &escape);
            assert!(!escape.is_last && escape.at <= trace.escape.unwrap().at);
        }
    }

    #[test]
    fn a_solver_that_gives_up_at_once_could_have_moved() {
        let trace = samples::trace("2x2", 0, |_, _| None);
        let escape = trace.escape.as_ref().unwrap();
        assert_eq!((escape.at, escape.is_last), (0, true));
        assert_is_an_escape(&trace, escape);
    }

    #[test]
    fn a_long_line_is_found_on_the_largest_board() {
        let trace = samples::trace("128x128", 0, |view, rng| {
            samples::round_the_board(view, rng).filter(|_| view.body().len() < 1500)
        });
        let escape = trace.escape.as_ref().unwrap();
        assert_eq!((escape.at, escape.is_last), (trace.record.moves.len(), true));
        assert_is_an_escape(&trace, escape);
    }

    #[test]
    fn only_open_tiles_lead_to_the_tail() {
        let reaches = |diagram: &str| reaches_tail(&diagram.parse::<Position>().unwrap().view());
        assert!(reaches("R . \n . *"));
        assert!(reaches("> v * \n L < ."));
        assert!(reaches("> > v . \n . L < *"));
        assert!(!reaches("L < . * \n > ^ . . \n ^ < < ."));
    }

    #[test]
    fn the_last_position_with_the_tail_in_reach_is_found_however_early() {
        let mut earlier_than_the_escape = 0;
        for (game, size) in (0..300).zip(["4x4", "10x10", "24x24"].into_iter().cycle()) {
            let trace = samples::trace(size, game, samples::hungry);
            let Some(escape) = &trace.escape else { continue };
            let timeline = trace.timeline();
            let last = (0..=trace.record.moves.len()).rfind(|&made| reaches_tail(&timeline.at(made).position().view()));
            assert_eq!(trace.tail_in_reach, last, "{size}, game {game}");
            earlier_than_the_escape += u32::from(last < Some(escape.at));
        }
        assert!(earlier_than_the_escape > 20, "{earlier_than_the_escape}");
    }
}

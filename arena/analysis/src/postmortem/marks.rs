//! A solver's marks, kept for playing back.

use std::collections::VecDeque;
use std::sync::Arc;

use solver_api::{Board, Mark, Tile};

/// The bytes that a log may hold.
const CAPACITY: usize = 32 << 20;

/// The marks that came with one answer. All are on the board.
#[derive(Clone, Debug)]
pub struct TurnMarks {
    /// The same allocation from turn to turn, for as long as the cycle is the same.
    pub cycle: Arc<[Tile]>,
    pub others: Box<[(Tile, Mark)]>,
}

impl TurnMarks {
    /// The cycle, with its first tile again at the end.
    pub fn closed_cycle(&self) -> Vec<Tile> {
        self.cycle.iter().chain(self.cycle.first()).copied().collect()
    }

    /// The route, with `head` before it.
    pub fn route_from(&self, head: Tile) -> Vec<Tile> {
        let route = self.others.iter().filter(|(_, mark)| *mark == Mark::Route).map(|&(tile, _)| tile);
        [head].into_iter().chain(route).collect()
    }

    pub fn notes(&self) -> impl Iterator<Item = (Tile, &str)> {
        self.others.iter().filter_map(|(tile, mark)| match mark {
            Mark::Note(note) => Some((*tile, note.as_str())),
            _ => None,
        })
    }

    /// The bytes that only this turn holds, next to `neighbour`.
    fn bytes_beside(&self, neighbour: Option<&Self>) -> usize {
        let shares_cycle = neighbour.is_some_and(|other| Arc::ptr_eq(&self.cycle, &other.cycle));
        let cycle = if shares_cycle { 0 } else { size_of_val(&*self.cycle) };
        let text = |(_, mark): &(Tile, Mark)| if let Mark::Note(note) = mark { note.len() } else { 0 };
        size_of::<Self>() + cycle + size_of_val(&*self.others) + self.others.iter().map(text).sum::<usize>()
    }
}

/// The marks of a game's turns. When it is full it forgets the oldest, since a game is lost at its end.
#[derive(Clone, Debug, Default)]
pub struct MarkLog {
    forgotten: u64,
    turns: VecDeque<TurnMarks>,
    bytes: usize,
}

impl MarkLog {
    /// Adds the marks of the next turn.
    pub fn push(&mut self, board: Board, mut marks: Vec<(Tile, Mark)>) {
        marks.retain(|&(tile, _)| board.contains(tile));
        let mut cycle: Vec<_> = marks.extract_if(.., |(_, mark)| *mark == Mark::Cycle).map(|(tile, _)| tile).collect();
        // A solver may list one cycle from a different tile each turn.
        let least = (0..cycle.len()).min_by_key(|&index| cycle[index]);
        cycle.rotate_left(least.unwrap_or(0));
        let unchanged = self.turns.back().map(|last| &last.cycle).filter(|last| ***last == *cycle);
        self.push_turn(TurnMarks { cycle: unchanged.cloned().unwrap_or_else(|| cycle.into()), others: marks.into() });
    }

    /// Adds a turn that has the cycle of the turn before, and these other marks.
    pub fn push_keeping_cycle(&mut self, board: Board, mut others: Vec<(Tile, Mark)>) {
        others.retain(|&(tile, _)| board.contains(tile));
        let cycle = self.turns.back().map(|last| last.cycle.clone()).unwrap_or_default();
        self.push_turn(TurnMarks { cycle, others: others.into() });
    }

    fn push_turn(&mut self, turn: TurnMarks) {
        self.bytes += turn.bytes_beside(self.turns.back());
        self.turns.push_back(turn);
        while self.bytes > CAPACITY
            && let Some(oldest) = self.turns.pop_front()
        {
            self.bytes -= oldest.bytes_beside(self.turns.front());
            self.forgotten += 1;
        }
    }

    /// The marks on the position after `made` moves.
    pub fn at(&self, made: u64) -> Option<&TurnMarks> {
        self.turns.get(usize::try_from(made.checked_sub(self.forgotten)?).ok()?)
    }

    pub fn has_forgotten(&self, made: u64) -> bool {
        made < self.forgotten
    }

    /// The turns that are kept, each with the number of moves made before it.
    pub fn iter(&self) -> impl Iterator<Item = (u64, &TurnMarks)> {
        (self.forgotten..).zip(&self.turns)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn board() -> Board {
        Board::new(30, 30).unwrap()
    }

    #[test]
    fn a_cycle_is_kept_once_wherever_it_starts() {
        let mut cycle: Vec<_> = board().tiles().map(|tile| (tile, Mark::Cycle)).collect();
        let mut log = MarkLog::default();
        for _ in 0..100 {
            cycle.rotate_left(1);
            log.push(board(), cycle.clone());
        }
        assert_eq!(log.bytes, 900 * size_of::<Tile>() + 100 * size_of::<TurnMarks>());
        assert_eq!(log.at(99).unwrap().cycle.len(), 900);
    }

    #[test]
    fn a_full_log_forgets_its_oldest_turns() {
        let mut log = MarkLog::default();
        for turn in 0..40 {
            log.push(
                board(),
                vec![(Tile::new(0, 0), Mark::Note("x".repeat(1 << 20))), (Tile::new(1, 1), Mark::Number(turn))],
            );
        }
        assert!(log.at(8).is_none() && log.at(40).is_none());
        assert_eq!(log.iter().map(|(made, _)| made).collect::<Vec<_>>(), Vec::from_iter(9..40));
        assert_eq!(log.at(39).unwrap().others[1].1, Mark::Number(39));
    }

    #[test]
    fn marks_off_the_board_are_dropped() {
        let mut log = MarkLog::default();
        log.push(board(), vec![(Tile::new(30, 0), Mark::Route), (Tile::new(i32::MIN, 0), Mark::Cycle)]);
        assert!(log.at(0).is_some_and(|turn| turn.cycle.is_empty() && turn.others.is_empty()));
    }
}

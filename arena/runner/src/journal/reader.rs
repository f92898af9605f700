//! From a journal's words back to games.

use std::mem;
use std::num::NonZeroU64;

use arena_game::{Ending, Fault, Game, GameRecord, Moves, Outcome, Replay, Rules};
use arena_results::bounds;

use super::layout::{COUNT, ENDING, FUEL, GameEnd, HEADER, NANOS, UNFINISHED};
use super::snapshot::Snapshot;

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum JournalError {
    /// The journal holds something that no worker would have written.
    Corrupt,
    /// The game has more moves than a results file could hold.
    GameTooLong,
}

/// Puts games together from one worker's successive snapshots.
pub(crate) struct Reader {
    rules: Rules,
    /// The moves so far of a game that did not fit in the snapshots before.
    moves: Moves,
}

impl Reader {
    pub fn new(rules: Rules) -> Self {
        Self { rules, moves: Moves::default() }
    }

    /// Adds the snapshot's finished games to `finished`, and takes a number for each from `numbers`.
    /// If it is corrupt, the games before the damage are still added.
    pub fn read(
        &mut self,
        snapshot: &Snapshot,
        numbers: &mut impl Iterator<Item = u64>,
        finished: &mut Vec<GameRecord>,
    ) -> Result<(), JournalError> {
        use JournalError::Corrupt;

        let mut rest = &snapshot.closed[..];
        while !rest.is_empty() {
            let (header, body) = rest.split_first_chunk::<HEADER>().ok_or(Corrupt)?;
            let count = header[COUNT];
            let (words, next) = body.split_at_checked(Moves::words_for(count) as usize).ok_or(Corrupt)?;
            self.check_length(self.moves.len() + count)?;
            if header[ENDING] == UNFINISHED && count % Moves::PER_WORD == 0 {
                self.moves.extend_from_words(words.iter().copied(), count);
            } else {
                let is_possible = |end: &GameEnd| (end.score as usize) < self.rules.board.area();
                let GameEnd { ending, score } = GameEnd::unpack(header[ENDING]).filter(is_possible).ok_or(Corrupt)?;
                let game = numbers.next().ok_or(Corrupt)?;
                self.moves.extend_from_words(words.iter().copied(), count);
                let Ending { outcome, fatal } = ending;
                let moves = mem::take(&mut self.moves);
                let nanos = header[NANOS];
                let fuel = NonZeroU64::new(header[FUEL]);
                finished.push(GameRecord { game, outcome, score, moves, fatal, message: None, nanos, fuel });
            }
            rest = next;
        }
        Ok(())
    }

    /// Checks that a game can have this many moves. That bounds the memory which the reader takes.
    fn check_length(&self, moves: u64) -> Result<(), JournalError> {
        if moves > self.rules.stall.saturating_mul(self.rules.board.area() as u64) {
            return Err(JournalError::Corrupt);
        }
        if moves > bounds::MOVES { Err(JournalError::GameTooLong) } else { Ok(()) }
    }

    /// The game that a dead worker was playing, as far as its moves keep to the rules. `last` must have been read.
    pub fn unfinished_game(mut self, last: &Snapshot, number: u64, fault: Fault) -> GameRecord {
        self.moves.extend_from_words(last.open.iter().copied(), last.open_count);
        let mut replay = Replay::new(Game::new(&self.rules, number), self.moves.iter());
        let legal = replay.by_ref().map(|made| made.direction).collect();
        let record = GameRecord::new(replay.game(), legal, Outcome::Fault(fault).into());
        GameRecord { fuel: NonZeroU64::new(last.open_fuel), ..record }
    }
}

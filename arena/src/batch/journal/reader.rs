//! From a journal's words back to games.

use super::{COUNT, ENDING, GameEnd, HEADER, NANOS, UNFINISHED};
use crate::game::{Game, GameRecord, Moves, Outcome, Rules};

/// A copy of a journal's contents.
pub(in crate::batch) struct Page {
    pub(super) closed: Vec<u64>,
    pub(super) open: Vec<u64>,
    pub(super) open_count: u64,
}

impl Page {
    pub fn is_blank(&self) -> bool {
        self.closed.is_empty() && self.open.is_empty()
    }
}

/// Puts games together from one worker's successive pages.
pub(in crate::batch) struct Reader {
    rules: Rules,
    /// The game being read, which keeps its allocation from one to the next.
    record: GameRecord,
}

impl Reader {
    pub fn new(rules: Rules) -> Self {
        let (outcome, moves) = (Outcome::Stalled, Moves::default());
        Self { rules, record: GameRecord { game: 0, outcome, score: 0, moves, fatal: None, message: None, nanos: 0 } }
    }

    /// Passes on the page's finished games, numbered from `games`. Says whether the page made sense to its end.
    pub fn read<E>(
        &mut self,
        page: &Page,
        games: &mut impl Iterator<Item = u64>,
        mut finished: impl FnMut(&GameRecord) -> Result<(), E>,
    ) -> Result<bool, E> {
        let (mut rest, record) = (&page.closed[..], &mut self.record);
        while let Some((header, body)) = rest.split_first_chunk::<HEADER>() {
            let count = header[COUNT];
            let Some((moves, next)) = body.split_at_checked(count.div_ceil(Moves::PER_WORD) as usize) else { break };
            if header[ENDING] == UNFINISHED && count % Moves::PER_WORD == 0 {
                record.moves.extend_packed(moves.iter().copied(), count);
            } else {
                let area = self.rules.board.area();
                let Some(end) = GameEnd::unpack(header[ENDING]).filter(|end| (end.score as usize) < area) else {
                    break;
                };
                let Some(game) = games.next() else { break };
                record.moves.extend_packed(moves.iter().copied(), count);
                (record.game, record.nanos) = (game, header[NANOS]);
                (record.outcome, record.fatal, record.score) = (end.outcome, end.fatal, end.score);
                finished(record)?;
                record.moves.clear();
            }
            rest = next;
        }
        Ok(rest.is_empty())
    }

    /// The game that a dead worker left on its last page, as far as its moves keep to the rules.
    pub fn salvage(mut self, page: &Page, game: u64, outcome: Outcome, message: String) -> GameRecord {
        self.record.moves.extend_packed(page.open.iter().copied(), page.open_count);
        let (mut replay, mut moves) = (Game::new(self.rules, game), Moves::default());
        for direction in self.record.moves.iter() {
            let ending = replay.step(direction);
            if !matches!(ending, Some(Outcome::Died(_))) {
                moves.push(direction);
            }
            if ending.is_some() {
                break;
            }
        }
        let score = replay.position().score() as u32;
        GameRecord { game, outcome, score, moves, fatal: None, message: Some(message), nanos: 0 }
    }
}

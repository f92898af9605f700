//! An entry's own figures, which depend on nobody else.

use anyhow::Result;
use arena_analysis::Totals;
use arena_results::Shard;
use solver_api::Board;

use super::batch::{Batch, Progress};
use super::entry::Entry;
use super::notes::Notes;
use super::round::Round;

pub(super) struct Record {
    pub notes: Notes,
    /// One for each of the league's boards.
    pub boards: Vec<BoardRecord>,
}

pub(super) struct BoardRecord {
    pub board: Board,
    pub refusal: Option<String>,
    /// Of the ranked games that count.
    pub totals: Totals,
    /// The merit of every game, once that is known. A game that was refused, or came after a withdrawal, has none.
    pub merits: Option<Vec<f64>>,
    /// How many ranked games are stored, and how many this call's shard has yet to play.
    pub stored: u64,
    pub lacking: u64,
    /// The same for the show games.
    pub stored_shows: u64,
    lacking_shows: u64,
}

impl Record {
    pub fn read(round: &Round, entry: &Entry, shard: Option<Shard>) -> Result<Self> {
        let notes = Notes::read(&round.folder_of(entry))?;
        let board = |&board: &Board| {
            let refusal = notes.refusals.get(&board.to_string()).cloned();
            let progress = |batch: Option<Batch>| match batch.filter(|_| refusal.is_none()) {
                Some(batch) => batch.results().map(|results| batch.progress(results.as_ref(), shard)),
                None => Ok(Progress::default()),
            };
            let Progress { totals, mut merits, stored, lacking } = progress(Some(round.ranked_games(entry, board)))?;
            let shows = progress(round.show_games(entry, board))?;
            let games = round.settings.games;
            let is_settled = refusal.is_some() || totals.is_withdrawn() || totals.games == games;
            let merits = is_settled.then(|| {
                merits.resize(games as usize, 0.0);
                merits
            });
            let (stored_shows, lacking_shows) = (shows.stored, shows.lacking);
            Ok(BoardRecord { board, refusal, totals, merits, stored, lacking, stored_shows, lacking_shows })
        };
        let boards = round.settings.boards.iter().map(board).collect::<Result<_>>()?;
        Ok(Self { notes, boards })
    }

    /// Whether a turn would play any game of `entry`.
    pub fn needs_a_turn(&self, entry: &Entry) -> bool {
        let is_given_up = self.notes.failure.iter().any(|it| it.lasts_for_stamp.as_ref() == Some(&entry.stamp));
        entry.identity.is_some() && !is_given_up && self.boards.iter().any(|it| it.lacking + it.lacking_shows > 0)
    }

    pub fn is_settled(&self) -> bool {
        self.boards.iter().all(|board| board.merits.is_some())
    }

    /// For each game's number, the mean merit over the boards. `None` unless all the boards are settled.
    pub fn merits(&self) -> Option<Vec<f64>> {
        let boards = self.boards.iter().map(|board| board.merits.as_ref()).collect::<Option<Vec<_>>>()?;
        let mean = |game| boards.iter().map(|merits| merits[game]).sum::<f64>() / boards.len() as f64;
        Some((0..boards.first()?.len()).map(mean).collect())
    }

    /// Why the entry is not ranked, if the cause is its own.
    pub fn failure<'a>(&'a self, entry: &'a Entry) -> Option<&'a str> {
        let reason = entry.failure.as_deref().or(self.notes.failure.as_ref().map(|failure| &*failure.reason));
        reason.filter(|_| !self.is_settled())
    }
}

//! The entries in order.

use std::collections::HashMap;

use arena_analysis::Place;
use serde::Serialize;

use crate::entry::Entry;
use crate::history::{self, Version};
use crate::round::Round;
use crate::scores::Scores;
use crate::settings::MOST_GAMES;
use crate::state::{Stage, State};

pub struct Standings<'a> {
    pub round: &'a Round,
    /// The ranked entries, best first, and then the others by name.
    pub rows: Vec<Standing<'a>>,
    /// The state's history, with the present figures of the present versions.
    pub history: Vec<Version>,
}

pub struct Standing<'a> {
    pub entry: &'a Entry,
    pub scores: &'a Scores,
    /// Only a ranked entry has one.
    pub place: Option<Place>,
    /// If it is ranked, its place on each board.
    pub board_places: Vec<Place>,
    /// Its versions, oldest first.
    pub history: Vec<Version>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum EntryStatus {
    Ranked,
    /// Some of its games are yet to be played.
    Unfinished,
    Failed,
}

impl<'a> Standings<'a> {
    /// `scores` has an element for each entry of the state.
    pub(crate) fn new(round: &'a Round, state: &'a State, scores: &'a [Scores]) -> Self {
        let mut rows = Standing::of_each(&state.entries, scores, round.interval_floor);
        let mut history = state.history.clone();
        let mut by_name: HashMap<_, _> = rows.iter_mut().map(|row| (&row.entry.name, row)).collect();
        for version in &mut history {
            let Some(row) = by_name.get_mut(&version.name).filter(|row| !row.entry.is_yardstick()) else { continue };
            if version.until.is_none() {
                row.scores.update_version(version, row.entry, round.stage);
            }
            row.history.push(version.clone());
        }
        Self { round, rows, history }
    }

    /// The entries that keep a final from ending, since they cannot start and the cause may be the machine's.
    pub fn awaited(&self) -> impl Iterator<Item = &Standing<'a>> {
        self.rows.iter().filter(|Standing { entry, scores, history, .. }| {
            let has_played = entry.is_yardstick()
                || history::was_ranked(history, &entry.name)
                || scores.boards.iter().any(|board| board.ranked.stored > 0);
            // One that had no identity at the draw is not in the final.
            let is_finalist = self.round.stage == Stage::Final && entry.identity.is_some();
            is_finalist && scores.failure(entry).is_some_and(|failure| failure.holds_final(has_played))
        })
    }

    /// The highest neighbours whose order is open, and about how many games on each board would settle it.
    pub fn games_needed(&self) -> Option<([&Standing<'a>; 2], u64)> {
        let ranked = self.rows.iter().filter(|row| row.place.is_some()).count();
        self.rows.windows(2).find_map(|pair| {
            let [above, below] = [pair[0].place?, pair[1].place?];
            if above.rank == below.rank || above.worst_rank < below.rank {
                return None;
            }
            let [ahead, behind] = [pair[0].scores.merits()?, pair[1].scores.merits()?];
            let games = Place::games_to_part(&ahead, &behind, ranked, self.round.interval_floor)?;
            (games <= MOST_GAMES).then_some(([&pair[0], &pair[1]], games))
        })
    }
}

impl<'a> Standing<'a> {
    /// Ranks those whose `scores` are settled, and puts them first. `entries` are in the order of their names.
    pub fn of_each(entries: &'a [Entry], scores: &'a [Scores], interval_floor: f64) -> Vec<Self> {
        let row = |(entry, scores)| Self { entry, scores, place: None, board_places: Vec::new(), history: Vec::new() };
        let (mut ranked, others): (Vec<_>, Vec<_>) =
            entries.iter().zip(scores).map(row).partition(|row| row.scores.is_settled());

        let overall: Vec<_> = ranked.iter().filter_map(|row| row.scores.merits()).collect();
        for place in Place::of_each(&overall.iter().map(Vec::as_slice).collect::<Vec<_>>(), interval_floor) {
            ranked[place.solver].place = Some(place);
        }
        for board in 0..scores.first().map_or(0, |scores| scores.boards.len()) {
            let merits: Vec<_> = ranked.iter().filter_map(|row| row.scores.boards[board].merits.as_deref()).collect();
            for place in Place::of_each(&merits, interval_floor) {
                ranked[place.solver].board_places.push(place);
            }
        }
        ranked.sort_by_key(|row| row.place.map(|place| place.rank));
        ranked.extend(others);
        ranked
    }

    /// Why it cannot play. The text is printable.
    pub fn failure(&self) -> Option<&'a str> {
        self.scores.failure(self.entry).map(|failure| &*failure.reason)
    }

    pub fn status(&self) -> EntryStatus {
        match self.place {
            Some(_) => EntryStatus::Ranked,
            None if self.failure().is_some() => EntryStatus::Failed,
            None => EntryStatus::Unfinished,
        }
    }
}

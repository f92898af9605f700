//! The entries in order, with all that any format says of them.

use std::collections::HashMap;

use arena_analysis::Place;
use arena_game::FaultStreak;
use serde::Serialize;
use solver_api::Board;

use super::entry::Entry;
use super::history::Version;
use super::record::{BoardRecord, Record};
use super::round::Round;
use super::state::{Stage, State};
use crate::report::{Column, numbers};

pub(super) struct Standings<'a> {
    pub round: &'a Round,
    /// The ranked entries, best first, and then the others by name.
    pub rows: Vec<Standing<'a>>,
    /// The state's history, with the present figures of the present versions.
    pub history: Vec<Version>,
}

pub(super) struct Standing<'a> {
    pub entry: &'a Entry,
    pub record: &'a Record,
    /// Only a ranked entry has one.
    pub place: Option<Place>,
    /// If it is ranked, its place on each board.
    pub board_places: Vec<Place>,
    /// Its versions, oldest first.
    pub history: Vec<Version>,
    /// Why it is not ranked, or lacks merit for some games. It is printable.
    pub reason: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum EntryStatus {
    Ranked,
    /// Some of its games are yet to be played.
    Unfinished,
    Failed,
}

impl<'a> Standings<'a> {
    /// `records` has an element for each entry of the state.
    pub fn new(round: &'a Round, state: &'a State, records: &'a [Record]) -> Self {
        let rows = state.entries.iter().zip(records).map(|(entry, record)| Standing {
            entry,
            record,
            place: None,
            board_places: Vec::new(),
            history: Vec::new(),
            reason: reason(round, entry, record),
        });
        let (mut ranked, others): (Vec<_>, Vec<_>) = rows.partition(|row| row.record.is_settled());

        let overall: Vec<_> = ranked.iter().filter_map(|row| row.record.merits()).collect();
        let places = Place::of_each(&overall.iter().map(Vec::as_slice).collect::<Vec<_>>());
        places.into_iter().for_each(|place| ranked[place.solver].place = Some(place));
        for board in 0..round.settings.boards.len() {
            let merits: Vec<_> = ranked.iter().filter_map(|row| row.record.boards[board].merits.as_deref()).collect();
            Place::of_each(&merits).into_iter().for_each(|place| ranked[place.solver].board_places.push(place));
        }
        ranked.sort_by_key(|row| row.place.map(|place| place.rank));
        ranked.extend(others);

        let mut standings = Self { round, rows: ranked, history: state.history.clone() };
        standings.share_history();
        standings
    }

    fn share_history(&mut self) {
        let mut rows: HashMap<_, _> = self.rows.iter_mut().map(|row| (&row.entry.name, row)).collect();
        for version in &mut self.history {
            let Some(row) = rows.get_mut(&version.name).filter(|row| !row.entry.is_yardstick()) else { continue };
            if let Some(place) = row.place.filter(|_| version.until.is_none()) {
                version.version.clone_from(&row.record.notes.version);
                version.merit = Some(place.merit);
            }
            row.history.push(version.clone());
        }
    }

    /// What the standings are worth: provisional or final, and on which games.
    pub fn caption(&self, board_name: fn(Board) -> String) -> String {
        let settings = &self.round.settings;
        let boards: Vec<_> = settings.boards.iter().copied().map(board_name).collect();
        let each = if boards.len() > 1 { "each of " } else { "" };
        let rules = settings.rules.unusual().listed(" · ");
        let games = format!("{} on {each}{}{rules}", numbers::games(settings.games), boards.join(", "));
        match (self.round.published_seed(), self.round.stage) {
            (Some(seed), _) => format!("Final standings · {games} · seed {seed}"),
            (None, Stage::Provisional) => format!("Provisional standings · {games}"),
            (None, _) => format!("The final is under way · {games}"),
        }
    }

    /// What a reader must know before trusting the standings.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if !self.round.settings.limits.sealed {
            warnings.push(
                "These games were not sealed: the league runs with --no-sandbox, so an entry could have seen the fruit \
                 to come."
                    .into(),
            );
        }
        if self.round.stage != Stage::Provisional && self.round.finals > 1 {
            warnings
                .push(format!("This is final number {}: the organiser set aside the one before.", self.round.finals));
        }
        warnings
    }
}

impl Standing<'_> {
    pub fn status(&self) -> EntryStatus {
        match self.place {
            Some(_) => EntryStatus::Ranked,
            None if self.record.failure(self.entry).is_some() => EntryStatus::Failed,
            None => EntryStatus::Unfinished,
        }
    }
}

/// The columns of a table that has a row for each of `places`.
pub(super) fn columns(places: &[Place]) -> Vec<Column> {
    let column = |heading, cell: fn(Place) -> Option<String>| Column::new(heading, places.iter().copied().map(cell));
    vec![
        column("rank", |place| Some(place.rank.to_string())),
        column("level with", level_ranks),
        column("merit", |place| Some(format!("{:.1}", place.merit))),
        column("95% interval", interval),
    ]
}

/// The ranks that `place` cannot be told apart from, like `2–5`, unless it stands alone.
pub(super) fn level_ranks(place: Place) -> Option<String> {
    (place.best_rank < place.worst_rank).then(|| format!("{}–{}", place.best_rank, place.worst_rank))
}

/// The interval for its merit, like `170.4 to 172.0`.
pub(super) fn interval(place: Place) -> Option<String> {
    place.interval.map(|interval| format!("{:.1} to {:.1}", interval.low, interval.high))
}

fn reason(round: &Round, entry: &Entry, record: &Record) -> Option<String> {
    if let Some(failure) = record.failure(entry) {
        return Some(failure.into());
    }
    if !record.is_settled() {
        let games = round.settings.games;
        let done = record.boards.iter().map(|board| if board.merits.is_some() { games } else { board.stored }).sum();
        let all = numbers::games(games * record.boards.len() as u64);
        return Some(format!("it has played {} of {all}", numbers::grouped(done)));
    }
    let losses: Vec<_> = record.boards.iter().filter_map(lost_merit).collect();
    (!losses.is_empty()).then(|| losses.join("; "))
}

/// A fault's message is the solver's own, so only its cause is given.
fn lost_merit(BoardRecord { board, refusal, totals, .. }: &BoardRecord) -> Option<String> {
    if let Some(why) = refusal {
        return Some(format!("it refuses {board}: {why}"));
    }
    let causes: Vec<_> = totals.fault_groups().iter().map(|group| group.cause).collect();
    let causes = Some(causes.join(", ")).filter(|causes| !causes.is_empty())?;
    Some(if totals.is_withdrawn() {
        format!("it was withdrawn from {board} for {} faults in a row ({causes})", FaultStreak::LIMIT)
    } else {
        format!("it faulted in {} on {board} ({causes})", numbers::games(totals.faults()))
    })
}

//! The standings for programs: JSON and CSV. Every field is a promise, and is listed in `docs/league.md`.

use std::collections::BTreeMap;

use anyhow::Result;
use arena_analysis::Place;
use arena_game::ReportedVariant;
use arena_league::{EntryStatus, Standing, Standings, Version};
use serde::Serialize;

use super::text;
use crate::report::{csv_text, printable_json, spreadsheet_label};

pub(super) const VERSION: u32 = 1;

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    #[serde(rename = "final")]
    is_final: bool,
    seed: Option<u64>,
    sealed: bool,
    boards: Vec<String>,
    stall: Option<u64>,
    rules: ReportedVariant,
    games: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    played: Option<u64>,
    entrants: Vec<EntrantObject<'a>>,
    history: &'a [Version],
}

#[derive(Serialize)]
pub(super) struct EntrantObject<'a> {
    #[serde(flatten)]
    who: Who<'a>,
    #[serde(flatten)]
    figures: Figures,
    #[serde(flatten)]
    details: Details<'a>,
    other_files: Option<&'a str>,
    by_board: BTreeMap<String, BoardObject>,
}

#[derive(Serialize)]
struct Who<'a> {
    name: &'a str,
    status: EntryStatus,
}

#[derive(Serialize)]
struct Figures {
    rank: Option<usize>,
    merit: Option<f64>,
    low: Option<f64>,
    high: Option<f64>,
    best_rank: Option<usize>,
    worst_rank: Option<usize>,
}

#[derive(Serialize)]
struct Details<'a> {
    yardstick: bool,
    identity: Option<&'a str>,
    version: &'a str,
    reason: Option<String>,
}

#[derive(Serialize)]
struct BoardObject {
    #[serde(flatten)]
    figures: Figures,
    games: u64,
    wins: u64,
    faults: u64,
    seconds_per_game: Option<f64>,
    refused: bool,
    withdrawn: bool,
}

impl Figures {
    fn new(place: Option<Place>) -> Self {
        let interval = place.and_then(|place| place.interval);
        Self {
            rank: place.map(|place| place.rank),
            merit: place.map(|place| place.merit),
            low: interval.map(|interval| interval.low),
            high: interval.map(|interval| interval.high),
            best_rank: place.map(|place| place.best_rank),
            worst_rank: place.map(|place| place.worst_rank),
        }
    }
}

impl<'a> EntrantObject<'a> {
    pub fn new(row: &'a Standing, games: u64) -> Self {
        let by_board = row.scores.boards.iter().zip(&row.board_places).map(|(scores, &place)| {
            let totals = &scores.ranked.totals;
            let object = BoardObject {
                figures: Figures::new(Some(place)),
                games: totals.games,
                wins: totals.wins(),
                faults: totals.faults(),
                seconds_per_game: totals.seconds_per_game(),
                refused: scores.refusal.is_some(),
                withdrawn: totals.is_withdrawn(),
            };
            (scores.board.to_string(), object)
        });
        Self {
            who: Who { name: &row.entry.name, status: row.status() },
            figures: Figures::new(row.place),
            details: Details {
                yardstick: row.entry.is_yardstick(),
                identity: row.entry.identity.as_deref(),
                version: &row.scores.load.version,
                reason: text::reason(row, games),
            },
            other_files: row.entry.other_files(),
            by_board: by_board.collect(),
        }
    }
}

/// `played` is the number of games that this call played. The site's copy has none.
pub(super) fn json(standings: &Standings, played: Option<u64>) -> Result<String> {
    let settings = &standings.round.settings;
    let seed = standings.round.published_seed();
    Ok(printable_json(&Document {
        version: VERSION,
        is_final: seed.is_some(),
        seed,
        sealed: settings.limits.sealed,
        boards: settings.boards.iter().map(ToString::to_string).collect(),
        stall: settings.rules.stall,
        rules: settings.rules.variant.reported(),
        games: settings.games,
        played,
        entrants: standings.rows.iter().map(|row| EntrantObject::new(row, settings.games)).collect(),
        history: &standings.history,
    })?)
}

/// One row an entry, and last a column of merit for each board.
pub(super) fn csv(standings: &Standings) -> Result<String> {
    const COLUMNS: &str = "name,status,rank,merit,low,high,best_rank,worst_rank,yardstick,identity,version,reason";
    let boards = &standings.round.settings.boards;
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
    let merit_columns = boards.iter().map(|board| format!("merit_{board}"));
    writer.write_record(COLUMNS.split(',').map(String::from).chain(merit_columns))?;
    for row in &standings.rows {
        let EntrantObject { who, figures, details, .. } = EntrantObject::new(row, standings.round.settings.games);
        let [name, version, reason] =
            [who.name, details.version, details.reason.as_deref().unwrap_or_default()].map(spreadsheet_label);
        let merits: Vec<_> = (0..boards.len()).map(|board| Some(row.board_places.get(board)?.merit)).collect();
        let details = Details { version: &version, reason: Some(reason), ..details };
        writer.serialize((Who { name: &name, ..who }, figures, details, merits))?;
    }
    Ok(csv_text(writer)?)
}

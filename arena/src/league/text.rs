//! The standings for people, in the report's sections.

use arena_analysis::Place;
use arena_results::text::isolated;

use super::standings::{self, Standing, Standings};
use crate::report::{Column, Item, Row, Section, Table};

pub(super) fn sections(standings: &Standings) -> Vec<Section> {
    let (ranked, others): (Vec<_>, Vec<_>) = standings.rows.iter().partition(|row| row.place.is_some());
    let mut notes = standings.warnings();
    if standings.rows.is_empty() {
        notes.push("There are no entries yet.".into());
    }
    if ranked.iter().filter_map(|row| standings::level_ranks(row.place?)).next().is_some() {
        notes.push("An entry cannot be told apart from the ranks that it is level with.".into());
    }
    let leaderboard = Section {
        title: format!(
            "{}: {}",
            isolated(&standings.round.settings.title),
            standings.caption(|board| board.to_string())
        ),
        table: (!ranked.is_empty()).then(|| table(standings, &ranked)),
        items: notes.into_iter().map(Item::plain).collect(),
    };
    [leaderboard].into_iter().chain(reasons("Lost merit", &ranked)).chain(reasons("Not ranked", &others)).collect()
}

fn table(standings: &Standings, ranked: &[&Standing]) -> Table {
    let label = |row: &Standing| {
        format!("{}{}", isolated(&row.entry.name), if row.entry.is_yardstick() { " (yardstick)" } else { "" })
    };
    let merit = |place: Place| Some(format!("{:.1}", place.merit));
    let mut columns = standings::columns(&ranked.iter().filter_map(|row| row.place).collect::<Vec<_>>());
    if let boards @ [_, _, ..] = &standings.round.settings.boards[..] {
        columns.extend(boards.iter().enumerate().map(|(number, board)| {
            Column::new(&board.to_string(), ranked.iter().map(|row| merit(row.board_places[number])))
        }));
    }
    Table { corner: "entry", rows: ranked.iter().map(|row| Row { label: label(row), solver: None }).collect(), columns }
}

fn reasons(title: &str, rows: &[&Standing]) -> Option<Section> {
    let item = |row: &&Standing| Some(Item::plain(format!("{}: {}", isolated(&row.entry.name), row.reason.as_ref()?)));
    let items: Vec<_> = rows.iter().filter_map(item).collect();
    (!items.is_empty()).then(|| Section { title: title.into(), table: None, items })
}

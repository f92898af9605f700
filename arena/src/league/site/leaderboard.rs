//! The leaderboard over all boards, and that of each.

use anyhow::Result;
use arena_analysis::Place;
use arena_league::{Standing, Standings};
use arena_results::text::printable;
use minijinja::{Value, context};

use super::folder::SiteFile;
use super::frame::{self, Frame, board_name};
use crate::html::LeaguePage;
use crate::league::text;
use crate::report::numbers;

pub(super) fn pages(frame: &Frame, standings: &Standings) -> Result<Vec<SiteFile<'static>>> {
    let boards = &standings.round.settings.boards;
    let page = |path, board| frame.file(LeaguePage::Leaderboard, path, words(standings, board));
    let by_board = boards.iter().enumerate().filter(|_| boards.len() > 1);
    let by_board = by_board.map(|(number, &board)| page(frame::board_path(board), Some(number)));
    by_board.chain([page(frame::INDEX.into(), None)]).collect()
}

/// `board` is a place among the league's boards, or `None` for all of them.
fn words(standings: &Standings, board: Option<usize>) -> Value {
    let boards = &standings.round.settings.boards;
    let place_of = |row: &Standing| board.map_or(row.place, |board| row.board_places.get(board).copied());
    let mut ranked: Vec<_> = standings.rows.iter().filter_map(|row| Some((row, place_of(row)?))).collect();
    ranked.sort_by_key(|(_, place)| place.rank);
    let top = ranked.iter().map(|(_, place)| place.interval.map_or(place.merit, |it| it.high)).fold(1.0, f64::max);

    // With several boards, the overall page has a column for each. Any other has figures of its one board.
    let only_board = board.or((boards.len() == 1).then_some(0));
    let headings = match only_board {
        Some(_) => vec!["wins".into(), "per game".into()],
        None => boards.iter().copied().map(board_name).collect(),
    };
    let rows = ranked.iter().map(|&(row, place)| {
        let cells = match only_board.map(|board| &row.scores.boards[board].ranked.totals) {
            Some(totals) => {
                vec![totals.wins().to_string(), totals.seconds_per_game().map_or("-".into(), numbers::duration)]
            }
            None => row.board_places.iter().map(|place| format!("{:.1}", place.merit)).collect(),
        };
        let records = board.map_or(&row.scores.boards[..], |board| &row.scores.boards[board..=board]);
        let flags = [
            ("yardstick", row.entry.is_yardstick()),
            ("refused a board", records.iter().any(|it| it.refusal.is_some())),
            ("withdrawn", records.iter().any(|it| it.ranked.totals.is_withdrawn())),
            ("faults", records.iter().any(|it| it.ranked.totals.faults() > 0 && !it.ranked.totals.is_withdrawn())),
        ];
        let badges = Value::from_iter(flags.into_iter().filter_map(|(badge, is_set)| is_set.then_some(badge)));
        context! { ..context! { cells, badges }, ..who(row), ..figures(place, top) }
    });
    let others = standings.rows.iter().filter(|row| row.place.is_none());
    context! {
        heading => board.map_or("Leaderboard".into(), |board| format!("Leaderboard on {}", board_name(boards[board]))),
        headings,
        rows => Value::from_iter(rows),
        others => Value::from_iter(others.map(|row| context! { reason => text::reason(row, standings.round.settings.games), ..who(row) })),
    }
}

fn who(row: &Standing) -> Value {
    let name = &row.entry.name;
    context! { name => printable(name), path => frame::entry_path(name), yardstick => row.entry.is_yardstick() }
}

/// The bar's measures are percentages of `top`.
fn figures(place: Place, top: f64) -> Value {
    let share = |merit: f64| format!("{:.2}", 100.0 * merit / top);
    let (low, high) = place.interval.map_or((place.merit, place.merit), |interval| (interval.low, interval.high));
    context! {
        rank => place.rank,
        level => text::possible_ranks(place),
        merit => format!("{:.1}", place.merit),
        interval => text::interval(place),
        bar => context! { merit => share(place.merit), low => share(low), high => share(high) },
    }
}

//! The leaderboard over all boards, and that of each.

use anyhow::Result;
use arena_analysis::Place;
use arena_league::{EntryStatus, Standing, Standings};
use arena_results::text::printable;
use minijinja::{Value, context};

use super::entry_page;
use super::folder::SiteFile;
use super::frame::{self, Frame};
use crate::html::LeaguePage;
use crate::league::text;
use crate::report::numbers::{self, board_name, tenths};

pub(super) fn pages<'a>(frame: &'a Frame, standings: &'a Standings) -> Result<Vec<SiteFile<'a>>> {
    let boards = &standings.round.settings.boards;
    let by_board = (0..boards.len()).filter(|_| boards.len() > 1).map(Some);
    by_board.chain([None]).map(|board| page(frame, standings, board)).collect()
}

/// The ranked entries in order. `board` is a place among the league's boards, or `None` for all of them.
pub(super) fn ranked<'a>(rows: &'a [Standing<'a>], board: Option<usize>) -> Vec<(&'a Standing<'a>, Place)> {
    let place_of = |row: &Standing| board.map_or(row.place, |board| row.board_places.get(board).copied());
    let mut ranked: Vec<_> = rows.iter().filter_map(|row| Some((row, place_of(row)?))).collect();
    ranked.sort_by_key(|(_, place)| place.rank);
    ranked
}

/// The best of the `ranked` entries, and any that tie with it. A yardstick wins nothing.
pub(super) fn leaders<'a>(ranked: &[(&'a Standing<'a>, Place)]) -> Vec<(&'a Standing<'a>, Place)> {
    let entries = ranked.iter().filter(|(row, _)| !row.entry.is_yardstick());
    let best = entries.clone().next().map(|(_, place)| place.rank);
    entries.filter(|(_, place)| Some(place.rank) == best).copied().collect()
}

fn page<'a>(frame: &'a Frame, standings: &'a Standings, board: Option<usize>) -> Result<SiteFile<'a>> {
    let round = standings.round;
    let ranked = ranked(&standings.rows, board);
    let leaders = leaders(&ranked);
    let featured = leaders.first().or(ranked.first()).map(|&(row, _)| row);
    let others = standings.rows.iter().filter(|row| row.place.is_none()).map(|row| {
        // A failure's own words are for the entry's author, on its page.
        let has_failed = row.status() == EntryStatus::Failed;
        let progress = text::reason(row, round.settings.games).filter(|_| !has_failed);
        context! { progress, ..who(row) }
    });
    let is_over = round.published_seed().is_some();
    let words = context! {
        featured => featured.map(who),
        winners => Value::from_iter(leaders.iter().filter(|_| is_over && board.is_none()).map(|(row, _)| who(row))),
        best_merit => leaders.first().map(|(_, place)| tenths(place.merit)),
        games_needed => board.is_none().then(|| text::games_needed(standings)).flatten(),
        others => Value::from_iter(others),
        ..table(standings, &ranked, board)
    };

    let (path, heading) = match board.map(|board| round.settings.boards[board]) {
        Some(board) => (frame::board_path(board), format!("Leaderboard on {}", board_name(board))),
        None => (frame::INDEX.into(), "Leaderboard".into()),
    };
    let shown = featured.map(|row| (row.entry, board.map_or(&row.scores.boards[..], |it| &row.scores.boards[it..=it])));
    let games = shown.map(|(entry, boards)| (&entry.identity, Vec::from_iter(boards.iter().map(|it| &it.shows))));
    let inputs = format!("{} {games:?}", serde_json::to_string(&words)?);
    Ok(frame.page(LeaguePage::Leaderboard, &path, &heading, &inputs, move || {
        let mut games = Vec::new();
        if let Some((entry, boards)) = shown {
            for scores in boards {
                games.extend(entry_page::public_games(round, entry, scores)?.map(|(games, _)| games));
            }
        }
        Ok((words.clone(), games))
    }))
}

fn table(standings: &Standings, ranked: &[(&Standing, Place)], board: Option<usize>) -> Value {
    let boards = &standings.round.settings.boards;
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
            None => row.board_places.iter().map(|place| tenths(place.merit)).collect(),
        };
        let scores = board.map_or(&row.scores.boards[..], |board| &row.scores.boards[board..=board]);
        let totals = || scores.iter().map(|it| &it.ranked.totals);
        let flags = [
            ("yardstick", row.entry.is_yardstick()),
            ("refused a board", scores.iter().any(|it| it.refusal.is_some())),
            ("withdrawn", totals().any(|it| it.is_withdrawn())),
            ("faults", totals().any(|it| it.faults() > 0 && !it.is_withdrawn())),
        ];
        let badges = Value::from_iter(flags.into_iter().filter_map(|(badge, is_set)| is_set.then_some(badge)));
        context! { ..context! { cells, badges }, ..who(row), ..figures(place, top) }
    });
    context! { headings, rows => Value::from_iter(rows) }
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
        range => text::possible_ranks(place),
        merit => tenths(place.merit),
        interval => text::interval(place),
        bar => context! { merit => share(place.merit), low => share(low), high => share(high) },
    }
}

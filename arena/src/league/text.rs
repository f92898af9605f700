//! The standings for people: the words that the terminal and the site share, and the terminal's sections.

use arena_analysis::Place;
use arena_game::FaultStreak;
use arena_league::{BoardScores, Stage, Standing, Standings};
use arena_results::text::isolated;
use solver_api::Board;

use crate::report::numbers::{self, tenths};
use crate::report::{Column, Item, Section, Table, unplayed_positions_note};

/// A message names no more entries than this.
const MOST_NAMED: usize = 10;

pub(super) fn sections(standings: &Standings) -> Vec<Section> {
    let (ranked, others): (Vec<_>, Vec<_>) = standings.rows.iter().partition(|row| row.place.is_some());
    let mut notes = warnings(standings);
    if standings.rows.is_empty() {
        notes.push("There are no entries yet.".into());
    }
    if ranked.iter().any(|row| row.place.and_then(possible_ranks).is_some()) {
        notes.push("These games leave some ranks open: with more, an entry could end anywhere in its range.".into());
    }
    notes.extend(games_needed(standings));
    let leaderboard = Section {
        title: format!(
            "{}: {}",
            isolated(&standings.round.settings.title),
            caption(standings, |board| board.to_string())
        ),
        table: (!ranked.is_empty()).then(|| table(standings, &ranked)),
        items: notes.into_iter().map(Item::plain).collect(),
    };
    let games = standings.round.settings.games;
    let reasons = [reasons("Lost merit", &ranked, games), reasons("Not ranked", &others, games)];
    [leaderboard].into_iter().chain(reasons.into_iter().flatten()).collect()
}

fn table(standings: &Standings, ranked: &[&Standing]) -> Table {
    let label = |row: &Standing| {
        format!("{}{}", isolated(&row.entry.name), if row.entry.is_yardstick() { " (yardstick)" } else { "" })
    };
    let mut columns = columns(&ranked.iter().filter_map(|row| row.place).collect::<Vec<_>>());
    if let boards @ [_, _, ..] = &standings.round.settings.boards[..] {
        columns.extend(boards.iter().enumerate().map(|(number, board)| {
            Column::new(&board.to_string(), ranked.iter().map(|row| Some(tenths(row.board_places[number].merit))))
        }));
    }
    Table::new("entry", ranked.iter().copied().map(label), columns)
}

fn reasons(title: &str, rows: &[&Standing], games: u64) -> Option<Section> {
    let item = |row: &&Standing| Some(Item::plain(format!("{}: {}", isolated(&row.entry.name), reason(row, games)?)));
    let items: Vec<_> = rows.iter().filter_map(item).collect();
    (!items.is_empty()).then(|| Section { title: title.into(), table: None, items })
}

/// What the standings are worth: provisional or final, and on which games.
pub(super) fn caption(standings: &Standings, board_name: fn(Board) -> String) -> String {
    let round = standings.round;
    let boards: Vec<_> = round.settings.boards.iter().copied().map(board_name).collect();
    let each = if boards.len() > 1 { "each of " } else { "" };
    let rules = round.settings.rules.unusual().listed(" · ");
    let games = format!("{} on {each}{}{rules}", numbers::games(round.settings.games), boards.join(", "));
    match (round.published_seed(), round.stage) {
        (Some(seed), _) => format!("Final standings · {games} · seed {seed}"),
        (None, Stage::Provisional) => format!("Provisional standings · {games}"),
        (None, _) => format!("The final is under way · {games}"),
    }
}

/// What a reader must know before trusting the standings.
pub(super) fn warnings(standings: &Standings) -> Vec<String> {
    let round = standings.round;
    let mut warnings = Vec::new();
    if !round.settings.limits.sealed {
        warnings.push(
            "These games were not sealed: the league runs with --no-sandbox, so an entry could have seen the fruit to \
             come."
                .into(),
        );
    }
    if round.stage != Stage::Provisional && round.finals > 1 {
        warnings.push(format!("This is final number {}: the organiser set aside the one before.", round.finals));
    }
    warnings.extend(unplayed_positions_note(round.settings.games, round.settings.rules.variant.games_per_pass()));
    warnings
}

pub(super) fn games_needed(standings: &Standings) -> Option<String> {
    let (pair, games) = standings.games_needed()?;
    let [ahead, behind] = pair.map(|row| isolated(&row.entry.name));
    let games = numbers::games(games);
    Some(format!("More games are needed to tell {ahead} from {behind}: about {games} a board, if their gap is real."))
}

/// The columns of a table that has a row for each of `places`.
pub(super) fn columns(places: &[Place]) -> Vec<Column> {
    let column = |heading, cell: fn(Place) -> Option<String>| Column::new(heading, places.iter().copied().map(cell));
    vec![
        column("rank", |place| Some(place.rank.to_string())),
        column("could be", possible_ranks),
        column("merit", |place| Some(tenths(place.merit))),
        column("95% interval", interval),
    ]
}

/// The ranks that it could have if there were endless games, like `2–5`, unless its own is certain.
pub(super) fn possible_ranks(place: Place) -> Option<String> {
    (place.best_rank < place.worst_rank).then(|| format!("{}–{}", place.best_rank, place.worst_rank))
}

/// The interval for its merit, like `170.4 to 172.0`.
pub(super) fn interval(place: Place) -> Option<String> {
    place.interval.map(|interval| format!("{:.1} to {:.1}", interval.low, interval.high))
}

/// Why it is not ranked, or lacks merit for some of the `games` on a board. It is printable.
pub(super) fn reason(row: &Standing, games: u64) -> Option<String> {
    let boards = &row.scores.boards;
    if let Some(failure) = row.failure() {
        return Some(failure.into());
    }
    if row.place.is_none() {
        let done = boards.iter().map(|board| if board.merits.is_some() { games } else { board.ranked.stored }).sum();
        let all = numbers::games(games * boards.len() as u64);
        return Some(format!("it has played {} of {all}", numbers::grouped(done)));
    }
    let losses: Vec<_> = boards.iter().filter_map(lost_merit).collect();
    (!losses.is_empty()).then(|| losses.join("; "))
}

/// A fault's message is the solver's own, so only its cause is given.
fn lost_merit(BoardScores { board, refusal, ranked, .. }: &BoardScores) -> Option<String> {
    if let Some(why) = refusal {
        return Some(format!("it refuses {board}: {why}"));
    }
    let causes: Vec<_> = ranked.totals.fault_groups().iter().map(|group| group.cause).collect();
    let causes = Some(causes.join(", ")).filter(|causes| !causes.is_empty())?;
    Some(if ranked.totals.is_withdrawn() {
        format!("it was withdrawn from {board} for {} faults in a row ({causes})", FaultStreak::LIMIT)
    } else {
        format!("it faulted in {} on {board} ({causes})", numbers::games(ranked.totals.faults()))
    })
}

/// The first few of `names`, unless there are none.
pub(crate) fn some_names<'a>(names: impl Iterator<Item = &'a String>) -> Option<String> {
    numbers::first_few(MOST_NAMED, names.map(|name| isolated(name).into()))
}

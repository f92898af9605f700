//! One entry's page.

use anyhow::Result;
use arena_analysis::Losses;
use arena_league::{BoardScores, Entry, Round, Standing};
use arena_results::Results;
use arena_results::text::printable;
use minijinja::{Value, context};

use super::folder::SiteFile;
use super::frame::{self, Contents, Frame};
use super::{commands, reference, results_files};
use crate::command_line::CommandLine;
use crate::html::{self, BoardGames, LeaguePage};
use crate::league::text;
use crate::report::numbers::{self, board_name, tenths};
use crate::report::{Report, Table, loss_sections};

/// A command that is to show a fault plays enough games to expect it this many times.
const FAULTS_TO_EXPECT: u64 = 5;

/// `ranked` is the number of entries that have a rank.
pub(super) fn file<'a>(frame: &'a Frame, round: &'a Round, row: &'a Standing, ranked: usize) -> SiteFile<'a> {
    let Entry { name, file, identity, .. } = row.entry;
    let ranks: Vec<_> =
        row.place.iter().chain(&row.board_places).map(|&it| (it.rank, text::possible_ranks(it))).collect();
    let games: Vec<_> = row.scores.boards.iter().map(|board| (&board.ranked, &board.shows)).collect();
    let inputs = (&round.settings, file, identity, &row.scores.load, row.failure(), &row.history, ranks, ranked, games);
    let contents = move || contents(round, row, ranked);
    frame.page(LeaguePage::Entry, &frame::entry_path(name), name, &format!("{inputs:?}"), contents)
}

/// The entry's games on a board that anyone may see: those of a final that is over, or else its show games.
pub(super) fn public_games(
    round: &Round,
    entry: &Entry,
    scores: &BoardScores,
) -> Result<Option<(BoardGames, Results)>> {
    let board = scores.board;
    let (results, command) = if round.published_seed().is_some() {
        let replay = CommandLine::new("replay").argument(&results_files::path(&entry.name, board));
        (round.ranked_games(entry, board).results_below(scores.ranked.totals.games)?, replay)
    } else {
        let shows = round.show_games(entry, board).map(|shows| shows.results_below(shows.games)).transpose()?;
        (shows.flatten(), commands::on_board("watch", &entry.argument(), board, &round.settings))
    };
    let Some(results) = results else { return Ok(None) };
    Ok(Some((BoardGames::featured(&board_name(board), &results, |game| command.clone().flag("game", game))?, results)))
}

/// What the page says of one board on which the entry has played.
struct BoardPart {
    name: String,
    /// On the ranked games. Its messages and commands must not be shown while the seed is secret.
    ranked: Report,
    /// The games that anyone may see, with their report.
    public: Option<(BoardGames, Report)>,
}

fn contents(round: &Round, row: &Standing, ranked: usize) -> Result<Contents> {
    let Standing { entry, scores, place, .. } = *row;
    let boards = scores.boards.iter().filter(|_| place.is_some());
    let parts = boards.filter_map(|scores| BoardPart::read(round, entry, scores).transpose());
    let parts = parts.collect::<Result<Vec<_>>>()?;
    let checks = results_files::boards(round, row).map(|&BoardScores { board, .. }| {
        let commands = commands::play_again(round, entry, board);
        context! { board => board_name(board), path => results_files::path(&entry.name, board), commands }
    });
    let needs_mending = row.failure().is_some() || scores.boards.iter().any(|board| board.refusal.is_some());
    let words = context! {
        rank => place.map(|place| place.rank),
        ranked,
        range => place.and_then(text::possible_ranks),
        merit => place.map(|place| tenths(place.merit)),
        interval => place.and_then(text::interval),
        reason => text::reason(row, round.settings.games),
        to_mend => (needs_mending && !entry.is_yardstick()).then(|| commands::check(&entry.argument(), &round.settings)),
        sealed => round.settings.limits.sealed,
        yardstick => entry.is_yardstick(),
        file => entry.file.as_deref().map(printable),
        identity => entry.identity,
        version => scores.load.version,
        description => scores.load.description,
        debug_build => scores.load.debug_build,
        built => entry.built.is_some(),
        times => Value::from_iter(parts.iter().filter_map(BoardPart::time)),
        places => place.map(|_| html::table("Places", &places(row))).transpose()?,
        scores => score_table(&parts).map(|table| html::table("Games", &table)).transpose()?,
        losses => parts.iter().map(BoardPart::losses).collect::<Result<Vec<_>>>()?,
        faults => Value::from_iter(parts.iter().filter_map(|part| part.faults(round, entry))),
        checks => Value::from_iter(checks),
        hash_command => CommandLine::new("list").argument(&entry.argument()).to_string(),
        history => Value::from_iter(row.history.iter().rev().map(reference::version)),
    };
    Ok((words, parts.into_iter().filter_map(|part| Some(part.public?.0)).collect()))
}

impl BoardPart {
    fn read(round: &Round, entry: &Entry, scores: &BoardScores) -> Result<Option<Self>> {
        let counted = round.ranked_games(entry, scores.board).results_below(scores.ranked.totals.games)?;
        let Some(results) = counted else { return Ok(None) };
        let mut ranked = Report::of(&results)?;
        let mut losses = Losses::default();
        results.for_each_record(|_, game| {
            losses.add(results.rules(), game);
            anyhow::Ok(())
        })?;
        ranked.solvers[0].losses = Some(losses);

        let with_report = |(games, results)| {
            let mut report = Report::of(&results)?;
            report.solvers[0].limits = commands::limits(&round.settings);
            anyhow::Ok((games, report))
        };
        let public = public_games(round, entry, scores)?.map(with_report).transpose()?;
        Ok(Some(Self { name: board_name(scores.board), ranked, public }))
    }

    fn time(&self) -> Option<String> {
        let seconds = self.ranked.solvers[0].totals.seconds_per_game()?;
        Some(format!("{} on {}", numbers::duration(seconds), self.name))
    }

    /// The report's table of losses, without the games that it names.
    fn losses(&self) -> Result<Value> {
        let table = loss_sections(&self.ranked).find_map(|section| section.table);
        let table = table.map(|table| html::table(&format!("Losses on {}", self.name), &table)).transpose()?;
        Ok(context! { board => self.name, table })
    }

    fn faults(&self, round: &Round, entry: &Entry) -> Option<Value> {
        let totals = &self.ranked.solvers[0].totals;
        let counts: Vec<_> = totals.fault_groups().iter().map(|it| (it.cause, numbers::games(it.games))).collect();
        let (causes, command) = match self.public.as_ref().and_then(|(_, report)| report.fault_summaries().pop()) {
            Some(summary) => (summary.causes, summary.command),
            None if counts.is_empty() => return None,
            None => {
                let games = (FAULTS_TO_EXPECT * totals.games).div_ceil(totals.faults());
                (Vec::new(), commands::run(&entry.argument(), self.ranked.rules.board, games, &round.settings))
            }
        };
        Some(context! { board => self.name, counts, causes, command })
    }
}

fn places(row: &Standing) -> Table {
    Table::new(
        "board",
        row.scores.boards.iter().map(|scores| board_name(scores.board)),
        text::columns(&row.board_places),
    )
}

/// The report's main table, with a row for each board.
fn score_table(parts: &[BoardPart]) -> Option<Table> {
    let columns = parts.iter().map(|part| part.ranked.score_columns()).reduce(|mut all, more| {
        all.retain(|column| more.iter().any(|other| other.heading == column.heading));
        for column in &mut all {
            column.cells.extend(more.iter().filter(|it| it.heading == column.heading).flat_map(|it| it.cells.clone()));
        }
        all
    })?;
    Some(Table::new("board", parts.iter().map(|part| part.name.clone()), columns))
}

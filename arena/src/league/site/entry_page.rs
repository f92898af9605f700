//! One entry's page.

use std::fs;

use anyhow::{Context, Result};
use arena_analysis::Losses;
use arena_league::{BoardScores, Entry, Round, Standing};
use arena_results::Results;
use arena_results::text::printable;
use minijinja::{Value, context};

use super::folder::SiteFile;
use super::frame::{self, Frame, board_name};
use super::{reference, results_files};
use crate::command_line::CommandLine;
use crate::html::{self, BoardGames};
use crate::league::text;
use crate::report::{Column, Report, Row, Table, numbers};

pub(super) fn file<'a>(frame: &'a Frame, round: &'a Round, row: &'a Standing) -> SiteFile<'a> {
    let Entry { name, file, identity, .. } = row.entry;
    let ranks: Vec<_> =
        row.place.iter().chain(&row.board_places).map(|&it| (it.rank, text::possible_ranks(it))).collect();
    let games: Vec<_> = row.scores.boards.iter().map(|board| (&board.ranked.totals, board.shows.stored)).collect();
    let inputs = (frame, &round.settings, file, identity, &row.scores.load, row.failure(), &row.history, ranks, games);
    SiteFile::new(frame::entry_path(name), &format!("{inputs:?}"), move |path| {
        let page = page(frame, round, row).with_context(|| format!("cannot make the page of {}", printable(name)))?;
        Ok(fs::write(path, page)?)
    })
}

/// What the page says of one board on which the entry has played.
struct BoardPart {
    name: String,
    /// On the ranked games. Its messages and commands must not be shown while the seed is secret.
    ranked: Report,
    /// The games that anyone may see, with their report.
    public: Option<(BoardGames, Report)>,
}

fn page(frame: &Frame, round: &Round, row: &Standing) -> Result<String> {
    let boards = row.scores.boards.iter().filter(|_| row.place.is_some());
    let parts = boards.filter_map(|record| BoardPart::read(round, row.entry, record).transpose());
    let parts = parts.collect::<Result<Vec<_>>>()?;
    let notes = &row.scores.load;
    let checks = results_files::boards(round, row).map(|&BoardScores { board, .. }| {
        let commands = results_files::commands_to_play_again(round, row, board);
        context! { board => board_name(board), path => results_files::path(&row.entry.name, board), commands }
    });
    let words = context! {
        rank => row.place.map(|place| place.rank),
        level => row.place.and_then(text::possible_ranks),
        merit => row.place.map(|place| format!("{:.1}", place.merit)),
        interval => row.place.and_then(text::interval),
        reason => text::reason(row, round.settings.games),
        yardstick => row.entry.is_yardstick(),
        file => row.entry.file.as_deref().map(printable),
        identity => row.entry.identity,
        version => notes.version,
        description => notes.description,
        debug_build => notes.debug_build,
        built => row.entry.built.is_some(),
        times => Value::from_iter(parts.iter().filter_map(BoardPart::time)),
        places => row.place.map(|_| html::table("Places", &places(row))).transpose()?,
        scores => scores(&parts).map(|table| html::table("Games", &table)).transpose()?,
        losses => parts.iter().map(BoardPart::losses).collect::<Result<Vec<_>>>()?,
        faults => Value::from_iter(parts.iter().filter_map(BoardPart::faults)),
        checks => Value::from_iter(checks),
        hash_command => CommandLine::new("list").argument(&row.entry.argument()).to_string(),
        history => Value::from_iter(row.history.iter().rev().map(reference::version)),
    };
    let games: Vec<_> = parts.into_iter().filter_map(|part| Some(part.public?.0)).collect();
    frame.entry_page(&row.entry.name, words, &games)
}

impl BoardPart {
    fn read(round: &Round, entry: &Entry, record: &BoardScores) -> Result<Option<Self>> {
        let board = record.board;
        let Some(results) = round.ranked_games(entry, board).results_below(record.ranked.totals.games)? else {
            return Ok(None);
        };
        let mut ranked = Report::of(&results)?;
        let mut losses = Losses::default();
        results.for_each_record(|_, game| {
            losses.add(results.rules(), game);
            anyhow::Ok(())
        })?;
        ranked.solvers[0].losses = Some(losses);

        let name = board_name(board);
        let public = |results: Results, command: CommandLine| {
            let games = BoardGames::featured(&name, &results, |game| command.clone().flag("game", game))?;
            anyhow::Ok((games, Report::of(&results)?))
        };
        let public = if round.published_seed().is_some() {
            Some(public(results, CommandLine::new("replay").argument(&results_files::path(&entry.name, board)))?)
        } else {
            let shows = round.show_games(entry, board).map(|shows| shows.results()).transpose()?.flatten();
            let command = CommandLine::new("watch").argument(&entry.argument()).flag("size", board);
            let command = command.rule_flags(round.settings.rules.unusual());
            shows.filter(|shows| shows.game_count() > 0).map(|shows| public(shows, command)).transpose()?
        };
        Ok(Some(Self { name, ranked, public }))
    }

    fn time(&self) -> Option<String> {
        let seconds = self.ranked.solvers[0].totals.seconds_per_game()?;
        Some(format!("{} on {}", numbers::duration(seconds), self.name))
    }

    /// The report's table of losses, without the games that it names.
    fn losses(&self) -> Result<Value> {
        let table = self.ranked.loss_sections().find_map(|section| section.table);
        let table = table.map(|table| html::table(&format!("Losses on {}", self.name), &table)).transpose()?;
        Ok(context! { board => self.name, table })
    }

    fn faults(&self) -> Option<Value> {
        let groups = self.ranked.solvers[0].totals.fault_groups();
        let counts: Vec<_> = groups.iter().map(|group| (group.cause, numbers::games(group.games))).collect();
        let public = self.public.as_ref().and_then(|(_, report)| report.fault_summaries().pop());
        let (causes, command) = public.map(|summary| (summary.causes, summary.command)).unzip();
        (!counts.is_empty() || causes.is_some()).then(|| context! { board => self.name, counts, causes, command })
    }
}

fn by_board(names: impl Iterator<Item = String>, columns: Vec<Column>) -> Table {
    Table { corner: "board", rows: names.map(|label| Row { label, solver: None }).collect(), columns }
}

fn places(row: &Standing) -> Table {
    let columns = text::columns(&row.board_places);
    by_board(row.scores.boards.iter().map(|record| board_name(record.board)), columns)
}

/// The report's main table, with a row for each board.
fn scores(parts: &[BoardPart]) -> Option<Table> {
    let columns = parts.iter().map(|part| part.ranked.score_columns()).reduce(|mut all, more| {
        all.retain(|column| more.iter().any(|other| other.heading == column.heading));
        for column in &mut all {
            column.cells.extend(more.iter().filter(|it| it.heading == column.heading).flat_map(|it| it.cells.clone()));
        }
        all
    })?;
    Some(by_board(parts.iter().map(|part| part.name.clone()), columns))
}

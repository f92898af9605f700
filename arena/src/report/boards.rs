//! Reports on several boards at once. `report --by-board` puts them into one table, and `report --per-game` lists their
//! games.

use std::collections::BTreeMap;
use std::io::{self, Write};

use arena_analysis::Totals;
use arena_game::Rules;
use arena_results::{Results, SolverEntry, text};
use serde::Serialize;

use super::data::{RulesObject, SolverObject, csv_text, printable_json, printable_json_line, spreadsheet_label};
use super::format::{TextFormat, sections_as_markdown, sections_as_text};
use super::numbers::{self, board_name, tenths};
use super::parts::{Column, Item, Section, Table};
use super::summary::{Report, Solver};
use crate::stderr;

type Figure = fn(&Totals, &Rules) -> Option<f64>;

/// The columns that CSV has for each board. Each is named as in the report on one board.
const CSV_FIGURES: [(&str, Figure); 12] = [
    ("games", |totals, _| Some(totals.games as f64)),
    ("wins", |totals, _| Some(totals.wins() as f64)),
    ("faults", |totals, _| Some(totals.faults() as f64)),
    ("win_rate", |totals, _| totals.win_rate()),
    ("avg_merit", Totals::avg_merit),
    ("avg_score", |totals, _| totals.avg_score()),
    ("median_score", |totals, _| totals.scores.median()),
    ("sd_score", |totals, _| totals.scores.deviation()),
    ("avg_moves", |totals, _| totals.avg_moves()),
    ("moves_per_win", |totals, _| totals.moves_per_win()),
    ("median_moves_per_win", |totals, _| totals.winning_moves.median()),
    ("sd_moves_per_win", |totals, _| totals.winning_moves.deviation()),
];

/// Reports in which one label stands for one solver throughout.
pub(crate) struct Boards {
    reports: Vec<Report>,
    labels: Vec<String>,
}

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    boards: Vec<RulesObject>,
    solvers: Vec<RowObject<'a>>,
}

#[derive(Serialize)]
struct RowObject<'a> {
    name: &'a str,
    boards: BTreeMap<String, SolverObject<'a>>,
}

impl Boards {
    /// Different solvers that share a label are numbered, as they are on one board.
    pub fn new(mut reports: Vec<Report>) -> Self {
        let mut entries: Vec<SolverEntry> = Vec::new();
        let mut places = Vec::new();
        for Solver { entry, .. } in reports.iter().flat_map(|report| &report.solvers) {
            let known = entries.iter().position(|other| other.label == entry.label && other.plays_like(entry));
            places.push(known.unwrap_or(entries.len()));
            entries.extend(known.is_none().then(|| entry.clone()));
        }
        SolverEntry::distinguish(&mut entries);
        for (solver, place) in reports.iter_mut().flat_map(|report| &mut report.solvers).zip(places) {
            solver.entry.label.clone_from(&entries[place].label);
        }
        Self { reports, labels: entries.into_iter().map(|entry| entry.label).collect() }
    }

    /// Writes a row for each solver. With CSV and JSON, the remarks go to stderr.
    pub fn write_table(&self, format: TextFormat, out: &mut dyn Write) -> io::Result<()> {
        let document = match format {
            TextFormat::Table => sections_as_text(&[self.section()]),
            TextFormat::Markdown => sections_as_markdown(&[self.section()]),
            TextFormat::Csv => self.csv()?,
            TextFormat::Json => self.json()?,
        };
        if matches!(format, TextFormat::Csv | TextFormat::Json) {
            self.remarks().for_each(stderr::tell);
        }
        out.write_all(document.as_bytes())
    }

    /// What qualifies the figures: missing or false games, and faults.
    fn remarks(&self) -> impl Iterator<Item = String> {
        self.reports.iter().flat_map(|report| {
            let faults = report.fault_summaries().into_iter().map(|faults| faults.headline);
            report
                .notes()
                .into_iter()
                .chain(faults)
                .map(|remark| format!("{}: {remark}", board_name(report.rules.board)))
        })
    }

    fn section(&self) -> Section {
        let columns = self.reports.iter().flat_map(|report| {
            let column = |heading: &str, figure: fn(&Totals) -> Option<String>| {
                let cells = self.labels.iter().map(|label| figure(&solver(report, label)?.totals));
                Column::new(&format!("{} {heading}", board_name(report.rules.board)), cells)
            };
            [
                column("score", |totals| totals.avg_score().map(tenths)),
                column("wins", |totals| totals.win_rate().map(|share| numbers::percent(share, 0))),
                column("moves", |totals| totals.avg_moves().map(|moves| format!("{moves:.0}"))),
            ]
        });
        let rows = self.labels.iter().map(|label| text::isolated(label).into());
        let captions = self.reports.iter().map(caption).collect::<Vec<_>>().join(" ");
        Section {
            title: "Average score, games won and average moves".into(),
            table: Some(Table::new("solver", rows, columns.collect())),
            items: [captions].into_iter().chain(self.remarks()).map(Item::plain).collect(),
        }
    }

    fn csv(&self) -> io::Result<String> {
        let columns = || self.reports.iter().flat_map(|report| CSV_FIGURES.map(|figure| (report, figure)));
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_field("name")?;
        writer.write_record(columns().map(|(report, (name, _))| format!("{name}_{}", report.rules.board)))?;
        for label in &self.labels {
            let figures = columns().map(|(report, (_, figure))| figure(&solver(report, label)?.totals, &report.rules));
            writer.write_field(spreadsheet_label(label))?;
            writer.write_record(figures.map(|figure| figure.map(|figure| figure.to_string()).unwrap_or_default()))?;
        }
        csv_text(writer)
    }

    fn json(&self) -> io::Result<String> {
        let boards = self.reports.iter().map(|report| RulesObject::new(&report.rules));
        let solvers = self.labels.iter().map(|name| {
            let boards = self.reports.iter().filter_map(|report| {
                Some((report.rules.board.to_string(), SolverObject::new(report, solver(report, name)?)))
            });
            RowObject { name, boards: boards.collect() }
        });
        printable_json(&Document { version: 1, boards: boards.collect(), solvers: solvers.collect() })
    }
}

fn solver<'a>(report: &'a Report, label: &str) -> Option<&'a Solver> {
    report.solvers.iter().find(|solver| solver.entry.label == label)
}

/// Like "10×10: 1,000 games, seed 1."
fn caption(report: &Report) -> String {
    let games = || report.solvers.iter().map(|solver| solver.totals.games);
    let (fewest, most) = (games().min().unwrap_or(0), games().max().unwrap_or(0));
    let from = if fewest < most { format!("{} to ", numbers::grouped(fewest)) } else { String::new() };
    let others = report.rules.unusual().listed(", ");
    format!("{}: {from}{}, seed {}{others}.", board_name(report.rules.board), numbers::games(most), report.rules.seed)
}

const CSV_HEADER: &str = "solver,width,height,seed,game,outcome,cause,score,moves,merit,seconds";

#[derive(Serialize)]
struct GameRow<'a> {
    solver: &'a str,
    width: i32,
    height: i32,
    seed: u64,
    game: u64,
    outcome: &'static str,
    cause: Option<&'static str>,
    score: u32,
    moves: u64,
    merit: f64,
    seconds: f64,
}

impl Boards {
    /// `results` holds the games of each report.
    pub fn write_games_as_csv(&self, results: &[Results], out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{CSV_HEADER}")?;
        let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(out);
        self.for_each_game(results, spreadsheet_label, &mut |row| {
            // The conversion that `csv` offers would hide that the reader has left.
            writer.serialize(row).map_err(|error| match error.into_kind() {
                csv::ErrorKind::Io(error) => error,
                other => io::Error::other(format!("{other:?}")),
            })
        })?;
        writer.flush()
    }

    /// One object a line.
    pub fn write_games_as_json(&self, results: &[Results], out: &mut dyn Write) -> io::Result<()> {
        self.for_each_game(results, str::to_owned, &mut |row| out.write_all(printable_json_line(row)?.as_bytes()))
    }

    /// Visits the games that the reports count, so that the rows add up to their figures.
    fn for_each_game(
        &self,
        results: &[Results],
        spell: fn(&str) -> String,
        visit: &mut dyn FnMut(&GameRow) -> io::Result<()>,
    ) -> io::Result<()> {
        self.remarks().for_each(stderr::tell);
        for (report, results) in self.reports.iter().zip(results) {
            let rules = &report.rules;
            for (number, solver) in report.solvers.iter().enumerate() {
                let label = spell(&solver.entry.label);
                for (game, summary) in results.summaries(number).filter(|&(game, _)| solver.totals.includes(game)) {
                    visit(&GameRow {
                        solver: &label,
                        width: rules.board.width(),
                        height: rules.board.height(),
                        seed: rules.seed,
                        game,
                        outcome: summary.outcome.name(),
                        cause: summary.outcome.cause(),
                        score: summary.score,
                        moves: summary.moves,
                        merit: summary.merit(rules, game),
                        seconds: summary.nanos as f64 / 1e9,
                    })?;
                }
            }
        }
        Ok(())
    }
}

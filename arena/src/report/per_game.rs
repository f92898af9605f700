//! `report --per-game`: a row for each game, written as it is made.

use std::io::{self, Write};

use arena_results::Results;
use serde::Serialize;

use super::boards::Boards;
use super::escaping::{printable_json_line, spreadsheet_label};
use crate::stderr;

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

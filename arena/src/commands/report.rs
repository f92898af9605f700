use std::path::PathBuf;

use anyhow::Result;
use arena_results::{FalseGame, Results, text};

use super::output::{ReportFormat, print_report, print_report_page};
use crate::report::{Report, numbers};
use crate::status::Status;
use crate::stderr;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Results files from `run --out`, for one board and seed; `-` reads standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Replays every game through the rules, and names any whose record is false
    #[arg(long)]
    verify: bool,
    /// How to print the report
    #[arg(long, value_enum, default_value_t)]
    format: ReportFormat,
}

pub(super) fn execute(mut args: Args) -> Result<Status> {
    let mut false_games = 0;
    let results = match args.verify {
        false => Results::open(&args.files, stderr::warn)?,
        true => Results::open_verified(&args.files, stderr::warn, |FalseGame { label, game, reason }| {
            false_games += 1;
            stderr::tell(format_args!("game {game} of `{}` is false: {reason}", text::printable(label)));
        })?,
    };
    let mut report = Report::of(&results)?;
    report.false_games = false_games;
    if false_games > 0 {
        let games = numbers::games(false_games);
        report.notes.push(format!("{games} failed verification, so these figures cannot be trusted."));
        if args.format == ReportFormat::Html {
            stderr::warn("a page cannot show false games, so the report is a table");
            args.format = ReportFormat::Table;
        }
    } else if args.verify {
        stderr::tell(format_args!("verified {}", numbers::games(results.game_count())));
    }
    if report.solvers.iter().any(|solver| solver.first_fault().is_some_and(|game| game > 0)) {
        stderr::tell(
            "note: if `--game N` does not reproduce a fault, it depends on earlier games; \
             put `--jobs 1` and the run's `--games` in its place",
        );
    }
    let status = if false_games > 0 || report.has_faults() { Status::Failed } else { Status::Done };
    match args.format.as_text() {
        Some(format) => print_report(&report, format, status),
        None => print_report_page(&report, &results, status),
    }
}

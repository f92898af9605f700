use std::path::PathBuf;

use anyhow::Result;
use arena_analysis::Losses;
use arena_results::{FalseGame, Results, text};

use super::output::{ReportFormat, print_report, print_report_page};
use crate::report::{Report, numbers};
use crate::status::Status;
use crate::{replay, stderr};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Results files from `run --out`, for one board and seed; `-` reads standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Replays every game through the rules, and names any whose record is false
    #[arg(long)]
    verify: bool,
    /// Says how each solver loses, at what lengths, and which games to replay
    #[arg(long)]
    why: bool,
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
    if args.why && false_games > 0 {
        stderr::warn("--why has no effect, since false games cannot be explained");
    } else if args.why {
        add_losses(&mut report, &results)?;
    }
    report.files = args.files;
    if report.solvers.iter().any(|solver| solver.first_fault().is_some_and(|game| game > 0)) {
        stderr::tell(
            "note: if `--game N` does not reproduce a fault, it depends on earlier games; \
             put `--jobs 1` and the run's `--games` in its place",
        );
    }
    let status = if false_games > 0 || report.has_new_faults() { Status::Failed } else { Status::Done };
    match args.format.as_text() {
        Some(format) => print_report(&report, format, status),
        None => print_report_page(&report, &results, status),
    }
}

/// Fails if a game is false.
fn add_losses(report: &mut Report, results: &Results) -> Result<()> {
    report.solvers.iter_mut().for_each(|solver| solver.losses = Some(Losses::default()));
    results.for_each_record(|solver, record| {
        let solver = &mut report.solvers[solver];
        replay::ensure_true(&solver.entry.label, results.rules(), record)?;
        if solver.totals.withdrawn_after.is_none_or(|last| record.game <= last) {
            solver.losses.get_or_insert_default().add(results.rules(), record);
        }
        Ok(())
    })
}

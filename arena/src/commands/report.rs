use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::cli::{Status, is_closed_pipe};
use crate::record::Results;
use crate::report::{self, Format, Report, numbers};
use crate::{html, text};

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
    format: Format,
}

pub(super) fn execute(mut args: Args) -> Result<Status> {
    let mut false_games = 0;
    let results = match args.verify {
        false => Results::open(&args.files)?,
        true => Results::open_verified(&args.files, |label, game, flaw| {
            false_games += 1;
            text::tell(format_args!("game {game} of `{}` is false: {flaw}", text::printable(label)));
        })?,
    };
    let mut report = results.report()?;
    if false_games > 0 {
        let games = numbers::games(false_games);
        report.notes.push(format!("{games} failed verification, so these figures cannot be trusted."));
        if args.format == Format::Html {
            text::warn("a page cannot show false games, so the report is a table");
            args.format = Format::Table;
        }
    } else if args.verify {
        text::tell(format_args!("verified {}", numbers::games(results.game_count())));
    }
    let status = if false_games > 0 || report.has_faults() { Status::Failed } else { Status::Done };
    print(&report, args.format, Some(&results), status)
}

/// Prints the report, and gives `status` even if a reader such as `head` has left. HTML needs the `results`.
pub(super) fn print(report: &Report, format: Format, results: Option<&Results>, status: Status) -> Result<Status> {
    let mut out = BufWriter::new(io::stdout().lock());
    let written = match (format, results) {
        (Format::Html, Some(results)) => html::report(results, report, &mut out),
        _ => report::write(report, format, &mut out).map_err(anyhow::Error::from),
    };
    match written.and_then(|()| Ok(out.flush()?)) {
        Err(error) if is_closed_pipe(&error) => Ok(status),
        written => written.map(|()| status).context("cannot print the report"),
    }
}

use std::path::PathBuf;
use std::slice;

use anyhow::{Context, Result, bail};
use arena_analysis::Losses;
use arena_results::{FalseGame, FileGroup, Results, text};

use super::output::{ReportFormat, print, print_report, print_report_page};
use crate::report::{Boards, Report, numbers};
use crate::status::Status;
use crate::{postmortem, stderr};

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
    /// Prints a row for each game, as CSV or JSON; the files may have different boards and seeds
    #[arg(long, conflicts_with_all = ["why", "by_board"])]
    per_game: bool,
    /// Prints one table, with a row for each solver and columns for each board of the files
    #[arg(long, conflicts_with = "why")]
    by_board: bool,
    /// How to print the report
    #[arg(long, value_enum, default_value_t, default_value_if("per_game", "true", "csv"))]
    format: ReportFormat,
}

pub(super) fn execute(args: Args) -> Result<Status> {
    match (args.per_game, args.by_board) {
        (true, _) => print_per_game(&args),
        (_, true) => print_by_board(&args),
        _ => print_one_board(args),
    }
}

fn print_per_game(args: &Args) -> Result<Status> {
    let write = match args.format {
        ReportFormat::Csv => Boards::write_games_as_csv,
        ReportFormat::Json => Boards::write_games_as_json,
        _ => bail!("--per-game prints data, so its --format is csv or json"),
    };
    let (results, boards, status) = read_boards(args)?;
    print(|out| Ok(write(&boards, &results, out)?)).context("cannot print the games")?;
    Ok(status)
}

fn print_by_board(args: &Args) -> Result<Status> {
    let format = args.format.as_text().context("a page shows one board, so --by-board is table, md, csv or json")?;
    let (_, boards, status) = read_boards(args)?;
    print(|out| Ok(boards.write_table(format, out)?)).context("cannot print the report")?;
    Ok(status)
}

/// The smallest board comes first. Only `--per-game` can tell the seeds of one board apart.
fn read_boards(args: &Args) -> Result<(Vec<Results>, Boards, Status)> {
    let groups = FileGroup::sorted_by(&args.files, |rules| {
        (rules.board.area(), rules.board.width(), args.per_game.then_some(rules.seed))
    })?;
    let (results, reports) =
        groups.into_iter().map(|files| read(files, args.verify)).collect::<Result<(Vec<_>, Vec<_>)>>()?;
    let status = conclude(&reports, &results, args.verify);
    Ok((results, Boards::new(reports), status))
}

fn read(files: FileGroup, verify: bool) -> Result<(Results, Report)> {
    let mut false_games = 0;
    let results = match verify {
        false => files.open(stderr::warn)?,
        true => files.open_verified(stderr::warn, |FalseGame { label, game, reason }| {
            false_games += 1;
            stderr::tell(format_args!("game {game} of `{}` is false: {reason}", text::printable(label)));
        })?,
    };
    let report = Report { false_games, ..Report::of(&results)? };
    Ok((results, report))
}

/// Says so if every game was verified, and gives the exit status.
fn conclude(reports: &[Report], results: &[Results], verify: bool) -> Status {
    let are_true = reports.iter().all(|report| report.false_games == 0);
    if verify && are_true {
        stderr::tell(format_args!("verified {}", numbers::games(results.iter().map(Results::game_count).sum())));
    }
    if are_true && !reports.iter().any(Report::has_new_faults) { Status::Done } else { Status::Failed }
}

fn print_one_board(mut args: Args) -> Result<Status> {
    let (results, mut report) = read(FileGroup::of(&args.files), args.verify)?;
    let status = conclude(slice::from_ref(&report), slice::from_ref(&results), args.verify);
    let false_games = report.false_games;
    if false_games > 0 && args.format == ReportFormat::Html {
        stderr::warn("a page cannot show false games, so the report is a table");
        args.format = ReportFormat::Table;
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
        postmortem::ensure_true(&solver.entry.label, results.rules(), record)?;
        if solver.totals.includes(record.game) {
            solver.losses.get_or_insert_default().add(results.rules(), record);
        }
        Ok(())
    })
}

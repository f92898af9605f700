use std::cmp::Reverse;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use arena_game::Outcome;
use arena_results::Results;

use super::showing::{GameFormat, ShowFlags};
use crate::command_line::{CommandLine, quote};
use crate::status::Status;
use crate::viewer::{self, GameList, Playback, ShownGame};
use crate::{postmortem, stderr};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Results files from `run --out`, for one board and seed; `-` reads standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Whose games to show; give it twice for two side by side [default: every solver in the files]
    #[arg(long = "solver", value_name = "LABEL")]
    solvers: Vec<String>,
    /// A game's number, the first solver's `best` or `worst`, or `all`
    #[arg(long, value_name = "N|best|worst|all", default_value = "worst", value_parser = choice)]
    game: Choice,
    #[command(flatten)]
    show: ShowFlags,
}

#[derive(Clone, Copy, PartialEq)]
enum Choice {
    Number(u64),
    Best,
    Worst,
    All,
}

fn choice(text: &str) -> Result<Choice, &'static str> {
    match text.to_ascii_lowercase().as_str() {
        "best" => Ok(Choice::Best),
        "worst" => Ok(Choice::Worst),
        "all" => Ok(Choice::All),
        number => number.parse().map(Choice::Number).map_err(|_| "expected a game's number, `best`, `worst` or `all`"),
    }
}

pub(super) fn execute(args: Args) -> Result<Status> {
    let format = args.show.checked_format()?;
    ensure!(
        [GameFormat::Terminal, format].contains(&args.show.format),
        "--out saves only a page or a picture; for text or JSON, put `> FILE` in its place"
    );
    ensure!(
        !(format.is_picture() && args.game == Choice::All),
        "a picture shows one game; give --game N, best or worst"
    );
    let results = Results::open(&args.files, stderr::warn)?;
    let names = || args.files.iter().map(|file| file.to_string_lossy()).collect::<Vec<_>>().join(", ");
    let (solvers, games, open) = select(&results, &args).with_context(names)?;
    let traces = |game| {
        let results = &results;
        solvers.iter().filter_map(move |&solver| {
            let record = results.record(solver, game).transpose()?;
            let label = &results.solvers()[solver].label;
            Some(record.map_err(Into::into).and_then(|record| postmortem::trace(label, results.rules(), record)))
        })
    };
    if format == GameFormat::Terminal {
        viewer::require_terminal("replay", "use --out FILE, or --format text, json or html")?;
        let load = |game| traces(game).map(|trace| trace.map(ShownGame::from)).collect();
        let number_at = |place| games.get(place as usize).copied();
        let list = GameList { number_at: &number_at, open: open as u64, load: &load };
        let status = viewer::show(&mut Playback::from_list(list)?)?;
        offer_positions(&results, &args, &solvers);
        return Ok(status);
    }
    let shown = if args.game == Choice::All { &games } else { &games[open..=open] };
    let mut traces = shown.iter().copied().flat_map(traces);
    match args.show.reserve()? {
        Some(file) => file.save(&traces.collect::<Result<Vec<_>>>()?)?,
        None => args.show.print(&mut traces, results.solvers())?,
    }
    if format == GameFormat::Text {
        offer_positions(&results, &args, &solvers);
    }
    Ok(Status::Done)
}

fn offer_positions(results: &Results, args: &Args, solvers: &[usize]) {
    let mut outcomes = solvers.iter().flat_map(|&solver| results.summaries(solver)).map(|(_, game)| game.outcome);
    if outcomes.any(|outcome| matches!(outcome, Outcome::Died(_) | Outcome::Stalled)) {
        let command = CommandLine::new("positions").files(&args.files).flag_for_each("solver", &args.solvers);
        stderr::tell(format_args!("to play on from where games were lost: {}", command.flag("out", "hard.txt")));
    }
}

/// The solvers to show, their games in the order in which `n` steps through them, and the place of the chosen one among those.
fn select(results: &Results, args: &Args) -> Result<(Vec<usize>, Vec<u64>, usize)> {
    let mut solvers: Vec<_> = args.solvers.iter().map(|label| find_solver(results, label)).collect::<Result<_>>()?;
    if solvers.is_empty() {
        solvers.extend((0..results.solvers().len()).filter(|&solver| results.summaries(solver).next().is_some()));
    }
    let games = match (args.game, solvers.first()) {
        (Choice::Best | Choice::Worst, Some(&first)) => ranked(results, first, args.game == Choice::Best),
        _ => {
            let mut games: Vec<_> =
                solvers.iter().flat_map(|&solver| results.summaries(solver)).map(|(game, _)| game).collect();
            games.sort_unstable();
            games.dedup();
            games
        }
    };
    ensure!(!games.is_empty(), "there is no game to show; `run --resume` plays those that are missing");
    let Choice::Number(game) = args.game else { return Ok((solvers, games, 0)) };
    let count = games.len();
    let first = games[0];
    let last = games[games.len() - 1];
    let open = games.binary_search(&game);
    let open =
        open.map_err(|_| anyhow!("there is no game {game}; choose one of the {count} from {first} to {last}"))?;
    Ok((solvers, games, open))
}

/// By score, then by fewest moves. Of equal games the earlier comes first.
fn ranked(results: &Results, solver: usize, best_first: bool) -> Vec<u64> {
    let mut games: Vec<_> = results.summaries(solver).map(|(game, it)| ((it.score, Reverse(it.moves)), game)).collect();
    games.sort_by(|(a, _), (b, _)| if best_first { b.cmp(a) } else { a.cmp(b) });
    games.into_iter().map(|(_, game)| game).collect()
}

pub(super) fn find_solver(results: &Results, wanted: &str) -> Result<usize> {
    let labels = || results.solvers().iter().map(|entry| entry.label.as_str());
    let exact = labels().position(|label| label == wanted);
    exact.or_else(|| labels().position(|label| label.eq_ignore_ascii_case(wanted))).with_context(|| {
        let known: Vec<_> = labels().map(quote).collect();
        format!("there is no solver {}; choose from {}", quote(wanted), known.join(" "))
    })
}

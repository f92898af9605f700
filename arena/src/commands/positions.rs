use std::cmp::Reverse;
use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use arena_game::{Outcome, Start, Suite, Variant};
use arena_results::Results;
use arena_results::bounds::POSITIONS_BYTES;

use super::output::print;
use super::replay::find_solver;
use crate::command_line::CommandLine;
use crate::flags::whole_number;
use crate::report::numbers;
use crate::status::Status;
use crate::{postmortem, stderr};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Results files from `run --out`, for one board and seed; `-` reads standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Whose lost games to use; may be repeated [default: every solver in the files]
    #[arg(long = "solver", value_name = "LABEL")]
    solvers: Vec<String>,
    /// Takes the position this many moves earlier, or else the start
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = whole_number)]
    back: u64,
    /// The most positions to write; those of the worst games come first
    #[arg(short = 'n', long, value_name = "K", default_value_t = 100)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=Suite::MOST_POSITIONS as u64))]
    count: u64,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Replaces the --out file if it exists
    #[arg(long, requires = "out")]
    force: bool,
}

/// A file of positions as it is being made, and what became of the games that were looked at.
#[derive(Default)]
struct Taken {
    text: String,
    diagrams: HashSet<String>,
    repeats: u64,
    without_position: u64,
}

pub(super) fn execute(args: Args) -> Result<Status> {
    if let Some(out) = args.out.as_deref().filter(|out| out.is_file()) {
        ensure!(!Results::seem_to_be_at(out), "{} holds results; give another --out", out.display());
        ensure!(args.force, "{} exists; give --force to replace it", out.display());
    }
    let results = Results::open(&args.files, stderr::warn)?;
    let chosen: Vec<_> = args.solvers.iter().map(|label| find_solver(&results, label)).collect::<Result<_>>()?;
    let solvers: Vec<_> = (0..results.solvers().len()).filter(|it| chosen.is_empty() || chosen.contains(it)).collect();
    let lost = lost_games(&results, &solvers);
    ensure!(!lost.is_empty(), "no game was lost, so there is no position to write");

    let mut taken = Taken::default();
    for &(solver, game) in &lost {
        if taken.diagrams.len() as u64 == args.count {
            break;
        }
        taken.add(&results, solver, game, args.back)?;
    }
    ensure!(
        !taken.text.is_empty(),
        "took no position from {} not won; a game gives none if it was capped, faulted or lost from its start",
        numbers::games(lost.len() as u64)
    );
    match &args.out {
        Some(out) => fs::write(out, &taken.text).with_context(|| format!("cannot write {}", out.display()))?,
        None => print(|out| Ok(out.write_all(taken.text.as_bytes())?))?,
    }
    stderr::tell(taken.summary(lost.len()));
    if let Some(out) = args.out.filter(|out| out.is_file()) {
        let arguments = solvers.iter().map(|&solver| &results.solvers()[solver].argument);
        let reverse = Some(results.rules().variant.reverse).filter(|&rule| rule != Variant::default().reverse);
        let run = CommandLine::new("run")
            .arguments(arguments)
            .flag("start", start_value(&out))
            .flag_for_each("reverse", reverse);
        stderr::tell(format_args!("to play them: {run}"));
    }
    Ok(Status::Done)
}

/// Each solver and game that was not won, in the order of `replay --game worst`.
fn lost_games(results: &Results, solvers: &[usize]) -> Vec<(usize, u64)> {
    let mut lost = Vec::new();
    for &solver in solvers {
        let games = results.summaries(solver).filter(|(_, summary)| summary.outcome != Outcome::Won);
        lost.extend(games.map(|(game, summary)| (summary.score, Reverse(summary.moves), game, solver)));
    }
    lost.sort_unstable();
    lost.into_iter().map(|(_, _, game, solver)| (solver, game)).collect()
}

impl Taken {
    fn add(&mut self, results: &Results, solver: usize, game: u64, back: u64) -> Result<()> {
        let label = &results.solvers()[solver].label;
        let record = results.record(solver, game)?.context("a game has gone from its file")?;
        let trace = postmortem::trace(label, results.rules(), record)?;
        let Some(made) = trace.last_chance().map(|made| made.saturating_sub(back)) else {
            self.without_position += 1;
            return Ok(());
        };
        let named = postmortem::named_position(&trace, made);
        if self.diagrams.insert(named.lines().skip(1).collect()) {
            self.text.extend([&named, "\n"]);
        } else {
            self.repeats += 1;
        }
        let (fitting, most) = (self.diagrams.len() - 1, POSITIONS_BYTES >> 20);
        ensure!(
            self.text.len() <= POSITIONS_BYTES,
            "a file of positions may have at most {most} MiB; give -n {fitting}"
        );
        Ok(())
    }

    fn summary(&self, lost: usize) -> String {
        let count = self.diagrams.len() as u64;
        let left = lost as u64 - count - self.repeats - self.without_position;
        let positions = format!("{} position{}", numbers::grouped(count), if count == 1 { "" } else { "s" });
        let mut parts = vec![format!("took {positions} from {} not won", numbers::games(lost as u64))];
        let rest = [
            (self.without_position, "gave none"),
            (self.repeats, "gave a duplicate"),
            (left, "would need a greater -n"),
        ];
        for (games, what) in rest.into_iter().filter(|&(games, _)| games > 0) {
            parts.push(format!("{} {what}", numbers::grouped(games)));
        }
        parts.join("; ")
    }
}

/// A file that is called `corner` needs its folder, or it would be read as that start.
fn start_value(path: &Path) -> String {
    let value = path.to_string_lossy();
    if Start::named(&value).is_some() { format!("./{value}") } else { value.into() }
}

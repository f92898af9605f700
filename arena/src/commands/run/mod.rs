mod recorder;

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use self::recorder::Recorder;
use super::report::print;
use crate::batch::{self, Ending, GameSet, Plan};
use crate::cli::Status;
use crate::cli::flags::{JobsFlag, LimitFlags, RulesFlags, at_least_one};
use crate::record::{Batch, Header, IfExists, Results, Shard, SolverEntry, Writer};
use crate::report::{Format, numbers};
use crate::{interrupt, plugin, text};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A stock name, a plugin, a folder of plugins or a solver crate, with any options: shortest,regen=fruit,as=lazy
    #[arg(value_name = "SOLVER", default_values = ["random", "greedy", "shortest"])]
    solvers: Vec<OsString>,
    /// Games per solver
    #[arg(short = 'n', long, value_name = "N", default_value_t = 2000, value_parser = at_least_one)]
    games: u64,
    /// Plays only this game, counted from 0: the way to reproduce a fault
    #[arg(long, value_name = "N")]
    game: Option<u64>,
    /// Stops once the ranking is settled, at --games at the latest
    #[arg(long)]
    until_decided: bool,
    #[command(flatten)]
    rules: RulesFlags,
    #[command(flatten)]
    jobs: JobsFlag,
    #[command(flatten)]
    limits: LimitFlags,
    /// How to print the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Saves every game to this results file
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Plays only the games that the --out file lacks
    #[arg(long, requires = "out", conflicts_with = "force")]
    resume: bool,
    /// Replaces the --out file if it exists
    #[arg(long, requires = "out")]
    force: bool,
    /// Plays every Nth game, from game I; `report` merges the shards' files
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

impl Args {
    fn batch(&self) -> Result<Batch> {
        let Self { games, shard, .. } = *self;
        Ok(match self.game {
            Some(game) => Batch::Only(game),
            None if self.until_decided => {
                ensure!(
                    shard.is_none(),
                    "--until-decided cannot go with --shard, since a shard does not see the others' games; drop one"
                );
                Batch::UntilDecided { games }
            }
            None => Batch::Fixed { games, shard },
        })
    }

    fn recorder(&self, header: &Header) -> Result<Recorder> {
        let if_exists = match (self.resume, self.force) {
            (true, _) => IfExists::Resume,
            (_, true) => IfExists::Replace,
            _ => IfExists::Refuse,
        };
        let (out, played) = self.out.as_ref().map(|path| Writer::open(path, if_exists, header)).transpose()?.unzip();
        let mut writers = Vec::from_iter(out);
        if self.format == Format::Html && !writers.iter().any(Writer::can_be_read_back) {
            writers.push(Writer::temporary(header)?);
        }
        Ok(Recorder::new(header, writers, played.flatten()))
    }

    /// An HTML page shows the whole file, and so leaves nothing out.
    fn warn_of_left_out(&self, games: u64) {
        if let Some(path) = self.out.as_ref().filter(|_| games > 0 && self.format != Format::Html) {
            let (path, games) = (path.to_string_lossy(), numbers::games(games));
            let file = text::shell_word(&path);
            text::warn(format_args!("this report leaves out {games} of the file; `snake-arena report {file}` has all"));
        }
    }

    fn after_interrupt(&self) -> &'static str {
        match &self.out {
            Some(path) if path.is_file() => {
                "interrupted; the finished games are saved, and the same command with --resume plays the rest"
            }
            _ => "interrupted",
        }
    }
}

pub(super) fn execute(args: Args) -> Result<Status> {
    let (batch, rules, limits) = (args.batch()?, args.rules.rules(), args.limits.limits());
    // The solvers come first, so that a bad one leaves the results file alone.
    let entrants = plugin::enter(&args.solvers, rules, limits)?;
    let solvers = entrants.iter().map(|entrant| entrant.entry.clone()).collect();
    let header = Header { rules, batch, limits, solvers };
    if let Some(reason) = why_never_decided(&header.solvers).filter(|_| batch.is_sequential()) {
        text::warn(format_args!("{reason}, so --until-decided plays all of --games"));
    }
    let mut recorder = args.recorder(&header)?;

    let plan = Plan { rules, entrants: &entrants, games: game_set(batch), jobs: args.jobs.jobs(), limits };
    let ending = batch::play(&plan, &mut recorder)?;
    let ending = if interrupt::requested() { Ending::Interrupted } else { ending };
    let is_interrupted = ending == Ending::Interrupted;
    if is_interrupted {
        recorder.recall_the_rest(plan.games)?;
    }
    args.warn_of_left_out(recorder.left_out(plan.games, ending));
    let (report, writer) = recorder.finish(&header, ending)?;
    if is_interrupted {
        text::tell(args.after_interrupt());
    }

    let results = writer.filter(|_| args.format == Format::Html).map(Writer::into_results).transpose()?;
    let report = results.as_ref().map_or(Ok(report), Results::report)?;
    let status = if report.has_faults() { Status::Failed } else { Status::Done };
    print(&report, args.format, results.as_ref(), if is_interrupted { Status::Interrupted } else { status })
}

fn why_never_decided(solvers: &[SolverEntry]) -> Option<String> {
    if solvers.len() < 2 {
        return Some("one solver has no ranking to settle".into());
    }
    solvers.iter().enumerate().find_map(|(place, solver)| {
        let twin = solvers[place + 1..].iter().find(|other| other.plays_like(solver))?;
        let [a, b] = [solver, twin].map(|solver| text::printable(&solver.label));
        Some(format!("`{a}` and `{b}` are the same solver, and no game can part them"))
    })
}

fn game_set(batch: Batch) -> GameSet {
    match batch {
        Batch::Fixed { games, shard: Some(Shard { index, of }) } => GameSet::shard(games, index, of),
        Batch::Fixed { games, shard: None } | Batch::UntilDecided { games } => GameSet::all(games),
        Batch::Only(game) => GameSet::one(game),
    }
}

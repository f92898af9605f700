//! `snake-arena run`. [`execute`] goes from the flags to the report, by the steps that `docs/architecture.md` lists.

mod baseline;
mod recheck;
mod recorder;

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use arena_game::Rules;
use arena_results::{GameSet, Header, IfExists, Limits, Shard, SolverEntry, Writer, text};
use arena_runner::{BatchEnd, Entrant, Plan, Runner};

use self::baseline::{GateFlags, StoredBaseline};
use self::recorder::Recorder;
use super::entrants;
use super::output::{ReportFormat, print_report, print_report_page};
use crate::command_line::CommandLine;
use crate::flags::{
    DEFAULT_GAMES, JobsFlag, LimitFlags, RulesFlags, at_least_one, ensure_not_out, heading, whole_number,
};
use crate::report::{Report, fails_gate, numbers};
use crate::seed::{self, Seed};
use crate::status::Status;
use crate::{interrupt, stderr};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Stock names, plugins, programs, crates or folders of plugins, with any options: shortest,regen=fruit,as=lazy
    #[arg(value_name = "SOLVER", default_values = ["random", "greedy", "shortest"])]
    solvers: Vec<OsString>,
    /// Games per solver [default: 2000], or one for each position of --start if that is more
    #[arg(short = 'n', long, value_name = "N", value_parser = at_least_one, help_heading = heading::GAMES)]
    games: Option<u64>,
    /// Plays only this game, counted from 0: the way to reproduce a fault
    #[arg(long, value_name = "N", value_parser = whole_number, help_heading = heading::GAMES)]
    game: Option<u64>,
    /// Stops once the ranking is settled, at --games at the latest
    #[arg(long, help_heading = heading::GAMES)]
    until_decided: bool,
    #[command(flatten)]
    rules: RulesFlags,
    #[command(flatten)]
    jobs: JobsFlag,
    #[command(flatten)]
    limits: LimitFlags,
    /// How to print the report
    #[arg(long, value_enum, default_value_t, help_heading = heading::OUTPUT)]
    format: ReportFormat,
    /// Saves every game to this results file
    #[arg(short, long, value_name = "FILE", help_heading = heading::OUTPUT)]
    out: Option<PathBuf>,
    /// Plays only the games that the --out file lacks
    #[arg(long, requires = "out", conflicts_with = "force", help_heading = heading::OUTPUT)]
    resume: bool,
    /// Replaces the --out file if it exists
    #[arg(long, requires = "out", help_heading = heading::OUTPUT)]
    force: bool,
    /// Plays every Nth game, from game I; `report` merges the shards' files
    #[arg(long, value_name = "I/N", allow_hyphen_values = true, help_heading = heading::GAMES)]
    shard: Option<Shard>,
    /// Leaves out any solver that does not build, load or accept the board, and plays the rest
    #[arg(long)]
    keep_going: bool,
    #[command(flatten)]
    gate: GateFlags,
    /// Times every call, and lets a profiler such as `perf` name the plugin's functions
    #[arg(long, help_heading = heading::OUTPUT)]
    profile: bool,
}

impl Args {
    /// The solvers that will play, and how many were left out.
    fn entrants(&self, runner: &Runner, rules: &Rules, limits: Limits) -> Result<(Vec<Entrant>, usize)> {
        let admissions = runner.admit(&self.solvers, Some(rules), limits);
        if !self.keep_going {
            return Ok((entrants::all(admissions)?, 0));
        }
        let warn = |error| stderr::warn(format_args!("leaving out a solver: {error:#}"));
        let (entrants, left_out) = entrants::those_that_can(admissions, warn)?;
        ensure!(!entrants.is_empty(), "every solver was left out, so there is nothing to play");
        Ok((entrants, left_out))
    }

    fn game_set(&self, rules: &Rules, stored: Option<&StoredBaseline>) -> Result<GameSet> {
        if let Some(stored) = stored {
            return Ok(GameSet::Gated { games: self.games.map_or(stored.games, |games| games.min(stored.games)) });
        }
        let games = self.games.unwrap_or(DEFAULT_GAMES.max(rules.games_per_pass()));
        let shard = self.shard;
        Ok(match self.game {
            Some(game) => GameSet::Only(game),
            None if self.gate.margin().is_some() => GameSet::Gated { games },
            None if self.until_decided => {
                ensure!(
                    shard.is_none(),
                    "--until-decided cannot go with --shard, since a shard does not see the others' games; drop one"
                );
                GameSet::UntilDecided { games }
            }
            None => GameSet::Fixed { games, shard },
        })
    }

    fn warn_of_ignored_flags(&self) {
        if self.until_decided && self.gate.margin().is_some() {
            stderr::warn("--until-decided has no effect with --baseline, which stops once the gate has its answer");
        }
        let Some(game) = self.game else { return };
        let flags = [
            ("--games", self.games.is_some()),
            ("--shard", self.shard.is_some()),
            ("--until-decided", self.until_decided),
        ];
        for (flag, _) in flags.into_iter().filter(|&(_, is_given)| is_given) {
            stderr::warn(format_args!("{flag} has no effect with --game, which plays game {game} alone"));
        }
    }

    fn recorder(
        &self,
        runner: &Runner,
        plan: &Plan,
        header: &Header,
        stored: Option<StoredBaseline>,
    ) -> Result<Recorder> {
        let if_exists = match (self.resume, self.force) {
            (true, _) => IfExists::Resume,
            (_, true) => IfExists::Replace,
            _ => IfExists::Refuse,
        };
        let open = |path: &PathBuf| {
            let approve = |earlier: &_| recheck::ensure_unchanged(runner, plan, earlier);
            Writer::open_if(path, if_exists, header, stderr::warn, approve)
        };
        let (out, earlier) = self.out.as_ref().map(open).transpose()?.unzip();
        let mut writers = Vec::from_iter(out);
        if self.format == ReportFormat::Html && !writers.iter().any(Writer::can_be_read_back) {
            writers.push(Writer::temporary(header)?);
        }
        Ok(Recorder::new(header, writers, earlier.flatten(), self.gate.margin(), stored, self.profile))
    }

    /// Warns that the file holds games which this report omits. An HTML report omits none.
    fn warn_of_games_not_reported(&self, games: u64) {
        if let Some(path) = self.out.as_ref().filter(|_| games > 0 && self.format != ReportFormat::Html) {
            let games = numbers::games(games);
            let command = CommandLine::new("report").argument(&path.to_string_lossy());
            stderr::warn(format_args!("this report leaves out {games} of the file; `{command}` has all"));
        }
    }

    fn after_interrupt(&self) -> String {
        if !self.out.as_ref().is_some_and(|path| path.is_file()) {
            return "interrupted".into();
        }
        let flag = if self.force { "--resume in place of --force" } else { "--resume" };
        let Seed { number, is_drawn } = self.rules.seed;
        let seed = if is_drawn { format!(" and --seed {number} in place of --seed random") } else { String::new() };
        format!("interrupted; the finished games are saved, and the same command with {flag}{seed} plays the rest")
    }
}

pub(super) fn execute(args: Args, runner: &Runner) -> Result<Status> {
    args.warn_of_ignored_flags();
    ensure!(
        !(args.rules.seed.is_drawn && (args.resume || args.shard.is_some())),
        "--seed random draws another seed each time, and --resume and --shard need the same one; give its number"
    );
    ensure_not_out("--start", args.rules.start_file(), args.out.as_deref())?;
    let rules = &args.rules.rules()?;
    let limits = args.limits.limits();
    let stored = args.gate.stored(rules, limits, args.out.as_deref())?;
    let game_set = args.game_set(rules, stored.as_ref())?;
    // The solvers come first, so that a bad one leaves the results file alone.
    let (mut entrants, solvers_left_out) = args.entrants(runner, rules, limits)?;
    if stored.is_none() {
        entrants.extend(args.gate.admit(runner, rules, limits)?);
    }
    let files = args.out.as_deref().into_iter().chain(stored.as_ref().map(|stored| &*stored.path));
    seed::ensure_secret(rules.seed, limits, &entrants, &Vec::from_iter(files))?;
    let mut stored_entry = stored.as_ref().map(StoredBaseline::entry);
    SolverEntry::distinguish(entrants.iter_mut().map(|entrant| &mut entrant.entry).chain(&mut stored_entry));
    let solvers = entrants.iter().map(|entrant| entrant.entry.clone()).chain(stored_entry).collect();
    let header = Header { rules: rules.clone(), game_set, limits, solvers };
    if let GameSet::UntilDecided { .. } = game_set
        && let Some(reason) = why_never_decided(&header.solvers)
    {
        stderr::warn(format_args!("{reason}, so --until-decided plays all of --games"));
    }
    let plan = Plan { rules, entrants: &entrants, games: game_set, jobs: args.jobs.jobs(), limits };
    let mut recorder = args.recorder(runner, &plan, &header, stored)?;

    let end = recorder.play(runner, &plan)?;
    let end = if interrupt::requested() { BatchEnd::Cancelled } else { end };
    if end == BatchEnd::Cancelled {
        recorder.add_earlier_games_not_reached(game_set)?;
    }
    args.warn_of_games_not_reported(recorder.games_not_reported(game_set, end));
    let (mut report, writer) = recorder.finish(&header, end)?;
    if end == BatchEnd::Cancelled {
        stderr::tell(args.after_interrupt());
    } else {
        recheck::find_faults_that_need_earlier_games(runner, &plan, &mut report)?;
    }
    interrupt::stop_listening();
    report.files.extend(args.out.filter(|path| path.is_file()));

    if let Some(format) = args.format.as_text() {
        return print_report(&report, format, status(&report, solvers_left_out));
    }
    let results = writer.context("a page needs a results file")?.into_results()?;
    let mut whole = Report::of(&results)?;
    whole.adopt_findings(report);
    print_report_page(&whole, &results, status(&whole, solvers_left_out))
}

fn status(report: &Report, solvers_left_out: usize) -> Status {
    if interrupt::requested() {
        Status::Interrupted
    } else if fails_gate(report) {
        Status::GateFailed
    } else if report.has_new_faults() || solvers_left_out > 0 {
        Status::Failed
    } else {
        Status::Done
    }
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

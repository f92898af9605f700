use std::ffi::OsString;
use std::fs::{self, File, OpenOptions};
use std::io::{BufWriter, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use arena_analysis::Trace;
use arena_results::text;
use arena_runner::{Entrant, Runner, Watching};

use super::entrants;
use super::output::{GameFormat, print_games};
use crate::flags::{LimitFlags, RulesFlags, heading, whole_number};
use crate::status::Status;
use crate::viewer::{self, GameList, LiveGame, Playback, ShownGame};
use crate::{html, interrupt, replay, stderr};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Stock names, plugins, programs or crates, as for `run`; several play side by side
    #[arg(value_name = "SOLVER", required = true)]
    solvers: Vec<OsString>,
    /// Which game of the seed to play
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = whole_number, help_heading = heading::GAMES)]
    game: u64,
    #[command(flatten)]
    rules: RulesFlags,
    /// How to show it
    #[arg(long, value_enum, default_value_t = GameFormat::Terminal, help_heading = heading::OUTPUT)]
    format: GameFormat,
    /// Saves the whole game, with its marks, as a web page; needs no terminal
    #[arg(short, long, value_name = "FILE.html", help_heading = heading::OUTPUT)]
    out: Option<PathBuf>,
    /// Replaces the file if it exists
    #[arg(long, requires = "out", help_heading = heading::OUTPUT)]
    force: bool,
    #[command(flatten)]
    limits: LimitFlags,
}

pub(super) fn execute(args: Args, runner: &Runner) -> Result<Status> {
    let rules = &args.rules.rules()?;
    let limits = args.limits.limits();
    let entrants = entrants::all(runner.admit(&args.solvers, Some(rules), limits))?;
    if limits.sealed {
        crate::seed::ensure_secret(rules.seed, limits, &entrants, args.out.as_deref())?;
    }
    let is_live = args.format == GameFormat::Terminal && (args.out.is_none() || viewer::has_terminal());
    if is_live {
        viewer::require_terminal("watch", "use --out FILE.html, or --format text, json or html")?;
    }
    interrupt::listen();
    let page = args.out.map(|path| Destination::reserve(path, args.force)).transpose()?;

    let watching = match (is_live, page.is_some() || args.format == GameFormat::Html) {
        (true, _) => Watching::Live,
        (false, true) => Watching::AllTurns,
        (false, false) => Watching::Record,
    };
    let start_one = |entrant: &Entrant, game| {
        let live = LiveGame::start(runner.clone(), entrant.clone(), rules.clone(), game, limits, watching)?;
        Ok(ShownGame::live(entrant.entry.label.clone(), rules, game, live))
    };
    let start = |game| entrants.iter().map(|entrant| start_one(entrant, game)).collect::<Result<Vec<_>>>();

    let held_output = is_live.then(stderr::hold_solver_output);
    let mut games;
    if is_live {
        let mut playback = Playback::from_list(GameList { number_at: &Some, open: args.game, load: &start })?;
        if viewer::show(&mut playback)? == Status::Interrupted {
            return Ok(Status::Interrupted);
        }
        games = playback.into_games();
        if page.is_some() && games.iter().any(ShownGame::is_live) {
            stderr::tell("playing the rest of the game, to save it; Ctrl-C abandons it");
        }
    } else {
        games = start(args.game)?;
    }
    drop(held_output);
    if !is_live || page.is_some() {
        for game in &mut games {
            while game.is_live() {
                if interrupt::requested() {
                    return Ok(Status::Interrupted);
                }
                game.catch_up(u64::MAX, Instant::now() + Duration::from_millis(100))?;
            }
        }
    }
    stderr::flush();

    let traces: Vec<_> = games.into_iter().filter_map(ShownGame::into_trace).collect();
    let has_fault = traces.iter().any(|trace| trace.record.outcome.is_fault());
    page.map(|page| page.save(&traces)).transpose()?;
    if is_live {
        for trace in &traces {
            writeln!(std::io::stdout(), "{}: {}", text::printable(&trace.label), replay::sentence(trace))?;
        }
    } else {
        print_games(traces.into_iter().map(Ok), args.format)?;
    }
    Ok(if has_fault { Status::Failed } else { Status::Done })
}

/// A file that is known to be writable before the game, and is left as it was found unless the game is saved.
struct Destination {
    path: PathBuf,
    is_placeholder: bool,
}

impl Destination {
    fn reserve(path: PathBuf, replace: bool) -> Result<Self> {
        ensure!(
            path.extension().is_none_or(|extension| extension != "jsonl" && extension != "json"),
            "`watch` saves a web page, so name it FILE.html; `run --game N --out FILE` saves results"
        );
        let exists = path.symlink_metadata().is_ok();
        ensure!(replace || !exists, "{} exists; give --force to replace it", path.display());
        let opened = OpenOptions::new().write(true).create_new(!exists).open(&path);
        opened.with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self { path, is_placeholder: !exists })
    }

    fn save(mut self, traces: &[Trace]) -> Result<()> {
        let write = || {
            let mut out = BufWriter::new(File::create(&self.path)?);
            html::replay(traces, &mut out)?;
            anyhow::Ok(out.flush()?)
        };
        write().with_context(|| format!("cannot write {}", self.path.display()))?;
        self.is_placeholder = false;
        stderr::tell(format_args!("saved {}", self.path.display()));
        Ok(())
    }
}

impl Drop for Destination {
    fn drop(&mut self) {
        if self.is_placeholder {
            let _ = fs::remove_file(&self.path);
        }
    }
}

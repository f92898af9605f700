use std::ffi::OsString;
use std::io::Write;
use std::time::{Duration, Instant};

use anyhow::Result;
use arena_results::text;
use arena_runner::{Entrant, Runner, Watching};

use super::entrants;
use super::showing::{GameFormat, ShowFlags};
use crate::flags::{LimitFlags, RulesFlags, ensure_not_out, heading, whole_number};
use crate::status::Status;
use crate::viewer::{self, GameList, LiveGame, Playback, ShownGame};
use crate::{interrupt, postmortem, seed, stderr};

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
    #[command(flatten)]
    show: ShowFlags,
    #[command(flatten)]
    limits: LimitFlags,
}

pub(super) fn execute(args: Args, runner: &Runner) -> Result<Status> {
    let show = &args.show;
    let format = show.checked_format()?;
    ensure_not_out("--start", args.rules.start_file(), show.out.as_deref())?;
    let rules = &args.rules.rules()?;
    let limits = args.limits.limits();
    let entrants = entrants::all(runner.admit(&args.solvers, Some(rules), limits))?;
    seed::ensure_secret(rules.seed, limits, &entrants, show.out.as_deref().as_slice())?;
    let is_live = show.format == GameFormat::Terminal && (show.out.is_none() || viewer::has_terminal());
    if is_live {
        viewer::require_terminal("watch", "use --out FILE, or --format text, json or html")?;
    }
    interrupt::listen();
    let file = show.reserve()?;

    let watching = match (is_live, format.is_drawn()) {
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
        if file.is_some() && games.iter().any(ShownGame::is_live) {
            stderr::tell("playing the rest of the game, to save it; Ctrl-C abandons it");
        }
    } else {
        games = start(args.game)?;
    }
    drop(held_output);
    if !is_live || file.is_some() {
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
    file.map(|file| file.save(&traces)).transpose()?;
    if is_live {
        for trace in &traces {
            writeln!(std::io::stdout(), "{}: {}", text::printable(&trace.label), postmortem::sentence(trace))?;
        }
    } else if show.out.is_none() || !show.format.is_picture() {
        let solvers: Vec<_> = entrants.iter().map(|entrant| entrant.entry.clone()).collect();
        show.print(&mut traces.into_iter().map(Ok), &solvers)?;
    }
    Ok(if has_fault { Status::Failed } else { Status::Done })
}

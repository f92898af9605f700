use std::cmp::Reverse;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use arena_game::{GameSummary, Rules};
use arena_results::Limits;
use arena_runner::{Runner, Watching, stock};

use super::entrants;
use crate::command_line::CommandLine;
use crate::flags::{RulesFlags, heading, whole_number};
use crate::status::Status;
use crate::viewer::{self, Human};
use crate::{interrupt, postmortem, stderr};

/// How long the person waits for stock solvers that have not finished by the end of their own game.
const LONGEST_WAIT: Duration = Duration::from_secs(3);

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Which game of the seed to play
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = whole_number, help_heading = heading::GAMES)]
    game: u64,
    #[command(flatten)]
    rules: RulesFlags,
    /// Moves a second, up to 30; at 0 the snake waits for each key
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u32).range(..=30))]
    speed: u32,
}

pub(super) fn execute(args: Args, runner: &Runner) -> Result<Status> {
    viewer::require_terminal("play", "run it without a pipe or a redirection")?;
    let rules = &args.rules.rules()?;
    let rivals = Rivals::start(runner, rules, args.game)?;
    let mut human = Human::new(rules, args.game, Duration::from_secs(1).checked_div(args.speed));
    if viewer::show(&mut human)? == Status::Interrupted {
        return Ok(Status::Interrupted);
    }
    let trace = &human.into_trace()?;
    let mut out = io::stdout();
    writeln!(
        out,
        "Game {} of seed {} on {}{}. {}\n",
        args.game,
        rules.seed,
        rules.board,
        rules.unusual().listed(", "),
        postmortem::sentence(trace)
    )?;

    let (mut rows, unfinished) = rivals.finish();
    rows.insert(0, (&trace.label, trace.record.summary()));
    rows.sort_by_key(|(_, game)| (Reverse(game.score), game.moves));
    writeln!(out, "{:14} {:>5} {:>9}  outcome", "player", "score", "moves")?;
    for (name, game) in rows {
        writeln!(out, "{name:14} {:5} {:9}  {}", game.score, game.moves, game.outcome.name())?;
    }
    if !unfinished.is_empty() {
        let run = CommandLine::new("run").arguments(unfinished);
        writeln!(out, "\nSome were still playing. For their results:")?;
        writeln!(out, "  {}", run.rules(rules).flag("game", args.game))?;
    }
    Ok(if interrupt::requested() { Status::Interrupted } else { Status::Done })
}

/// The stock solvers, playing the same game while the person does. Each has a thread, so that none waits for another.
struct Rivals(Receiver<(&'static str, Result<Option<GameSummary>>)>);

impl Rivals {
    fn start(runner: &Runner, rules: &Rules, game: u64) -> Result<Self> {
        let (sender, receiver) = mpsc::channel();
        for name in stock::names() {
            let sender = sender.clone();
            let runner = runner.clone();
            let rules = rules.clone();
            let play = move || drop(sender.send((name, Self::play(&runner, name, &rules, game))));
            thread::Builder::new().spawn(play).context("cannot start a thread")?;
        }
        Ok(Self(receiver))
    }

    /// Returns `None` if the solver refuses the board.
    fn play(runner: &Runner, name: &str, rules: &Rules, game: u64) -> Result<Option<GameSummary>> {
        let limits = Limits::default();
        let entrants = entrants::all(runner.admit(&[name.into()], None, limits))?;
        if runner.refusal(&entrants[0], rules, limits)?.is_some() {
            return Ok(None);
        }
        let record =
            runner.watch(&entrants[0], rules, game, limits, Watching::Record, |_| ControlFlow::Continue(()))?;
        Ok(record.map(|record| record.summary()))
    }

    /// The games that end in time, and who is still playing.
    fn finish<'a>(self) -> (Vec<(&'a str, GameSummary)>, Vec<&'static str>) {
        let mut games = Vec::new();
        let mut unfinished = Vec::from_iter(stock::names());
        let start = Instant::now();
        while start.elapsed() < LONGEST_WAIT && !interrupt::requested() {
            match self.0.recv_timeout(Duration::from_millis(50)) {
                Ok((name, result)) => {
                    unfinished.retain(|&other| other != name);
                    match result {
                        Ok(game) => games.extend(game.map(|game| (name, game))),
                        Err(error) => stderr::warn(format_args!("{name} could not play: {error:#}")),
                    }
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        games.sort_by_key(|&(name, _)| name);
        (games, unfinished)
    }
}

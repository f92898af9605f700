//! A sealed plugin as a solver.

use std::cell::{RefCell, RefMut};
use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::process::{ChildStdin, ChildStdout};
use std::time::Duration;

use arena_game::{Fault, Player, Rules};
use solver_api::{Board, Direction, Tile, View};

use super::messages::{Play, Request, Response, Stop};
use crate::error::LONGEST_STALL;
use crate::os;
use crate::protocol::{self, CallError, WireMark, WorkerConfig};
use crate::solver::SolverInfo;
use crate::worker::child::{Child, ExitWaiter};
use crate::worker::seam::{LoadedSolver, MARKS_PER_TILE, SolverPlayer, shortened};

/// The move timeout applies to a whole run. So a run goes on only for this long, or for a twentieth of a short timeout.
const RUN_TIME: Duration = Duration::from_millis(1);

pub(in crate::worker) struct SealedPlugin {
    connection: RefCell<Connection>,
    rules: Rules,
    run_time: Duration,
}

impl SealedPlugin {
    /// `on_panic` gets the text of each of the plugin's panics. The error says why it did not load.
    pub fn load(
        Child { input, output, exit, .. }: Child,
        config: &WorkerConfig,
        on_panic: impl Fn(String) + 'static,
    ) -> Result<(Self, SolverInfo), String> {
        let mut connection = Connection { input, output, exit: Some(exit), on_panic: Box::new(on_panic) };
        let Ok(Response::Loaded(info)) = connection.ask(&Request::Load { print_panics: config.print_panics }) else {
            return Err("it wrote to the arena's pipe while loading".into());
        };
        let run_time = match config.move_timeout {
            _ if config.profile => Duration::ZERO,
            Some(limit) => RUN_TIME.min(limit / 20),
            None => RUN_TIME,
        };
        Ok((Self { connection: connection.into(), rules: config.rules.clone(), run_time }, info?))
    }

    /// Lets the plugin's process write out what it has printed, and exit.
    pub fn close(self) {
        let Connection { input, exit, .. } = self.connection.into_inner();
        drop(input);
        exit.and_then(ExitWaiter::wait);
    }
}

struct Connection {
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    exit: Option<ExitWaiter>,
    on_panic: Box<dyn Fn(String)>,
}

impl Connection {
    /// If the plugin's process ends, the worker ends in the same way. The supervisor then sees what it would have seen
    /// had the plugin been in the worker.
    fn ask(&mut self, request: &Request) -> Result<Response, CallError> {
        let _ = protocol::send(&self.input, request);
        loop {
            if self.output.fill_buf().is_ok_and(<[u8]>::is_empty)
                && let Some(status) = self.exit.take().and_then(ExitWaiter::wait)
            {
                // The supervisor tries again if it sees a worker killed. A plugin that has seen a game must not earn that.
                if os::is_kill(status) && !matches!(request, Request::Load { .. }) {
                    return Err(CallError::Stopped(Fault::Crash, os::describe_exit(status)));
                }
                os::exit_like(status);
            }
            match protocol::receive(&mut self.output).ok_or_else(nonsense)? {
                Response::Panic(text) => (self.on_panic)(shortened(text.as_bytes())),
                Response::Failed(error) => return Err(plugins_own(error)),
                response => return Ok(response),
            }
        }
    }

    fn order(&mut self, request: &Request) -> Result<(), CallError> {
        if let Response::Done = self.ask(request)? { Ok(()) } else { Err(nonsense()) }
    }
}

/// Lets through only the errors that a plugin can have. It could forge another, such as one that ends the whole batch.
fn plugins_own(error: CallError) -> CallError {
    match error {
        CallError::NativePanic | CallError::BadMove(_) => error,
        CallError::Refused(reason) => CallError::Refused(shortened(reason.as_bytes())),
        _ => nonsense(),
    }
}

fn nonsense() -> CallError {
    CallError::Child(Fault::Crash, "wrote to the arena's pipe".into())
}

impl<'a> LoadedSolver for &'a SealedPlugin {
    type Player = SealedPlayer<'a>;
    const RUNS_IN_CHILD: bool = true;

    fn create(&self, board: Board, seed: u64, options: &BTreeMap<String, String>) -> Result<Self::Player, CallError> {
        let mut connection = self.connection.borrow_mut();
        let (width, height) = (board.width(), board.height());
        let SealedPlugin { ref rules, run_time, .. } = **self;
        let reverse = rules.variant.reverse;
        connection.order(&Request::Create { width, height, seed, options: options.clone(), reverse })?;
        Ok(SealedPlayer { connection, rules, run_time, letters: String::new(), stop: None, length: 0, last_meal: 0 })
    }
}

pub(in crate::worker) struct SealedPlayer<'a> {
    connection: RefMut<'a, Connection>,
    rules: &'a Rules,
    run_time: Duration,
    /// The moves of the last run that are yet to be played, with the next at the end.
    letters: String,
    stop: Option<Stop>,
    /// The snake's length when that run was asked for, and the tick at which it reached that length.
    length: usize,
    last_meal: u64,
}

impl SealedPlayer<'_> {
    fn ask_for_run(&mut self, view: &View) -> Result<(), CallError> {
        if view.body().len() != self.length {
            self.length = view.body().len();
            self.last_meal = view.tick();
        }
        // A run ends where the game would, so that the plugin is asked for no move that an open one is not.
        let to_stall = self.rules.stall.min(LONGEST_STALL) - (view.tick() - self.last_meal);
        let to_cap = self.rules.variant.max_moves.unwrap_or(u64::MAX) - view.tick();
        let play = Play {
            start: (view.tick() == 0).then(|| view.to_string()),
            fruit: (view.fruit().x, view.fruit().y),
            most_moves: to_stall.min(to_cap),
            microseconds: self.run_time.as_micros() as u64,
        };
        let Response::Run(letters, stop) = self.connection.ask(&Request::Play(play))? else { return Err(nonsense()) };
        self.letters.clear();
        self.letters.extend(letters.chars().rev());
        self.stop = stop;
        Ok(())
    }
}

impl Player for SealedPlayer<'_> {
    type Error = CallError;

    fn next_move(&mut self, view: &View) -> Result<Option<Direction>, CallError> {
        if !self.has_planned_move(view) {
            self.ask_for_run(view)?;
        }
        match self.letters.pop() {
            Some(letter) => Direction::from_letter(letter).map(Some).ok_or_else(nonsense),
            None => match self.stop.take().ok_or_else(nonsense)? {
                Stop::GaveUp => Ok(None),
                Stop::Failed(error) => Err(plugins_own(error)),
            },
        }
    }
}

impl SolverPlayer for SealedPlayer<'_> {
    fn expect_marks(&mut self) {
        self.run_time = Duration::ZERO;
    }

    fn has_planned_move(&self, view: &View) -> bool {
        (!self.letters.is_empty() || self.stop.is_some()) && view.body().len() == self.length
    }

    fn marks(&mut self, view: &View) -> Result<Vec<WireMark>, CallError> {
        let Response::Marks(mut marks) = self.connection.ask(&Request::Mark)? else { return Err(nonsense()) };
        marks.retain(|mark| view.board().contains(Tile::new(mark.tile.0, mark.tile.1)));
        marks.truncate(MARKS_PER_TILE * view.board().area());
        marks.iter_mut().for_each(|mark| mark.text = shortened(mark.text.as_bytes()));
        Ok(marks)
    }

    fn destroy(mut self) -> Result<(), CallError> {
        self.connection.order(&Request::Destroy)
    }
}

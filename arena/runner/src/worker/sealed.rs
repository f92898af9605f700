//! Sealed plugins. The plugin runs in a child of the worker, which keeps its own copy of the position but has no seed.
//!
//! The child plays ahead as far as the next fruit and sends those moves together, so a round trip is paid for each fruit
//! and not for each move. The worker plays them in the real game, and takes nothing else on trust.
//!
//! The worker's side is [`SealedPlugin`], and the child's is [`serve_plugin`]. They are the same build, so the JSON lines
//! between them may change freely.

use std::cell::{RefCell, RefMut};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::process::{ChildStdin, ChildStdout};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use arena_game::{Fault, Outcome, Player, Reverse, Rules};
use serde::{Deserialize, Serialize};
use solver_api::{Board, Direction, Position, Step, Tile, View};

use super::child::{Child, ExitWaiter};
use super::native::{Library, NativePlayer};
use super::seam::{LoadedSolver, MARKS_PER_TILE, SolverPlayer, shortened};
use crate::error::LONGEST_STALL;
use crate::os;
use crate::protocol::{self, CallError, WireMark, WorkerConfig};
use crate::solver::{Location, SolverInfo};

/// Each gets one response, apart from any panics. The plugin can read them all.
#[derive(Serialize, Deserialize)]
enum Request {
    Load {
        print_panics: bool,
    },
    Create {
        width: i32,
        height: i32,
        seed: u64,
        options: BTreeMap<String, String>,
        reverse: Reverse,
    },
    Play(Play),
    /// Asks for the marks of the last move, which must have been the only one of its run.
    Mark,
    Destroy,
}

/// Asks for a run of moves. It ends when the snake eats or dies, if not before.
#[derive(Serialize, Deserialize)]
struct Play {
    /// The position as a diagram, for the first run of a game.
    start: Option<String>,
    fruit: (i32, i32),
    most_moves: u64,
    /// No further move is begun once the run has taken this long.
    microseconds: u64,
}

#[derive(Serialize, Deserialize)]
enum Response {
    Loaded(Result<SolverInfo, String>),
    /// The text of a panic, which the plugin may yet catch.
    Panic(String),
    /// The solver has been created or destroyed.
    Done,
    /// The moves as letters, and what came after them.
    Run(String, Option<Stop>),
    Marks(Vec<WireMark>),
    Failed(CallError),
}

/// An answer that is no move.
#[derive(Serialize, Deserialize)]
enum Stop {
    GaveUp,
    Failed(CallError),
}

/// The move timeout applies to a whole run. So a run goes on only for this long, or for a twentieth of a short timeout.
const RUN_TIME: Duration = Duration::from_millis(1);

pub(super) struct SealedPlugin {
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

pub(super) struct SealedPlayer<'a> {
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

    fn destroy(mut self, _: Option<(Outcome, usize)>) -> Result<(), CallError> {
        self.connection.order(&Request::Destroy)
    }
}

/// Answers requests until the worker has gone.
pub(super) fn serve_plugin(plugin: &Location, mut requests: BufReader<File>, output: File) -> io::Result<()> {
    let output = Arc::new(Mutex::new(output));
    let respond = move |response| protocol::send(&*output.lock().unwrap_or_else(PoisonError::into_inner), &response);
    let Some(Request::Load { print_panics }) = protocol::receive(&mut requests) else { return Ok(()) };
    let library = match Library::load(plugin) {
        Ok(library) => library,
        Err(reason) => return respond(Response::Loaded(Err(reason))),
    };
    let report_panic = respond.clone();
    library.listen_for_panics(move |text| report_panic(Response::Panic(text)).is_ok() && print_panics);
    respond(Response::Loaded(Ok(library.info())))?;

    let mut game = None;
    while let Some(request) = protocol::receive(&mut requests) {
        respond(answer(request, &library, &mut game).ok_or(io::ErrorKind::InvalidInput)?)?;
    }
    os::flush_c_streams();
    Ok(())
}

/// `None` if the request makes no sense at this point.
fn answer(request: Request, library: &Library, game: &mut Option<GameCopy>) -> Option<Response> {
    let result = match request {
        Request::Load { .. } => return None,
        Request::Create { width, height, seed, options, reverse } => {
            library.create(Board::new(width, height).ok()?, seed, &options).map(|player| {
                *game = Some(GameCopy { player, reverse, position: None, unplayed: None });
                Response::Done
            })
        }
        Request::Play(play) => Ok(game.as_mut()?.run(&play)?),
        Request::Mark => {
            let GameCopy { player, position, .. } = game.as_mut()?;
            player.marks(&position.as_ref()?.view()).map(Response::Marks)
        }
        Request::Destroy => game.take()?.player.destroy(None).map(|()| Response::Done),
    };
    Some(result.unwrap_or_else(Response::Failed))
}

/// A game as far as its solver has been told.
struct GameCopy {
    player: NativePlayer,
    reverse: Reverse,
    position: Option<Position>,
    /// The last move of a run that was cut short. It waits, since its marks need the position before it.
    unplayed: Option<Direction>,
}

impl GameCopy {
    fn run(&mut self, play: &Play) -> Option<Response> {
        if let Some(diagram) = &play.start {
            self.position = diagram.parse().ok();
        }
        let position = self.position.as_mut()?;
        if let Some(direction) = self.unplayed.take() {
            self.reverse.advance(position, direction).1.ok()?;
        }
        position.place_fruit(Tile::new(play.fruit.0, play.fruit.1)).then_some(())?;

        let deadline = Instant::now() + Duration::from_micros(play.microseconds);
        let mut moves = String::new();
        let stop = loop {
            let direction = match self.player.next_move(&position.view()) {
                Ok(Some(direction)) => direction,
                Ok(None) => break Some(Stop::GaveUp),
                Err(error) => break Some(Stop::Failed(error)),
            };
            moves.push(direction.letter());
            if moves.len() as u64 >= play.most_moves || Instant::now() >= deadline {
                self.unplayed = Some(direction);
                break None;
            }
            if self.reverse.advance(position, direction).1 != Ok(Step::Moved) {
                break None;
            }
        };
        Some(Response::Run(moves, stop))
    }
}

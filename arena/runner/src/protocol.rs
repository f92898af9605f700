//! What passes through a worker's pipes: JSON lines to and from the supervisor, and the lines that its solver prints.
//!
//! The supervisor and the worker are the same build, so their lines may change freely.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::ops::Range;
use std::path::PathBuf;
use std::time::Duration;

use arena_game::{Fault, Rules};
use arena_results::{GameSet, Limits};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use solver_api::abi::RawMark;
use solver_api::{Mark, Tile};

use crate::call_times::CallTimes;
use crate::journal::Heartbeat;
use crate::os::{Policy, Trace};
use crate::solver::{Location, SolverInfo};

/// The one argument that makes the arena's executable a worker.
pub const WORKER_ARGUMENT: &str = "--worker";

/// There is room for several marks on each tile of the largest board. A plugin can write to the pipe too, so there has
/// to be a limit.
const LONGEST_LINE: u64 = 64 << 20;
const LONGEST_PRINTED_LINE: u64 = 8192;

/// The first line to a process that was started with [`WORKER_ARGUMENT`].
#[derive(Serialize, Deserialize)]
pub(crate) enum Role {
    /// It answers `Loaded` or `Failed`.
    Worker(Box<Startup>),
    /// A worker's child, which is told nothing of the seed. It answers [`Confined`].
    Child(Launch),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Startup {
    pub launch: Launch,
    pub journal: PathBuf,
    pub config: WorkerConfig,
}

/// Which solver to run, and how to confine it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Launch {
    pub solver: Location,
    pub policy: Policy,
}

impl Launch {
    /// Whether the solver runs in a child of the worker, and not in the worker itself.
    pub fn needs_child(&self) -> bool {
        self.policy.is_sealed() || matches!(self.solver, Location::Program(_))
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Confined {
    /// What the sandbox cannot prevent on this system.
    pub sandbox_gap: Option<String>,
}

/// What all of a worker's games have in common.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct WorkerConfig {
    pub rules: Rules,
    pub options: BTreeMap<String, String>,
    /// Whether a panic also prints its usual message, and a backtrace if `RUST_BACKTRACE` asks for one.
    pub print_panics: bool,
    pub move_timeout: Option<Duration>,
    pub game_timeout: Option<Duration>,
    pub fuel: Option<u64>,
    pub memory: u64,
    /// Whether to report the time of each call to `next_move`.
    pub profile: bool,
    /// Whether a program's malformed mark is a fault. If not, it is dropped.
    pub strict_marks: bool,
    /// Whether to report what the sandbox refuses a program. That makes each of its system calls slow.
    pub trace_denials: bool,
    /// If given, the worker only compiles its portable plugin into this file, and answers `Done` or `Failed`.
    pub compile_into: Option<PathBuf>,
}

impl WorkerConfig {
    pub fn new(rules: Rules, options: BTreeMap<String, String>, limits: Limits) -> Self {
        Self {
            rules,
            options,
            print_panics: false,
            move_timeout: limits.move_timeout,
            game_timeout: limits.game_timeout,
            fuel: limits.fuel,
            memory: limits.memory,
            profile: false,
            strict_marks: false,
            trace_denials: false,
            compile_into: None,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Order {
    /// Make a solver, to see whether it refuses, and play nothing.
    TryCreate,
    /// Play the games at these places in the set.
    Play { games: GameSet, indices: Range<u64> },
    /// Play this game, report each turn, and pause after every `turns_at_once` of them.
    PlayWatched { game: u64, turns_at_once: u64 },
    /// Go on after `JournalFull` or `Paused`.
    Resume,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Reply {
    Loaded(Loaded),
    Traced(Trace),
    /// The order is carried out, and its games are in the journal.
    Done,
    /// The journal must be read before the worker is told to resume.
    JournalFull,
    Turn {
        direction: Option<u32>,
        marks: Vec<WireMark>,
        keeps_cycle: bool,
    },
    /// A watched game waits to be resumed.
    Paused,
    /// The calls since the last such reply, in a batch that is profiled.
    CallTimes(CallTimes),
    /// The text of a panic, which the plugin may yet catch.
    Panic {
        text: String,
        at: Heartbeat,
    },
    /// A program has written something that is not the answer, for which the worker still waits.
    NoAnswer {
        why: String,
        at: Heartbeat,
    },
    /// The solver did not load, or a call into it failed. The worker exits after this reply.
    Failed(CallError),
}

/// What a worker knows once its solver has loaded.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Loaded {
    pub info: SolverInfo,
    /// What the sandbox cannot prevent on this system.
    pub sandbox_gap: Option<String>,
}

/// How a call into a solver can fail and still return to the worker.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum CallError {
    /// A native plugin panicked. The text has been sent before.
    NativePanic,
    /// A portable plugin panicked, with this text.
    PortablePanic(String),
    /// A portable plugin was stopped. The words complete "the solver …", and the name of the call will follow them.
    Stopped(Fault, String),
    /// Why it will not play this game or, if it is still loading, why it is no solver.
    Refused(String),
    BadMove(u32),
    /// What the worker's child did, in words that complete "the solver …".
    Child(Fault, String),
    /// It returned, but too late.
    Timeout(TimeLimit),
    /// No call failed, but the game reached `LONGEST_STALL`, which is lower than its stall limit.
    EndlessStall,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum TimeLimit {
    Call(Duration),
    /// It holds for all the calls of a game together.
    Game(Duration),
}

/// An owned [`RawMark`].
#[derive(Clone, Serialize, Deserialize)]
#[serde(into = "MarkFields", from = "MarkFields")]
pub(crate) struct WireMark {
    pub kind: u32,
    pub tile: (i32, i32),
    pub number: i64,
    pub text: String,
}

/// A mark is sent without the names of its fields, since a turn can have thousands.
type MarkFields = (u32, i32, i32, i64, String);

impl From<WireMark> for MarkFields {
    fn from(WireMark { kind, tile: (x, y), number, text }: WireMark) -> Self {
        (kind, x, y, number, text)
    }
}

impl From<MarkFields> for WireMark {
    fn from((kind, x, y, number, text): MarkFields) -> Self {
        Self { kind, tile: (x, y), number, text }
    }
}

impl WireMark {
    /// Nothing for a kind that this arena does not know.
    pub fn into_mark(self) -> Option<(Tile, Mark)> {
        let Self { kind, tile: (x, y), number, text } = self;
        let mark = match kind {
            RawMark::ROUTE => Mark::Route,
            RawMark::CYCLE => Mark::Cycle,
            RawMark::RING => Mark::Ring(number.try_into().ok()?),
            RawMark::NUMBER => Mark::Number(number),
            RawMark::NOTE => Mark::Note(text),
            _ => return None,
        };
        Some((Tile::new(x, y), mark))
    }
}

pub(crate) fn send(mut pipe: impl Write, message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    pipe.write_all(&line)
}

/// The next message, unless the other side has gone or has sent something else.
pub(crate) fn receive<T: DeserializeOwned>(pipe: &mut impl BufRead) -> Option<T> {
    let mut line = Vec::new();
    pipe.take(LONGEST_LINE).read_until(b'\n', &mut line).ok()?;
    serde_json::from_slice(&line).ok()
}

/// Calls `visit` with each printed line and its line break, until `output` ends or fails. A long line comes in pieces.
pub(crate) fn for_each_line(output: impl Read, mut visit: impl FnMut(&[u8])) {
    let mut output = BufReader::new(output);
    let mut line = Vec::new();
    while (&mut output).take(LONGEST_PRINTED_LINE).read_until(b'\n', &mut line).is_ok_and(|length| length > 0) {
        visit(&line);
        line.clear();
    }
}

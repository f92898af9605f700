//! One side of a ratio: a whole process, timed from its start to its end.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX};
use std::ffi::OsString;
use std::fs;
use std::hint::black_box;
use std::io::read_to_string;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use arena_game::{Game, Rules};
use serde_json::Value;
use solver_api::{Board, Setup, Solver};
use wait4::Wait4;

use crate::program;
use crate::random::Random;

#[derive(Clone)]
pub struct Side {
    work: Work,
    games: u32,
    cores: usize,
    quantity: Quantity,
    /// Makes this file, unmeasured, unless it is there.
    preparation: Option<(Box<Self>, PathBuf)>,
    /// A folder that is removed, unmeasured, before each run.
    leftovers: Option<PathBuf>,
}

#[derive(Clone)]
enum Work {
    Program(PathBuf, Vec<OsString>),
    /// `random` and the game compiled into one loop.
    StaticLoop,
    /// The benchmark's own program, sent the lines of this file with no arena between.
    BarePipe(PathBuf),
    /// No work, but an amount of memory to compare with.
    Bytes(u64),
    /// An outside program that this flag would have given.
    Lacking(&'static str),
}

#[derive(Clone, Copy)]
pub enum Quantity {
    TimePerGame,
    TimePerMove,
    Time,
    /// Of the largest process.
    PeakMemory,
}

/// The file of this name that a release build of the workspace makes.
fn built(name: &str) -> PathBuf {
    static MESSAGES: LazyLock<Vec<Value>> = LazyLock::new(|| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["build", "--quiet", "--release", "--workspace", "--message-format=json-render-diagnostics"]);
        let output = cargo.current_dir(env!("CARGO_MANIFEST_DIR")).stderr(Stdio::inherit()).output();
        let messages = output.expect("cargo starts").stdout;
        serde_json::Deserializer::from_slice(&messages).into_iter().flatten().collect()
    });
    let files = MESSAGES.iter().filter_map(|message| message["filenames"].as_array()).flatten();
    files.filter_map(Value::as_str).map(PathBuf::from).find(|file| file.ends_with(name)).expect("the workspace builds")
}

fn arena() -> PathBuf {
    built(&format!("snake-arena{EXE_SUFFIX}"))
}

/// A stock solver's library.
pub fn plugin(stock: &str) -> OsString {
    built(&format!("{DLL_PREFIX}solver_{}{DLL_SUFFIX}", stock.replace('-', "_"))).into()
}

fn words(text: &str) -> impl Iterator<Item = OsString> {
    text.split_whitespace().map(OsString::from)
}

impl Side {
    fn new(work: Work, games: u32) -> Self {
        Self { work, games, cores: 1, quantity: Quantity::TimePerGame, preparation: None, leftovers: None }
    }

    /// A batch, with as many jobs as it is given cores.
    pub fn run(solver: impl Into<OsString>, side: u32, games: u32) -> Self {
        let arguments = words(&format!("run --format json --size {side} -n {games}")).chain([solver.into()]).collect();
        Self::new(Work::Program(arena(), arguments), games)
    }

    pub fn report(file: &Path, games: u32) -> Self {
        Self::new(Work::Program(arena(), vec!["report".into(), file.into()]), games)
    }

    pub fn command(name: &str) -> Self {
        Self::new(Work::Program(arena(), vec![name.into()]), 1)
    }

    pub fn bytes(bytes: u64) -> Self {
        Self::new(Work::Bytes(bytes), 1).giving(Quantity::PeakMemory)
    }

    pub fn outside(program: Option<&Path>, flag: &'static str, arguments: &str, games: u32) -> Self {
        Self::new(
            program.map_or(Work::Lacking(flag), |path| Work::Program(path.into(), words(arguments).collect())),
            games,
        )
    }

    pub fn static_loop(games: u32) -> Self {
        Self::new(Work::StaticLoop, games)
    }

    pub fn bare_pipe(transcript: &Path, games: u32) -> Self {
        Self::new(Work::BarePipe(transcript.into()), games)
    }

    /// The same command, given to another build of the arena.
    pub fn by_arena(self, arena: Option<&Path>, flag: &'static str) -> Self {
        let work = match (arena, self.work) {
            (Some(arena), Work::Program(_, arguments)) => Work::Program(arena.into(), arguments),
            _ => Work::Lacking(flag),
        };
        Self { work, ..self }
    }

    pub fn with(mut self, more: impl IntoIterator<Item: Into<OsString>>) -> Self {
        if let Work::Program(_, arguments) = &mut self.work {
            arguments.extend(more.into_iter().map(Into::into));
        }
        self
    }

    pub fn after(self, preparation: Self, makes: PathBuf) -> Self {
        Self { preparation: Some((preparation.into(), makes)), ..self }
    }

    pub fn without(self, leftovers: PathBuf) -> Self {
        Self { leftovers: Some(leftovers), ..self }
    }

    pub fn on_cores(self, cores: usize) -> Self {
        Self { cores, ..self }
    }

    pub fn giving(self, quantity: Quantity) -> Self {
        Self { quantity, ..self }
    }

    pub fn lacks(&self) -> Option<&'static str> {
        match self.work {
            Work::Lacking(flag) => Some(flag),
            _ if std::thread::available_parallelism().is_ok_and(|cores| cores.get() < self.cores) => Some("cores"),
            _ => None,
        }
    }

    pub fn measure(&self) -> Result<f64> {
        if let Some((preparation, _)) = self.preparation.as_ref().filter(|(_, file)| !file.exists()) {
            preparation.measure()?;
        }
        self.leftovers.iter().filter(|folder| folder.exists()).try_for_each(fs::remove_dir_all)?;
        // A thread of its own, so that the pinning ends with it.
        std::thread::scope(|scope| scope.spawn(|| self.measure_pinned()).join().expect("measuring does not panic"))
    }

    fn measure_pinned(&self) -> Result<f64> {
        pin_to_cores(self.cores)?;
        let transcript = if let Work::BarePipe(file) = &self.work { fs::read(file)? } else { Vec::new() };
        let lines: Vec<_> = transcript.split_inclusive(|&byte| byte == b'\n').collect();
        let started = Instant::now();
        let (output, peak_bytes) = match &self.work {
            Work::Program(program, arguments) => execute(Command::new(program).args(arguments))?,
            Work::Bytes(bytes) => (String::new(), *bytes),
            Work::BarePipe(_) => program::converse(&lines).map(|()| (String::new(), 0))?,
            _ => {
                let share = || black_box(play_statically(self.games / self.cores as u32));
                std::thread::scope(|scope| (0..self.cores).for_each(|_| drop(scope.spawn(share))));
                (String::new(), 0)
            }
        };
        let seconds = started.elapsed().as_secs_f64();
        Ok(match self.quantity {
            Quantity::Time => seconds,
            Quantity::TimePerGame => seconds / f64::from(self.games),
            Quantity::TimePerMove => {
                let moves = serde_json::from_str::<Value>(&output)?["solvers"][0]["avg_moves"].as_f64();
                seconds / f64::from(self.games) / moves.context("the report has no avg_moves")?
            }
            Quantity::PeakMemory => peak_bytes as f64,
        })
    }

    pub fn show(&self, value: f64) -> String {
        if let Quantity::PeakMemory = self.quantity {
            return format!("{:.1} MiB", value / f64::from(1 << 20));
        }
        let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
        let (scale, unit) = units.into_iter().find(|&(scale, _)| value >= scale).unwrap_or((1e-9, "ns"));
        format!("{:.*} {unit}", 2 - (value / scale).log10().clamp(0.0, 2.0) as usize, value / scale)
    }
}

fn execute(command: &mut Command) -> Result<(String, u64)> {
    // A child's peak memory starts at that of this process, which has held a whole transcript.
    fs::write("/proc/self/clear_refs", "5").context("cannot reset the peak memory")?;
    let mut child = command.stdout(Stdio::piped()).spawn().with_context(|| format!("cannot start {command:?}"))?;
    let output = read_to_string(child.stdout.take().context("stdout is piped")?)?;
    let ended = child.wait4()?;
    ensure!(ended.status.success(), "{command:?} ended with {}", ended.status);
    Ok((output, ended.rusage.maxrss))
}

/// The total score of the games that `run random` plays.
fn play_statically(games: u32) -> usize {
    let (rules, mut total) = (black_box(Rules::new(Board::new(10, 10).expect("a valid size"), 1)), 0);
    for number in 0..games {
        let mut game = Game::new(&rules, number.into());
        let mut solver: Random =
            Setup::new(rules.board).with_seed(game.seeds().solver()).build().expect("random plays any board");
        while let Some(direction) = solver.next_move(&game.position().view())
            && game.step(direction).is_none()
        {}
        total += game.position().score();
    }
    total
}

/// Confines this thread, and the processes that it starts, to `count` cores.
#[cfg(target_os = "linux")]
fn pin_to_cores(count: usize) -> Result<()> {
    use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

    let (allowed, mut chosen) = (sched_getaffinity(None)?, CpuSet::new());
    (0..CpuSet::MAX_CPU).rev().filter(|&core| allowed.is_set(core)).take(count).for_each(|core| chosen.set(core));
    Ok(sched_setaffinity(None, &chosen)?)
}

#[cfg(not(target_os = "linux"))]
fn pin_to_cores(_count: usize) -> Result<()> {
    anyhow::bail!("this benchmark pins processes to cores, which it can do on Linux only")
}

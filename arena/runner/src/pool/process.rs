//! A worker as a process: its pipes, its journal and the threads that listen to it.

use std::io::{self, BufReader, Read};
use std::path::PathBuf;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, Once, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use arena_game::Rules;
use arena_results::Limits;
use serde::Serialize;

use super::failure::{Exit, Symptom, WorkerKind};
use super::output::{AbortCause, Relay};
use super::watchdog::{Overrun, Sample, Watchdog};
use crate::host::{Host, Warning};
use crate::journal::{Heartbeat, Journal};
use crate::os::{self, Confinement, Policy, ProcessTree, Scratch};
use crate::protocol::{self, Launch, Reply, Role, Startup, WORKER_ARGUMENT, WorkerConfig, for_each_line};
use crate::solver::{Entrant, Location, Source};

const TIME_TO_EXIT: Duration = Duration::from_millis(500);

/// What a worker is started for.
pub(crate) struct Assignment<'a> {
    pub source: &'a Source,
    pub config: WorkerConfig,
    pub limits: Limits,
}

impl<'a> Assignment<'a> {
    pub fn new(entrant: &'a Entrant, rules: &Rules, limits: Limits) -> Self {
        let config = WorkerConfig::new(rules.clone(), entrant.entry.options.clone(), limits);
        Self { source: &entrant.source, config, limits }
    }

    fn kind(&self) -> WorkerKind {
        WorkerKind {
            is_program: self.source.is_program(),
            is_compiler: self.config.compile_into.is_some(),
            solver_can_kill: !self.limits.sealed && matches!(self.source, Source::Native(_) | Source::Program(_)),
        }
    }

    fn launch(&self, scratch: Option<PathBuf>) -> Launch {
        let confinement = if self.limits.sealed && !self.source.is_portable() {
            let readable = self.source.readable_when_sealed(self.limits);
            Confinement::Sealed { readable: readable.into_iter().map(Into::into).collect() }
        } else if self.limits.sandbox {
            Confinement::Sandboxed
        } else {
            Confinement::Unconfined
        };
        let policy = Policy {
            confinement,
            may_start_programs: self.source.is_program(),
            scratch: scratch.map(Into::into),
            may_open_files: matches!(self.source, Source::Native(_) | Source::Program(_)),
        };
        let mut solver = self.source.location(self.config.profile && !policy.is_sealed());
        if let Location::Program(command) = &mut solver {
            command.fit_jvm(self.limits.memory, policy.scratch.as_deref());
        }
        Launch { solver, policy }
    }
}

/// A program's scratch folder, with its size when it was last measured.
struct MeteredScratch {
    folder: Scratch,
    bytes: u64,
    next_measuring: Instant,
}

impl MeteredScratch {
    /// Many programs need none, so they all play on if none can be made.
    fn new(host: &dyn Host) -> Option<Self> {
        static WARNING: Once = Once::new();
        let warn = |error: io::Error| {
            WARNING.call_once(|| host.warn(Warning::NoScratch { parent: Scratch::parent(), cause: error.kind() }));
        };
        Some(Self { folder: Scratch::new().map_err(warn).ok()?, bytes: 0, next_measuring: Instant::now() })
    }

    /// A folder of many files is measured less often, so that measuring takes a small share of a core.
    fn bytes(&mut self, tree: &ProcessTree) -> u64 {
        let started = Instant::now();
        if started >= self.next_measuring {
            self.bytes = self.folder.bytes().saturating_add(tree.deleted_bytes(&self.folder.path()));
            self.next_measuring = Instant::now() + (started.elapsed() * 50).min(Duration::from_millis(500));
        }
        self.bytes
    }
}

/// A reply from a worker, or the sign that there will be no more.
pub(super) type Message = Result<Reply, Symptom>;

/// The last [`Reply::NoAnswer`] of the current order.
type NoAnswer = Mutex<Option<(String, Heartbeat)>>;

/// The process is killed when this is dropped or the arena dies. On Linux the end of the spawning thread kills it too.
pub(super) struct Process {
    pub journal: Journal,
    pub limits: Limits,
    child: Child,
    tree: ProcessTree,
    scratch: Option<MeteredScratch>,
    kind: WorkerKind,
    has_ended: bool,
    /// Closing this tells the worker to exit.
    orders: Option<ChildStdin>,
    watchdog: Watchdog,
    no_answer: Arc<NoAnswer>,
    /// Its memory when its limits were last checked.
    pub resident_bytes: u64,
    /// Once it has been asked to exit, this is when it will be killed.
    exit_deadline: Option<Instant>,
    relay: Arc<Relay>,
    /// Receives one value, once the worker's output has ended.
    output_ended: Receiver<Option<AbortCause>>,
}

impl Process {
    /// Starts a worker. `on_message` is called on another thread.
    pub fn spawn(
        assignment: &Assignment,
        host: Arc<dyn Host>,
        on_message: impl Fn(Message) + Send + 'static,
    ) -> io::Result<Self> {
        let journal = Journal::new()?;
        let kind = assignment.kind();
        let scratch = kind.is_program.then(|| MeteredScratch::new(&*host)).flatten();
        let launch = assignment.launch(scratch.as_ref().map(|scratch| scratch.folder.path()));
        let mut command = Command::new(os::own_executable()?);
        command.arg(WORKER_ARGUMENT).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        if let Source::Native(file) = assignment.source {
            command.envs(file.environment());
        }
        let mut child = os::name_as_arena(&mut command).spawn()?;
        let streams = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (Some(orders), Some(replies), Some(printed)) = streams else { unreachable!("all three are piped") };
        let (end_output, output_ended) = mpsc::channel();
        let mut process = Self {
            journal,
            limits: assignment.limits,
            tree: ProcessTree::of(&child, launch.needs_child())?,
            child,
            scratch,
            kind,
            has_ended: false,
            orders: Some(orders),
            watchdog: Watchdog::new(assignment.limits, kind.is_program),
            no_answer: Arc::default(),
            resident_bytes: 0,
            exit_deadline: None,
            relay: Relay::new(host, assignment.source.clone()).into(),
            output_ended,
        };
        let (no_answer, relay) = (process.no_answer.clone(), process.relay.clone());
        thread::Builder::new().spawn(move || read_replies(replies, &no_answer, on_message))?;
        // A traced program has said all this before.
        let is_muted = assignment.config.trace_denials;
        let listen = move || {
            if is_muted {
                for_each_line(printed, |_| {});
                return None;
            }
            relay.pass_on(printed)
        };
        thread::Builder::new().spawn(move || end_output.send(listen()))?;

        let startup = Startup { launch, journal: process.journal.path(), config: assignment.config.clone() };
        process.send(&Role::Worker(startup.into()));
        Ok(process)
    }

    /// Sending fails only if the worker is dead, and then the end of its replies is reported in any case.
    pub fn send(&mut self, message: &impl Serialize) {
        self.watchdog.reset();
        self.tree.begin_order();
        *self.no_answer.lock().unwrap_or_else(PoisonError::into_inner) = None;
        let _ = self.orders.as_ref().map(|pipe| protocol::send(pipe, message));
    }

    /// A worker that `is_waiting` for the supervisor may wait for any time.
    pub fn check_limits(&mut self, is_waiting: bool) -> Option<Overrun> {
        self.relay.release_if_survived();
        if !is_waiting {
            self.tree.review_cores();
        }
        let scratch_bytes = self.scratch.as_mut().map_or(0, |scratch| scratch.bytes(&self.tree));
        let heartbeat = self.journal.heartbeat();
        let usage = self.tree.sample();
        self.resident_bytes = usage.map_or(0, |usage| usage.resident_bytes);
        // If the worker went on to another call while it was measured, the usage may belong to either.
        if is_waiting || self.journal.heartbeat() != heartbeat {
            self.watchdog.reset();
        }
        let mut overrun = self.watchdog.check(Sample { at: Instant::now(), heartbeat, usage, scratch_bytes })?;
        if let Overrun::Time { why_no_answer, .. } = &mut overrun {
            let no_answer = self.no_answer.lock().unwrap_or_else(PoisonError::into_inner).clone();
            *why_no_answer = no_answer.filter(|(_, at)| *at == heartbeat).map(|(why, _)| why);
        }
        Some(overrun)
    }

    pub fn kill(&mut self) {
        if !self.has_ended {
            self.tree.kill();
        }
    }

    /// Gives a worker that is not playing a moment to exit by itself, which flushes what its solver has printed.
    pub fn ask_to_exit(&mut self) {
        self.orders = None;
        self.exit_deadline = Some(Instant::now() + TIME_TO_EXIT);
    }

    pub fn is_past_exit_deadline(&self) -> bool {
        self.exit_deadline.is_some_and(|deadline| deadline <= Instant::now())
    }

    /// Kills the worker, once any time to exit has passed, and waits for it and for the end of its output.
    pub fn stop(&mut self) -> Exit {
        let time_left = self.exit_deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        let ended = time_left.and_then(|time| self.output_ended.recv_timeout(time).ok());
        self.kill();
        self.has_ended = true;
        let status = self.child.wait().ok();
        // Outside the sandbox, a process that the plugin started may keep the pipe open.
        let abort_cause = ended.or_else(|| self.output_ended.recv_timeout(Duration::from_millis(500)).ok()).flatten();
        Exit { status, abort_cause, heartbeat: self.journal.heartbeat(), kind: self.kind }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if !self.has_ended {
            self.stop();
        }
    }
}

fn read_replies(replies: impl Read, no_answer: &NoAnswer, on_message: impl Fn(Message)) {
    let mut replies = BufReader::new(replies);
    let mut panic = None;
    let error = loop {
        match protocol::receive(&mut replies) {
            Some(Reply::Panic { text, at }) => panic = Some((text, at)),
            Some(Reply::NoAnswer { why, at }) => {
                *no_answer.lock().unwrap_or_else(PoisonError::into_inner) = Some((why, at));
            }
            Some(Reply::Failed(error)) => break Some(error),
            Some(reply) => {
                panic = None;
                on_message(Ok(reply));
            }
            None => break None,
        }
    };
    on_message(Err(Symptom::Disconnected { panic, error }));
}

//! The supervisor's side of the workers: starting them, enforcing their limits, and turning what they do into events.
//!
//! A [`ProcessPool`] has any number of workers, and one stream of events. Each worker is a `process`, which has a `watchdog`
//! and passes on its solver's `output`. Its `handle` makes the events. When it fails, `failure` and `denial` say why.

mod denial;
mod failure;
mod handle;
mod output;
mod process;
mod watchdog;

use std::collections::{BTreeMap, VecDeque};
use std::mem;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Once};
use std::time::{Duration, Instant};

use arena_game::GameRecord;

use self::denial::Denials;
pub(crate) use self::failure::Failure;
use self::failure::{OVERWROTE, Symptom};
pub(crate) use self::handle::Event;
pub use self::handle::Turn;
use self::handle::WorkerHandle;
pub(crate) use self::process::Assignment;
use self::process::{Message, Process};
pub(crate) use self::watchdog::SAMPLE_PERIOD;
pub use self::watchdog::time_to_load;
use crate::error::RunError;
use crate::host::Host;
use crate::os::{self, Scratch};
use crate::protocol::{Loaded, Order, WorkerConfig};

/// Workers are numbered as they are started, and no number is used twice.
pub(crate) type WorkerId = u64;

/// A waiting worker has only its memory checked, and only in one of this many rounds.
const ROUNDS_PER_IDLE_CHECK: u64 = 50;

/// What a supervisor can do with workers. [`ProcessPool`] does it with processes, and tests do it with scripts.
pub(crate) trait WorkerPool {
    /// The new worker may be sent an order at once.
    fn start(&mut self, assignment: &Assignment) -> Result<WorkerId, RunError>;

    fn send(&mut self, worker: WorkerId, order: Order);

    /// The next event, if there is one within `wait`. Limits are enforced only while this is called.
    fn next_event(&mut self, wait: Duration) -> Option<(WorkerId, Event)>;

    /// Ends a worker. There are no more events from it.
    fn dismiss(&mut self, worker: WorkerId);

    /// Whether the machine lacks room for two more workers like the largest so far.
    fn is_short_of_memory(&self) -> bool;

    /// Ends every worker, and returns the games that each had finished and not yet reported.
    fn dismiss_all(&mut self) -> Vec<(WorkerId, Vec<GameRecord>)>;
}

pub(crate) struct ProcessPool {
    host: Arc<dyn Host>,
    workers: BTreeMap<WorkerId, WorkerHandle>,
    /// Dismissed workers, oldest first. They exit while the pool goes on, and dropping one waits for that.
    exiting: VecDeque<Process>,
    started: WorkerId,
    sender: Sender<(WorkerId, Message)>,
    messages: Receiver<(WorkerId, Message)>,
    /// The limits that were found broken at the last check, which are dealt with before any other message.
    overruns: VecDeque<(WorkerId, Message)>,
    checked: Instant,
    rounds_checked: u64,
}

impl ProcessPool {
    pub fn new(host: &Arc<dyn Host>) -> Self {
        static TIDYING: Once = Once::new();
        TIDYING.call_once(Scratch::remove_abandoned);
        let (sender, messages) = mpsc::channel();
        Self {
            host: host.clone(),
            workers: BTreeMap::new(),
            exiting: VecDeque::new(),
            started: 0,
            sender,
            messages,
            overruns: VecDeque::new(),
            checked: Instant::now(),
            rounds_checked: 0,
        }
    }

    fn check_limits(&mut self) {
        self.checked = Instant::now();
        self.rounds_checked += 1;
        self.exiting.retain(|process| !process.is_past_exit_deadline());
        for (&id, worker) in &mut self.workers {
            let is_due = !worker.is_waiting || (self.rounds_checked + id).is_multiple_of(ROUNDS_PER_IDLE_CHECK);
            if is_due && let Some(overrun) = worker.process.check_limits(worker.is_waiting) {
                worker.process.kill();
                self.overruns.push_back((id, Err(Symptom::OverLimit(overrun))));
            }
        }
    }
}

impl WorkerPool for ProcessPool {
    fn start(&mut self, assignment: &Assignment) -> Result<WorkerId, RunError> {
        let id = self.started;
        self.started += 1;
        let spawn = || {
            let sender = self.sender.clone();
            Process::spawn(assignment, self.host.clone(), move |message| drop(sender.send((id, message))))
        };
        let process = spawn().or_else(|_| {
            // The system may be out of processes or descriptors, and dismissed workers still hold some.
            self.exiting.clear();
            spawn()
        });
        let process = process.map_err(RunError::StartWorker)?;
        self.workers.insert(id, WorkerHandle::new(process, assignment.config.rules.clone()));
        Ok(id)
    }

    fn send(&mut self, worker: WorkerId, order: Order) {
        if let Some(worker) = self.workers.get_mut(&worker) {
            worker.send(order);
        }
    }

    fn next_event(&mut self, wait: Duration) -> Option<(WorkerId, Event)> {
        if self.overruns.is_empty() && self.checked.elapsed() >= SAMPLE_PERIOD {
            self.check_limits();
        }
        let (id, message) = self.overruns.pop_front().or_else(|| self.messages.recv_timeout(wait).ok())?;
        match self.workers.get_mut(&id)?.receive(message) {
            Ok(event) => Some((id, event)),
            Err(symptom) => Some((id, self.workers.remove(&id)?.stop(symptom))),
        }
    }

    fn dismiss(&mut self, worker: WorkerId) {
        if let Some(mut worker) = self.workers.remove(&worker).filter(|worker| worker.is_waiting) {
            worker.process.ask_to_exit();
            self.exiting.push_back(worker.process);
        }
    }

    fn is_short_of_memory(&self) -> bool {
        let largest = self.workers.values().map(|worker| worker.process.resident_bytes).max().unwrap_or(0);
        os::available_memory().is_some_and(|available| available < 2 * largest)
    }

    fn dismiss_all(&mut self) -> Vec<(WorkerId, Vec<GameRecord>)> {
        // Telling all the workers before waiting for any lets them end side by side.
        for WorkerHandle { process, is_waiting, .. } in self.workers.values_mut() {
            if *is_waiting { process.ask_to_exit() } else { process.kill() }
        }
        mem::take(&mut self.workers).into_iter().map(|(id, worker)| (id, worker.dismiss())).collect()
    }
}

impl Drop for ProcessPool {
    fn drop(&mut self) {
        self.dismiss_all();
    }
}

/// A pool of one worker, for work that waits on each event in turn.
pub(crate) struct SingleWorker {
    host: Arc<dyn Host>,
    pool: ProcessPool,
    id: WorkerId,
}

impl SingleWorker {
    pub fn spawn(host: &Arc<dyn Host>, assignment: &Assignment) -> Result<Self, RunError> {
        let mut pool = ProcessPool::new(host);
        let id = pool.start(assignment)?;
        Ok(Self { host: host.clone(), pool, id })
    }

    /// Starts a worker, and waits until its solver has loaded.
    pub fn start(host: &Arc<dyn Host>, assignment: &Assignment) -> Result<(Self, Loaded), RunError> {
        let mut worker = Self::spawn(host, assignment)?;
        let failure = match worker.next_event()? {
            Event::Loaded(loaded) => return Ok((worker, loaded)),
            Event::Failed { failure, .. } => failure,
            _ => return Err(RunError::Unloadable(format!("it {OVERWROTE} while loading"))),
        };
        let mut error = failure.clone().into_load_error("it");
        if let RunError::Unloadable(reason) = &mut error
            && failure.may_be_a_denial()
            && assignment.source.is_program()
            && assignment.limits.sandbox
        {
            let remedy = Self::denials(host, assignment)?.remedy(reason, assignment.limits);
            reason.extend(remedy.map(|remedy| format!("; {remedy}")));
        }
        Err(error)
    }

    /// What the sandbox refuses a program that does not load. If it loads this time, the sandbox was not the cause.
    fn denials(host: &Arc<dyn Host>, assignment: &Assignment) -> Result<Denials, RunError> {
        let config = WorkerConfig { trace_denials: true, ..assignment.config.clone() };
        let mut worker = Self::spawn(host, &Assignment { config, ..*assignment })?;
        let mut denials = Denials::default();
        loop {
            match worker.next_event()? {
                Event::Traced(trace) => denials.add(trace),
                Event::Loaded(_) => return Ok(Denials::default()),
                _ => return Ok(denials),
            }
        }
    }

    /// Why the solver will not play this board with these options. A fault is no refusal: the batch will record it.
    pub fn refusal(mut self) -> Result<Option<String>, RunError> {
        self.send(Order::TryCreate);
        Ok(match self.next_event()? {
            Event::Failed { failure: Failure::Refused(reason), .. } => Some(reason),
            _ => None,
        })
    }

    pub fn send(&mut self, order: Order) {
        self.pool.send(self.id, order);
    }

    /// Waits for the next event. It must not be called again after [`Event::Failed`].
    pub fn next_event(&mut self) -> Result<Event, RunError> {
        while !self.host.is_cancelled() {
            if let Some((_, event)) = self.pool.next_event(SAMPLE_PERIOD) {
                return Ok(event);
            }
        }
        Err(RunError::Cancelled)
    }
}

//! Any number of workers, with one stream of events.

use std::collections::{BTreeMap, VecDeque};
use std::mem;
use std::ops::ControlFlow;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Once};
use std::time::{Duration, Instant};

use arena_game::GameRecord;

use super::event::Event;
use super::failure::Symptom;
use super::handle::WorkerHandle;
use super::process::{Assignment, Message, Process};
use super::watchdog::SAMPLE_PERIOD;
use crate::error::RunError;
use crate::host::Host;
use crate::os::{self, Scratch};
use crate::protocol::Order;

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
            ControlFlow::Continue(event) => Some((id, event)),
            ControlFlow::Break((symptom, games)) => Some((id, self.workers.remove(&id)?.stop(symptom, games))),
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

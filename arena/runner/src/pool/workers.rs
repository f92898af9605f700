//! Any number of workers, with one stream of events.

use std::collections::{BTreeMap, VecDeque};
use std::mem;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use arena_game::GameRecord;

use super::event::Event;
use super::failure::Symptom;
use super::handle::Worker;
use super::process::{Assignment, Message, Process};
use super::watchdog::SAMPLE_PERIOD;
use crate::error::RunError;
use crate::host::Host;
use crate::protocol::Order;

/// Workers are numbered as they are started, and no number is used twice.
pub(crate) type WorkerId = u64;

/// What a supervisor can do with workers. [`Pool`] does it with processes, and tests do it with scripts.
pub(crate) trait Workers {
    /// The new worker may be sent an order at once.
    fn start(&mut self, assignment: &Assignment) -> Result<WorkerId, RunError>;

    fn send(&mut self, worker: WorkerId, order: Order);

    /// The next event, if there is one within `wait`. Limits are enforced only while this is called.
    fn next_event(&mut self, wait: Duration) -> Option<(WorkerId, Event)>;

    /// Ends a worker. There are no more events from it.
    fn dismiss(&mut self, worker: WorkerId);

    /// Ends every worker, and returns the games that each had finished and not yet reported.
    fn interrupt_all(&mut self) -> Vec<(WorkerId, Vec<GameRecord>)>;
}

pub(crate) struct Pool {
    host: Arc<dyn Host>,
    workers: BTreeMap<WorkerId, Worker>,
    started: WorkerId,
    sender: Sender<(WorkerId, Message)>,
    messages: Receiver<(WorkerId, Message)>,
    /// The limits that were found broken at the last check, which are dealt with before any other message.
    overruns: VecDeque<(WorkerId, Message)>,
    checked: Instant,
}

impl Pool {
    pub fn new(host: &Arc<dyn Host>) -> Self {
        let (sender, messages) = mpsc::channel();
        Self {
            host: host.clone(),
            workers: BTreeMap::new(),
            started: 0,
            sender,
            messages,
            overruns: VecDeque::new(),
            checked: Instant::now(),
        }
    }

    /// The watchdog takes a worker that has been idle for long to be stuck, so this ends those too, at no game's cost.
    fn check_limits(&mut self) {
        self.checked = Instant::now();
        for (&id, worker) in &mut self.workers {
            if let Some(overrun) = worker.process.check_limits() {
                worker.process.kill();
                self.overruns.push_back((id, Err(Symptom::OverLimit(overrun))));
            }
        }
    }

    /// Killing all the workers before waiting for any lets them end side by side.
    fn kill_all(&mut self) {
        self.workers.values_mut().for_each(|worker| worker.process.kill());
    }
}

impl Workers for Pool {
    fn start(&mut self, assignment: &Assignment) -> Result<WorkerId, RunError> {
        let id = self.started;
        self.started += 1;
        let sender = self.sender.clone();
        let on_message = move |message| drop(sender.send((id, message)));
        let process = Process::spawn(assignment, self.host.clone(), on_message).map_err(RunError::StartWorker)?;
        self.workers.insert(id, Worker::new(process, assignment.setting.rules));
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
        self.workers.remove(&worker);
    }

    fn interrupt_all(&mut self) -> Vec<(WorkerId, Vec<GameRecord>)> {
        self.kill_all();
        mem::take(&mut self.workers).into_iter().map(|(id, worker)| (id, worker.interrupt())).collect()
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.kill_all();
    }
}

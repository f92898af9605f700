//! A pool of one worker, for work that waits on each event in turn.

use std::sync::Arc;

use arena_game::Outcome;

use super::denial::Denials;
use super::event::Event;
use super::failure::Failure;
use super::process::Assignment;
use super::watchdog::SAMPLE_PERIOD;
use super::workers::{ProcessPool, WorkerId, WorkerPool};
use crate::error::RunError;
use crate::host::Host;
use crate::protocol::{Loaded, Order, WorkerConfig};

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
        let (mut reason, may_be_denied) = match worker.next_event()? {
            Event::Loaded(loaded) => return Ok((worker, loaded)),
            Event::Failed { failure: Failure::Unloadable(reason), .. } => (reason, true),
            Event::Failed { failure: Failure::Killed(what), .. } => {
                return Err(RunError::KilledWhileLoading(format!("it {what}")));
            }
            Event::Failed { failure: Failure::Fault(fault, what), .. } => {
                (format!("it {what}"), !Outcome::Fault(fault).is_over_limit())
            }
            _ => ("it overwrote the arena's memory while loading".into(), false),
        };
        if may_be_denied && assignment.source.is_program() && assignment.limits.sandbox {
            let remedy = Self::denials(host, assignment)?.remedy(&reason, assignment.limits);
            reason.extend(remedy.map(|remedy| format!("; {remedy}")));
        }
        Err(RunError::Unloadable(reason))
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

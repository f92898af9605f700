//! A pool of one worker, for work that waits on each event in turn.

use std::sync::Arc;

use super::event::Event;
use super::failure::Failure;
use super::process::Assignment;
use super::watchdog::SAMPLE_PERIOD;
use super::workers::{ProcessPool, WorkerId, WorkerPool};
use crate::error::RunError;
use crate::host::Host;
use crate::protocol::{Loaded, Order};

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
        let reason = match worker.next_event()? {
            Event::Loaded(loaded) => return Ok((worker, loaded)),
            Event::Failed { failure: Failure::Unloadable(reason), .. } => reason,
            Event::Failed { failure: Failure::Fault(_, what), .. } => format!("it {what}"),
            _ => "it overwrote the arena's memory while loading".into(),
        };
        Err(RunError::Unloadable(reason))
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

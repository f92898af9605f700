//! Asking questions of a solver before it plays.

use std::sync::Arc;

use crate::error::RunError;
use crate::host::Host;
use crate::pool::{Assignment, Event, Failure, SingleWorker};
use crate::protocol::{Loaded, Order};

/// A solver in a worker that plays no game, so that what is asked here leaves no trace in a batch.
pub(crate) struct Probe {
    pub loaded: Loaded,
    worker: SingleWorker,
}

impl Probe {
    pub fn start(host: &Arc<dyn Host>, assignment: &Assignment) -> Result<Self, RunError> {
        let (worker, loaded) = SingleWorker::start(host, assignment)?;
        Ok(Self { loaded, worker })
    }

    /// Why the solver will not play this board with these options. A fault is no refusal: the batch will record it.
    pub fn refusal(mut self) -> Result<Option<String>, RunError> {
        self.worker.send(Order::TryCreate);
        Ok(match self.worker.next_event()? {
            Event::Failed { failure: Failure::Refused(reason), .. } => Some(reason),
            _ => None,
        })
    }
}

use std::io;
use std::path::Path;
use std::process::Child;

use rustix::process::{Pid, Signal, kill_process};

use super::descendants::kill_with_descendants;
use super::meter::Meter;
use super::pairing::Pairing;
use crate::os::usage::Usage;

/// A worker and the processes that it starts, as the supervisor sees them.
pub(crate) struct ProcessTree {
    worker: Pid,
    has_descendants: bool,
    meter: Meter,
    pairing: Option<Pairing>,
}

impl ProcessTree {
    pub fn of(worker: &Child, has_descendants: bool) -> io::Result<Self> {
        let meter = Meter::new(worker.id(), has_descendants);
        let worker = Pid::from_child(worker);
        Ok(Self { worker, has_descendants, meter, pairing: has_descendants.then(|| Pairing::of(worker)).flatten() })
    }

    pub fn sample(&mut self) -> Option<Usage> {
        self.meter.sample()
    }

    pub fn begin_order(&mut self) {
        self.pairing.iter_mut().for_each(Pairing::start_window);
    }

    /// Decides whether the worker and its child should share a core. It is called often while they play.
    pub fn review_cores(&mut self) {
        self.pairing.iter_mut().for_each(|pairing| pairing.review(|| self.meter.find_descendants()));
    }

    /// The size of the files that were deleted from `folder`, and that the solver still has open.
    pub fn deleted_bytes(&self, folder: &Path) -> u64 {
        self.meter.deleted_bytes(folder)
    }

    /// The worker must not have been waited for.
    pub fn kill(&self) {
        if self.has_descendants {
            kill_with_descendants(self.worker.as_raw_pid().cast_unsigned());
        }
        let _ = kill_process(self.worker, Signal::KILL);
    }
}

use std::io;
use std::process::Child;

use rustix::process::{Pid, Signal, kill_process};

use super::descendants::kill_with_descendants;
use super::meter::Meter;
use crate::os::usage::Usage;

/// A worker and the processes that it starts, as the supervisor sees them.
pub(crate) struct ProcessTree {
    worker: Pid,
    has_descendants: bool,
    meter: Meter,
}

impl ProcessTree {
    pub fn of(worker: &Child, has_descendants: bool) -> io::Result<Self> {
        Ok(Self { worker: Pid::from_child(worker), has_descendants, meter: Meter::new(worker.id(), has_descendants) })
    }

    pub fn sample(&mut self) -> Option<Usage> {
        self.meter.sample()
    }

    /// The worker must not have been waited for.
    pub fn kill(&self) {
        if self.has_descendants {
            kill_with_descendants(self.worker.as_raw_pid().cast_unsigned());
        }
        let _ = kill_process(self.worker, Signal::KILL);
    }
}

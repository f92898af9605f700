//! On Unix, a worker and all that it starts share a process group. One that leaves the group is lost from sight.

use std::process::Child;
use std::time::Duration;
use std::{io, thread};

use rustix::process::{Pid, Signal, getpid, getppid, kill_process, kill_process_group, setsid};

use super::processes::{members_of_group, resident_bytes};
use crate::os::usage::Usage;

/// How long a worker may outlive the arena.
const PARENT_CHECK_PERIOD: Duration = Duration::from_millis(100);

/// A worker and the processes that it starts, as the supervisor sees them.
pub(crate) struct ProcessTree {
    worker: Pid,
    has_descendants: bool,
}

impl ProcessTree {
    pub fn of(worker: &Child, has_descendants: bool) -> io::Result<Self> {
        Ok(Self { worker: Pid::from_child(worker), has_descendants })
    }

    pub fn sample(&mut self) -> Option<Usage> {
        let mut bytes = resident_bytes(self.worker)?;
        if self.has_descendants {
            bytes += descendants(self.worker).filter_map(resident_bytes).sum::<u64>();
        }
        Some(Usage::of_memory_alone(bytes))
    }

    /// The worker must not have been waited for.
    pub fn kill(&self) {
        kill_with_group(self.worker);
    }
}

/// Has this process killed soon after its parent has died. If that has happened already, its pipes are closed.
pub(crate) fn tie_to_parent() -> io::Result<()> {
    let parent = getppid();
    let watch = move || {
        // An orphan is given another parent.
        while getppid() == parent {
            thread::sleep(PARENT_CHECK_PERIOD);
        }
        kill_with_group(getpid());
    };
    thread::Builder::new().spawn(watch).map(drop)
}

/// Puts this worker and all that it starts in a process group of their own. When the worker exits, it kills them.
pub(crate) fn lead_descendants() -> io::Result<()> {
    extern "C" fn on_exit() {
        kill_descendants();
    }

    setsid()?;
    // SAFETY: `on_exit` lives as long as the process, and does not call `exit`.
    unsafe { libc::atexit(on_exit) };
    Ok(())
}

/// Kills what this worker has started.
pub(crate) fn kill_descendants() {
    for process in descendants(getpid()) {
        let _ = kill_process(process, Signal::KILL);
    }
}

fn descendants(leader: Pid) -> impl Iterator<Item = Pid> {
    members_of_group(leader).into_iter().filter(move |&member| member != leader)
}

/// A group has the id of its leader, so a process that leads none is killed alone.
fn kill_with_group(process: Pid) {
    let _ = kill_process_group(process, Signal::KILL);
    let _ = kill_process(process, Signal::KILL);
}

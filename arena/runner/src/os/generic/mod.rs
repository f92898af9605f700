//! Systems other than Linux: no sandbox, and timeouts by the wall clock.

#[cfg(unix)]
#[cfg_attr(target_os = "linux", path = "processes/linux.rs")]
#[cfg_attr(target_os = "macos", path = "processes/macos.rs")]
#[cfg_attr(not(any(target_os = "linux", target_os = "macos")), path = "processes/unknown.rs")]
mod processes;
mod shared_file;
#[cfg_attr(unix, path = "process_group.rs")]
#[cfg_attr(windows, path = "job.rs")]
mod tree;

use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

pub(crate) use self::shared_file::SharedFile;
pub(crate) use self::tree::{ProcessTree, kill_descendants, lead_descendants, tie_to_parent};
use super::policy::Policy;

pub(crate) struct Stopwatch;

impl Stopwatch {
    pub fn new(_tolerance: Duration, _with_descendants: bool) -> Self {
        Self
    }

    pub fn start(&mut self) -> Instant {
        Instant::now()
    }

    pub fn time_used(&mut self, _started: Instant, elapsed: Duration) -> Duration {
        elapsed
    }
}

pub(crate) fn available_memory() -> Option<u64> {
    None
}

#[cfg(feature = "portable")]
pub(crate) fn discard_pages(_bytes: &mut [u8]) -> usize {
    0
}

pub(crate) fn own_executable() -> io::Result<PathBuf> {
    std::env::current_exe()
}

pub(crate) fn confine(_policy: &Policy) -> Result<(), String> {
    Err("the sandbox exists on Linux only".into())
}

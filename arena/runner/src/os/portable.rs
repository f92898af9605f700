//! Systems other than Linux: no sandbox, no memory limit, and timeouts by the wall clock.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use tempfile::NamedTempFile;

use super::policy::Policy;
use super::usage::Usage;

#[derive(Debug)]
pub(crate) struct SharedFile(NamedTempFile);

impl SharedFile {
    pub fn new() -> io::Result<Self> {
        NamedTempFile::new().map(Self)
    }

    pub fn file(&self) -> &File {
        self.0.as_file()
    }

    pub fn freeze(&self) -> io::Result<()> {
        Ok(())
    }

    pub fn path(&self) -> PathBuf {
        self.0.path().into()
    }

    pub fn adopt(path: &Path) -> io::Result<PathBuf> {
        Ok(path.into())
    }
}

pub(crate) struct Meter;

impl Meter {
    pub fn new(_worker: u32, _with_descendants: bool) -> Self {
        Self
    }

    pub fn sample(&mut self) -> Option<Usage> {
        None
    }
}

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

pub(crate) fn own_executable() -> io::Result<PathBuf> {
    std::env::current_exe()
}

/// An orphaned worker ends when it next waits for an order.
pub(crate) fn tie_to_parent() -> io::Result<()> {
    Ok(())
}

/// On Unix, puts this worker and all that it starts in a process group of their own.
pub(crate) fn lead_descendants() -> io::Result<()> {
    #[cfg(unix)]
    rustix::process::setsid()?;
    Ok(())
}

/// They are left for [`kill_with_descendants`].
pub(crate) fn kill_descendants(_leader: u32) {}

/// Kills a worker that has called [`lead_descendants`], and all that it has started. It must not have been waited for.
pub(crate) fn kill_with_descendants(leader: u32) {
    #[cfg(unix)]
    if let Some(group) = rustix::process::Pid::from_raw(leader.cast_signed()) {
        let _ = rustix::process::kill_process_group(group, rustix::process::Signal::KILL);
    }
    #[cfg(windows)]
    let _ = std::process::Command::new("taskkill").args(["/F", "/T", "/PID", &leader.to_string()]).output();
}

pub(crate) fn confine(_policy: &Policy) -> Result<(), String> {
    Err("the sandbox exists on Linux only".into())
}

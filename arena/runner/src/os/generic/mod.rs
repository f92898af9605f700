//! Systems other than Linux: no sandbox, and timeouts by the wall clock.

#[cfg(unix)]
#[cfg_attr(target_os = "linux", path = "processes/linux.rs")]
#[cfg_attr(target_os = "macos", path = "processes/macos.rs")]
#[cfg_attr(not(any(target_os = "linux", target_os = "macos")), path = "processes/unknown.rs")]
mod processes;
#[cfg_attr(unix, path = "process_group.rs")]
#[cfg_attr(windows, path = "job.rs")]
mod tree;

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, ExitStatus};
use std::time::{Duration, Instant};

use tempfile::{Builder, TempPath};

pub(crate) use self::tree::{ProcessTree, kill_descendants, lead_descendants, tie_to_parent};
use super::policy::{Confinement, Policy, Trace};

impl ProcessTree {
    pub fn begin_order(&mut self) {}

    pub fn review_cores(&mut self) {}

    pub fn deleted_bytes(&self, _folder: &Path) -> u64 {
        0
    }
}

/// Without a sandbox nothing is refused.
pub(crate) struct Tracer;

impl Tracer {
    pub fn attach(_child: &Child) -> io::Result<Self> {
        Ok(Self)
    }

    pub fn wait(self, child: &mut Child, _report: impl Fn(Trace)) -> io::Result<ExitStatus> {
        child.wait()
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

#[cfg(feature = "portable")]
pub(crate) fn discard_pages(_bytes: &mut [u8]) -> usize {
    0
}

pub(crate) fn own_executable() -> io::Result<PathBuf> {
    std::env::current_exe()
}

pub(crate) fn confine(policy: &Policy) -> Result<(), String> {
    if policy.confinement == Confinement::Unconfined { Ok(()) } else { Err("the sandbox exists on Linux only".into()) }
}

pub(crate) fn hold_open(_paths: &[OsString]) {}

pub(crate) fn await_reading(_input: &ChildStdin, _output: &ChildStdout) -> bool {
    true
}

pub(crate) fn unread_bytes(_pipe: &ChildStdout) -> usize {
    0
}

/// A temporary file that workers can open. An arena that is killed leaves it behind.
#[derive(Debug)]
pub(crate) struct SharedFile {
    file: File,
    path: TempPath,
}

impl SharedFile {
    pub fn new() -> io::Result<Self> {
        // Windows would add `.dll` to the name of a library that has no extension.
        let (file, path) = Builder::new().prefix("snake-arena-").suffix(".tmp").tempfile()?.into_parts();
        Ok(Self { file, path })
    }

    /// A file that holds `bytes`, and is no longer open for writing. Windows would refuse to load it otherwise.
    pub fn frozen(bytes: &[u8]) -> io::Result<Self> {
        let mut copy = Self::new()?;
        copy.file.write_all(bytes)?;
        copy.file = File::open(&copy.path)?;
        Ok(copy)
    }

    pub fn file(&self) -> &File {
        &self.file
    }

    pub fn path(&self) -> PathBuf {
        self.path.to_path_buf()
    }

    pub fn adopt(path: &Path) -> io::Result<PathBuf> {
        Ok(path.into())
    }
}

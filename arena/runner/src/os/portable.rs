//! Systems other than Linux: no sandbox, no memory limit, and timeouts by the wall clock.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use tempfile::NamedTempFile;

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
    pub fn new(_process: u32) -> Self {
        Self
    }

    pub fn sample(&self) -> Option<Usage> {
        None
    }
}

pub(crate) struct Stopwatch;

impl Stopwatch {
    pub fn new(_tolerance: Duration) -> Self {
        Self
    }

    pub fn start(&mut self) -> Instant {
        Instant::now()
    }

    pub fn time_used(&self, _started: Instant, elapsed: Duration) -> Duration {
        elapsed
    }
}

pub(crate) fn is_short_of_memory() -> bool {
    false
}

pub(crate) fn own_executable() -> io::Result<PathBuf> {
    std::env::current_exe()
}

/// An orphaned worker ends when it next waits for an order.
pub(crate) fn tie_to_parent() -> io::Result<()> {
    Ok(())
}

pub(crate) fn confine() -> Result<(), String> {
    Err("the sandbox exists on Linux only".into())
}

//! What the runner needs from Linux. The small services are here, and each larger one has a module.

mod descendant_times;
mod descendants;
mod machine;
mod pairing;
mod pipes;
mod sandbox;
mod stopwatch;
mod syscalls;
mod tracer;
mod tree;

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::fd::{AsRawFd, IntoRawFd, RawFd};
use std::path::{Path, PathBuf};
use std::process;

use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};
use rustix::process::{Signal, set_parent_process_death_signal};

pub(crate) use self::descendants::{kill_descendants, lead_descendants};
pub(crate) use self::machine::available_memory;
#[cfg(feature = "portable")]
pub(crate) use self::machine::discard_pages;
pub(crate) use self::pipes::{await_reading, unread_bytes};
pub(crate) use self::sandbox::{confine, hold_open};
pub(crate) use self::stopwatch::Stopwatch;
pub(crate) use self::tracer::Tracer;
pub(crate) use self::tree::ProcessTree;

/// The running program, even if its file has been replaced since it started.
pub(crate) fn own_executable() -> io::Result<PathBuf> {
    executable_in(Path::new("/proc"))
}

/// The error is `NotFound` unless `proc` is mounted and shows this process under its own id, as workers need.
fn executable_in(proc: &Path) -> io::Result<PathBuf> {
    let itself = proc.join("self");
    if fs::read_link(&itself).is_ok_and(|id| id == Path::new(&process::id().to_string())) {
        return Ok(itself.join("exe"));
    }
    let cause = "/proc is not mounted, or is that of another PID namespace; mount it with `mount -t proc proc /proc`";
    Err(io::Error::new(io::ErrorKind::NotFound, cause))
}

/// Has this process killed when the thread that spawned it ends. If that has happened already, its pipes are closed.
pub(crate) fn tie_to_parent() -> io::Result<()> {
    rustix::thread::set_name(c"snake-arena")?;
    Ok(set_parent_process_death_signal(Some(Signal::KILL))?)
}

/// A file that workers can open, and that leaves nothing behind however the arena ends.
#[derive(Debug)]
pub(crate) struct SharedFile(File);

impl SharedFile {
    pub fn new() -> io::Result<Self> {
        Ok(Self(memfd_create("snake-arena", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?.into()))
    }

    /// A file that holds `bytes`, and that nobody can change.
    pub fn frozen(bytes: &[u8]) -> io::Result<Self> {
        let mut copy = Self::new()?;
        copy.0.write_all(bytes)?;
        fcntl_add_seals(&copy.0, SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK)?;
        Ok(copy)
    }

    pub fn file(&self) -> &File {
        &self.0
    }

    pub fn path(&self) -> PathBuf {
        path_of(self.0.as_raw_fd())
    }

    /// In a worker: another path to the file at `path`, which still opens inside the sandbox.
    pub fn adopt(path: &Path) -> io::Result<PathBuf> {
        Ok(path_of(File::open(path)?.into_raw_fd()))
    }
}

/// Not under `/proc/self`, which would mean something else to a worker or a debugger.
fn path_of(descriptor: RawFd) -> PathBuf {
    format!("/proc/{}/fd/{descriptor}", process::id()).into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::RunError;

    #[test]
    fn a_missing_or_foreign_proc_is_named_with_its_remedy() {
        let proc = tempfile::tempdir().unwrap();
        let missing = executable_in(proc.path()).unwrap_err();
        assert!(missing.to_string().contains("mount -t proc"));
        assert_eq!(RunError::StartWorker(missing).to_string(), "cannot start a worker process");
        std::os::unix::fs::symlink((process::id() + 1).to_string(), proc.path().join("self")).unwrap();
        assert!(executable_in(proc.path()).is_err());
        assert_eq!(own_executable().unwrap(), Path::new("/proc/self/exe"));
    }
}

mod descendant_times;
mod descendants;
mod machine;
mod meter;
#[cfg(feature = "portable")]
mod pages;
mod pairing;
mod pipes;
mod sandbox;
mod shared_file;
mod stopwatch;
mod syscalls;
mod tracer;
mod tree;

use std::path::{Path, PathBuf};
use std::{fs, io, process};

use rustix::process::{Signal, set_parent_process_death_signal};

pub(crate) use self::descendants::{kill_descendants, lead_descendants};
pub(crate) use self::machine::available_memory;
#[cfg(feature = "portable")]
pub(crate) use self::pages::discard_pages;
pub(crate) use self::pipes::{await_reading, unread_bytes};
pub(crate) use self::sandbox::{confine, hold_open};
pub(crate) use self::shared_file::SharedFile;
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

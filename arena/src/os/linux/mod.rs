mod meter;
mod sandbox;
mod shared_file;
mod syscalls;

use std::io;
use std::path::PathBuf;

use rustix::process::{Signal, set_parent_process_death_signal};

pub(crate) use self::meter::Meter;
pub(crate) use self::sandbox::confine;
pub(crate) use self::shared_file::SharedFile;

/// The running program, even if its file has been replaced since it started.
pub(crate) fn own_executable() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

/// A worker's first act: it is killed when the thread that spawned it ends, and it drops the files that it inherited.
/// If the parent is gone already, the worker learns it from its closed pipes.
pub(crate) fn tie_to_parent() -> io::Result<()> {
    // SAFETY: nothing in this process owns a descriptor above 2 yet.
    unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0) };
    rustix::thread::set_name(c"snake-arena")?;
    Ok(set_parent_process_death_signal(Some(Signal::KILL))?)
}

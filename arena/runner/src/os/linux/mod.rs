mod machine;
mod meter;
mod sandbox;
mod shared_file;
mod stopwatch;
mod syscalls;

use std::io;
use std::path::PathBuf;

use rustix::process::{Signal, set_parent_process_death_signal};

pub(crate) use self::machine::is_short_of_memory;
pub(crate) use self::meter::Meter;
pub(crate) use self::sandbox::confine;
pub(crate) use self::shared_file::SharedFile;
pub(crate) use self::stopwatch::Stopwatch;

/// The running program, even if its file has been replaced since it started.
pub(crate) fn own_executable() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

/// Has this process killed when the thread that spawned it ends. If that has happened already, its pipes are closed.
pub(crate) fn tie_to_parent() -> io::Result<()> {
    rustix::thread::set_name(c"snake-arena")?;
    Ok(set_parent_process_death_signal(Some(Signal::KILL))?)
}

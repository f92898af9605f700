//! The one seam to the operating system. `portable` offers what `linux` does, with weaker guarantees.

#![allow(unsafe_code)]

#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(not(target_os = "linux"), path = "portable.rs")]
mod platform;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod process;
mod shared_words;

use std::time::Duration;

pub(crate) use self::platform::{Meter, SharedFile, confine, own_executable, tie_to_parent};
pub(crate) use self::process::{describe_exit, is_abort, name, prepare, take_standard_streams};
pub(crate) use self::shared_words::SharedWords;

/// A sample of what a worker is doing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Usage {
    /// How long its threads have run on a core.
    pub cpu: Duration,
    /// Whether all of them are asleep or stopped, as opposed to running or waiting for a core.
    pub blocked: bool,
    pub resident_bytes: u64,
}

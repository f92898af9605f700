//! The one seam to the operating system. `portable` offers what `linux` does, with weaker guarantees.

#![allow(unsafe_code)]

#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(not(target_os = "linux"), path = "portable.rs")]
mod platform;
mod policy;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod process;
mod shared_words;
mod usage;

pub(crate) use self::platform::{
    Meter, SharedFile, Stopwatch, available_memory, confine, kill_descendants, kill_with_descendants, lead_descendants,
    own_executable, tie_to_parent,
};
pub(crate) use self::policy::Policy;
pub use self::process::prepare_process;
pub(crate) use self::process::{
    describe_exit, exit_like, flush_c_streams, is_abort, is_kill, name_as_arena, replace_process, take_standard_streams,
};
pub(crate) use self::shared_words::SharedWords;
pub(crate) use self::usage::Usage;

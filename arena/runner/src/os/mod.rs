//! The one seam to the operating system. `generic` offers what `linux` does, with weaker guarantees.
//!
//! The feature `test-generic-os` chooses `generic` on Linux too, so that the tests can run it there.

#![allow(unsafe_code)]

#[cfg(all(target_os = "linux", not(target_pointer_width = "64")))]
compile_error!("snake-arena needs a 64-bit Linux");

#[cfg(all(target_os = "linux", target_pointer_width = "64", not(feature = "test-generic-os")))]
#[path = "linux/mod.rs"]
mod platform;
#[cfg(not(all(target_os = "linux", target_pointer_width = "64", not(feature = "test-generic-os"))))]
#[path = "generic/mod.rs"]
mod platform;
mod policy;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod process;
mod scratch;
mod shared_words;
mod usage;

#[cfg(feature = "portable")]
pub(crate) use self::platform::discard_pages;
pub(crate) use self::platform::{
    ProcessTree, SharedFile, Stopwatch, Tracer, available_memory, await_reading, confine, hold_open, kill_descendants,
    lead_descendants, own_executable, tie_to_parent, unread_bytes,
};
pub(crate) use self::policy::{Confinement, Denial, Policy, Trace};
pub use self::process::prepare_process;
pub(crate) use self::process::{
    describe_exit, exit_like, is_abort, is_kill, name_as_arena, replace_process, take_standard_streams,
    with_solver_stack,
};
pub(crate) use self::scratch::Scratch;
pub(crate) use self::shared_words::SharedWords;
pub(crate) use self::usage::Usage;

/// Writes out what a plugin's C code has printed. The C library would hold it back, since stdout is a pipe.
pub(crate) fn flush_c_streams() {
    // SAFETY: a null pointer asks for every open stream to be flushed.
    unsafe { libc::fflush(std::ptr::null_mut()) };
}

//! Processes and standard streams on Windows.

use std::fs::File;
use std::os::windows::io::AsHandle;
use std::process::{Command, ExitStatus};
use std::{io, panic, thread};

use windows_sys::Win32::Foundation::{STATUS_ACCESS_VIOLATION, STATUS_STACK_BUFFER_OVERRUN, STATUS_STACK_OVERFLOW};

/// What the main thread has on Linux and macOS. Here it has 1 or 2 MiB, as the linker chooses.
const SOLVER_STACK: usize = 8 << 20;

pub fn prepare_process() {}

pub(crate) fn name_as_arena(command: &mut Command) -> &mut Command {
    command
}

pub(crate) fn with_solver_stack<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> io::Result<T> {
    let thread = thread::Builder::new().name("main".into()).stack_size(SOLVER_STACK).spawn(work)?;
    Ok(thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload)))
}

pub(crate) fn take_standard_streams() -> io::Result<(File, File)> {
    let input = io::stdin().as_handle().try_clone_to_owned()?;
    let output = io::stdout().as_handle().try_clone_to_owned()?;
    // The C library has handles of its own for a plugin's `printf`. In changing them it changes the system's too.
    // SAFETY: the name ends with a zero, and nothing in this process owns descriptor 0 or 1.
    if unsafe { libc::dup2(libc::open(c"NUL".as_ptr(), libc::O_RDONLY), 0) != 0 || libc::dup2(2, 1) != 0 } {
        return Err(io::Error::last_os_error());
    }
    Ok((input.into(), output.into()))
}

/// Runs `command` and exits as that did, since a process cannot be replaced here. It returns only if that cannot be done.
pub(crate) fn replace_process(command: &mut Command) -> io::Error {
    match command.status() {
        Ok(status) => exit_like(status),
        Err(error) => error,
    }
}

pub(crate) fn exit_like(status: ExitStatus) -> ! {
    std::process::exit(status.code().unwrap_or(1))
}

/// The task manager and `taskkill` end a process with the status 1.
pub(crate) fn is_kill(status: ExitStatus) -> bool {
    status.code() == Some(1)
}

/// Rust's `abort` ends a process with the status of a buffer overrun. A stack overflow, which Rust turns into an abort
/// on Unix, has its own here.
pub(crate) fn is_abort(status: ExitStatus) -> bool {
    matches!(status.code(), Some(STATUS_STACK_BUFFER_OVERRUN | STATUS_STACK_OVERFLOW))
}

/// Completes "the solver …".
pub(crate) fn describe_exit(status: ExitStatus) -> String {
    match status.code().unwrap_or_default() {
        STATUS_STACK_BUFFER_OVERRUN => "aborted".into(),
        STATUS_STACK_OVERFLOW => "overflowed its stack".into(),
        STATUS_ACCESS_VIOLATION => "crashed on a bad memory access".into(),
        // The system's own codes for errors have the top bit set, and are known in hexadecimal.
        code @ ..0 => format!("crashed with status {code:#X}"),
        code => format!("exited with status {code}"),
    }
}

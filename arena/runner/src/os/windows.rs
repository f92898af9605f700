//! Processes and standard streams on Windows.

use std::fs::File;
use std::io;
use std::os::windows::io::{AsHandle, AsRawHandle, IntoRawHandle};
use std::process::{Command, ExitStatus};

use windows_sys::Win32::Foundation::STATUS_STACK_BUFFER_OVERRUN;
use windows_sys::Win32::System::Console::{STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, SetStdHandle};

pub fn prepare_process() {}

pub(crate) fn name_as_arena(command: &mut Command) -> &mut Command {
    command
}

pub(crate) fn take_standard_streams() -> io::Result<(File, File)> {
    let input = io::stdin().as_handle().try_clone_to_owned()?;
    let output = io::stdout().as_handle().try_clone_to_owned()?;
    let nothing = File::open("NUL")?.into_raw_handle();
    for (which, handle) in [(STD_INPUT_HANDLE, nothing), (STD_OUTPUT_HANDLE, io::stderr().as_raw_handle())] {
        // SAFETY: both handles stay open for the life of the process.
        if unsafe { SetStdHandle(which, handle) } == 0 {
            return Err(io::Error::last_os_error());
        }
    }
    Ok((input.into(), output.into()))
}

/// Each library may have its own C runtime here, so the worker cannot reach a plugin's streams.
pub(crate) fn flush_c_streams() {}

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

/// Rust's `abort` ends a process with the status of a buffer overrun.
pub(crate) fn is_abort(status: ExitStatus) -> bool {
    status.code() == Some(STATUS_STACK_BUFFER_OVERRUN)
}

pub(crate) fn describe_exit(status: ExitStatus) -> String {
    format!("ended with {status}")
}

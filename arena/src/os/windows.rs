//! Processes and standard streams on Windows.

use std::fs::File;
use std::io;
use std::os::windows::io::{AsHandle, AsRawHandle, IntoRawHandle, RawHandle};
use std::process::{Command, ExitStatus};

const STD_INPUT_HANDLE: u32 = -10i32 as u32;
const STD_OUTPUT_HANDLE: u32 = -11i32 as u32;
/// How Rust's `abort` ends a process.
const STATUS_STACK_BUFFER_OVERRUN: i32 = 0xC000_0409u32 as i32;

#[link(name = "kernel32")]
unsafe extern "system" {
    fn SetStdHandle(which: u32, handle: RawHandle) -> i32;
}

pub(crate) fn prepare() {}

pub(crate) fn name(command: &mut Command) -> &mut Command {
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

pub(crate) fn is_abort(status: ExitStatus) -> bool {
    status.code() == Some(STATUS_STACK_BUFFER_OVERRUN)
}

pub(crate) fn describe_exit(status: ExitStatus) -> String {
    format!("ended with {status}")
}

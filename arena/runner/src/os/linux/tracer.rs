//! Watching a confined process for the system calls that the sandbox refuses. The process stays as confined as it was.

#![allow(non_upper_case_globals, reason = "the numbers of system calls have the names that C gives them")]

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Child, ExitStatus};

use libc::*;
use rustix::fs::{Access, access};

use crate::os::policy::{Denial, Trace};

// Requests and answers of ptrace(2), which not every C library names.
const SYSCALL: c_long = 24;
const SEIZE: c_long = 0x4206;
const INTERRUPT: c_long = 0x4207;
const GET_SYSCALL_INFO: c_long = 0x420e;
const ENTRY: u8 = 1;
const EXIT: u8 = 2;

/// The kernel's `ptrace_syscall_info`.
#[repr(C)]
#[derive(Clone, Copy, Default)]
struct SystemCall {
    stage: u8,
    pointers: [u64; 2],
    /// The call's number on entry, and its result on exit.
    value: i64,
    arguments: [u64; 6],
}

/// Only the thread that made it may use it.
pub(crate) struct Tracer;

impl Tracer {
    pub fn attach(child: &Child) -> io::Result<Self> {
        let id = child.id().cast_signed();
        let all_it_starts = PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACEEXEC;
        request(SEIZE, id, all_it_starts | PTRACE_O_TRACESYSGOOD | PTRACE_O_EXITKILL)?;
        request(INTERRUPT, id, 0).map(|()| Self)
    }

    /// Lets the process run to its end, and reports what it and its descendants open and are refused meanwhile.
    pub fn wait(self, child: &mut Child, report: impl Fn(Trace)) -> io::Result<ExitStatus> {
        let mut entered = BTreeMap::new();
        loop {
            let mut status = 0;
            // SAFETY: the pointer is to a live integer.
            let thread = unsafe { waitpid(-1, &raw mut status, __WALL) };
            if thread < 0 {
                match io::Error::last_os_error() {
                    error if error.kind() == io::ErrorKind::Interrupted => continue,
                    error => return Err(error),
                }
            }
            if thread == child.id().cast_signed() && !WIFSTOPPED(status) {
                return Ok(ExitStatus::from_raw(status));
            }
            let is_call = WSTOPSIG(status) == SIGTRAP | 0x80;
            match is_call.then(|| current_call(thread)) {
                Some(call @ SystemCall { stage: ENTRY, .. }) => drop(entered.insert(thread, call)),
                Some(SystemCall { stage: EXIT, value, .. }) => {
                    entered.get(&thread).and_then(|call| trace(thread, call, value)).into_iter().for_each(&report);
                }
                _ => {}
            }
            // Any other stop but an event of ptrace's own is a signal, which must be passed on.
            let signal = if is_call || status >> 16 != 0 { 0 } else { WSTOPSIG(status) };
            let _ = request(SYSCALL, thread, signal);
        }
    }
}

fn request(what: c_long, thread: pid_t, number: c_int) -> io::Result<()> {
    // SAFETY: none of the requests that are made here takes a pointer.
    let result = unsafe { syscall(SYS_ptrace, what, c_long::from(thread), 0usize, c_long::from(number)) };
    if result == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

fn current_call(thread: pid_t) -> SystemCall {
    let mut call = SystemCall::default();
    // SAFETY: the kernel writes no more than the size that it is given, and any bits are a valid `SystemCall`.
    unsafe { syscall(SYS_ptrace, GET_SYSCALL_INFO, c_long::from(thread), size_of_val(&call), &raw mut call) };
    call
}

fn trace(thread: pid_t, call: &SystemCall, result: i64) -> Option<Trace> {
    let error = result.wrapping_neg();
    if error == i64::from(EACCES) || error == i64::from(EPERM) {
        denial(thread, call, error).map(Trace::Denied)
    } else {
        (call.value == SYS_openat && result >= 0).then_some(Trace::OpenedFile)
    }
}

/// What a refused call was for, unless the file's own permissions explain it.
fn denial(thread: pid_t, call: &SystemCall, error: i64) -> Option<Denial> {
    let [first, second, third, ..] = call.arguments;
    let here = AT_FDCWD as u64;
    let opens_to_write = |flags| flags as c_int & (O_ACCMODE | O_CREAT) != 0;
    let (folder, name, writes) = match call.value {
        // Libraries try IPv6 only to see whether there is any.
        SYS_socket if first as c_int == AF_INET => {
            let is_jvm = fs::read_link(format!("/proc/{thread}/exe")).is_ok_and(|file| file.ends_with("java"));
            return Some(Denial::Network { is_jvm });
        }
        SYS_fchmod | SYS_fchmodat | SYS_utimensat => return Some(Denial::Attributes),
        SYS_openat => (first, second, opens_to_write(third)),
        SYS_mkdirat | SYS_unlinkat | SYS_renameat2 => (first, second, true),
        SYS_execve => (here, first, false),
        #[cfg(target_arch = "x86_64")]
        SYS_chmod => return Some(Denial::Attributes),
        #[cfg(target_arch = "x86_64")]
        SYS_open => (here, first, opens_to_write(second)),
        #[cfg(target_arch = "x86_64")]
        SYS_mkdir | SYS_rmdir | SYS_unlink | SYS_rename => (here, first, true),
        number => return (error == i64::from(EPERM)).then_some(Denial::Call(number)),
    };
    let path = path_in(thread, folder as c_int, name)?;
    let allows = |path: &Path, mode| access(path, mode).is_ok();
    if writes {
        allows(path.ancestors().find(|it| it.exists())?, Access::WRITE_OK).then(|| Denial::Write(path.into()))
    } else {
        let mode = if call.value == SYS_execve { Access::EXEC_OK } else { Access::READ_OK };
        allows(&path, mode).then(|| Denial::Read(path.into()))
    }
}

/// The absolute path that a thread names by a descriptor of a folder and the address of a C string.
fn path_in(thread: pid_t, folder: c_int, address: u64) -> Option<PathBuf> {
    let mut bytes = [0; PATH_MAX as usize];
    File::open(format!("/proc/{thread}/mem")).ok()?.read_at(&mut bytes, address).ok()?;
    let name = OsStr::from_bytes(bytes.split(|&byte| byte == 0).next()?);
    let link = if folder == AT_FDCWD { "cwd".into() } else { format!("fd/{folder}") };
    Some(fs::read_link(format!("/proc/{thread}/{link}")).ok()?.join(name).components().collect())
}

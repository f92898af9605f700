//! On Windows, a worker and all that it starts are in a job, which they cannot leave.

use std::os::windows::io::{AsHandle, AsRawHandle, BorrowedHandle, HandleOrNull, OwnedHandle};
use std::process::{self, Child};
use std::sync::OnceLock;
use std::{io, ptr};

use windows_sys::Win32::Foundation::{FALSE, HANDLE, TRUE};
use windows_sys::Win32::System::Console::SetConsoleCtrlHandler;
use windows_sys::Win32::System::Diagnostics::Debug::{SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectBasicProcessIdList, JobObjectExtendedLimitInformation,
    QueryInformationJobObject, SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION, PROCESS_SET_QUOTA, PROCESS_TERMINATE, TerminateProcess,
};

use crate::os::usage::Usage;

/// The status that `taskkill` gives too.
const KILLED: u32 = 1;

/// A job's further members are not measured.
const MOST_MEMBERS: usize = 1024;

/// In a worker that starts processes: a job of its own, inside the supervisor's.
static OWN_JOB: OnceLock<Job> = OnceLock::new();

/// A worker and the processes that it starts, as the supervisor sees them. They end with this, or with the arena.
pub(crate) struct ProcessTree(Job);

impl ProcessTree {
    /// The worker must not have started a process yet.
    pub fn of(worker: &Child, _has_descendants: bool) -> io::Result<Self> {
        Job::holding(worker.as_handle()).map(Self)
    }

    pub fn sample(&mut self) -> Option<Usage> {
        Some(Usage::of_memory_alone(self.0.members().into_iter().filter_map(resident_bytes).sum()))
    }

    pub fn kill(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.0.handle(), KILLED) };
    }
}

/// The supervisor's job ties the worker. This only keeps a crash from waiting for someone to close a dialog.
pub(crate) fn tie_to_parent() -> io::Result<()> {
    // SAFETY: the call has no preconditions.
    unsafe { SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX) };
    Ok(())
}

/// Makes all that this worker starts end with it, and keeps Ctrl-C from them.
pub(crate) fn lead_descendants() -> io::Result<()> {
    let job = Job::holding(open_process(process::id(), PROCESS_SET_QUOTA | PROCESS_TERMINATE)?.as_handle())?;
    assert!(OWN_JOB.set(job).is_ok(), "a worker has one child");
    // SAFETY: without a handler, the call only sets a flag that children inherit.
    check(unsafe { SetConsoleCtrlHandler(None, TRUE) })
}

/// Kills what this worker has started.
pub(crate) fn kill_descendants() {
    let descendants = OWN_JOB.get().into_iter().flat_map(Job::members).filter(|&id| id != process::id());
    for process in descendants.flat_map(|id| open_process(id, PROCESS_TERMINATE)) {
        // SAFETY: the handle is open.
        unsafe { TerminateProcess(process.as_raw_handle(), KILLED) };
    }
}

/// The system kills a job's processes when this handle is closed, which it is however its owner ends.
struct Job(OwnedHandle);

/// A `JOBOBJECT_BASIC_PROCESS_ID_LIST` with room for more than one id.
#[repr(C)]
struct Members {
    assigned: u32,
    listed: u32,
    ids: [usize; MOST_MEMBERS],
}

impl Job {
    fn holding(process: BorrowedHandle) -> io::Result<Self> {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
        let size = size_of_val(&limits) as u32;
        // SAFETY: null pointers ask for a job that has no name and is not inherited, and its handle is new. The limits
        // are of the type and size that are named.
        unsafe {
            let job = Self(own(CreateJobObjectW(ptr::null(), ptr::null()))?);
            let limits = (&raw const limits).cast();
            check(SetInformationJobObject(job.handle(), JobObjectExtendedLimitInformation, limits, size))?;
            check(AssignProcessToJobObject(job.handle(), process.as_raw_handle()))?;
            Ok(job)
        }
    }

    fn members(&self) -> Vec<u32> {
        let mut members = Members { assigned: 0, listed: 0, ids: [0; MOST_MEMBERS] };
        let buffer = (&raw mut members).cast();
        let size = size_of::<Members>() as u32;
        // SAFETY: the buffer is of the type and size that are named.
        unsafe { QueryInformationJobObject(self.handle(), JobObjectBasicProcessIdList, buffer, size, ptr::null_mut()) };
        members.ids.iter().take(members.listed as usize).map(|&id| id as u32).collect()
    }

    fn handle(&self) -> HANDLE {
        self.0.as_raw_handle()
    }
}

fn resident_bytes(id: u32) -> Option<u64> {
    let process = open_process(id, PROCESS_QUERY_LIMITED_INFORMATION).ok()?;
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    let size = size_of_val(&counters) as u32;
    // SAFETY: the handle is open, and the call is given the size of the counters.
    check(unsafe { K32GetProcessMemoryInfo(process.as_raw_handle(), &mut counters, size) }).ok()?;
    Some(counters.WorkingSetSize as u64)
}

fn open_process(id: u32, rights: u32) -> io::Result<OwnedHandle> {
    // SAFETY: the call has no preconditions, and its handle is new.
    unsafe { own(OpenProcess(rights, FALSE, id)) }
}

/// # Safety
///
/// `handle` is null, from a call that has just failed, or else is open and has no other owner.
unsafe fn own(handle: HANDLE) -> io::Result<OwnedHandle> {
    // SAFETY: the caller has promised this.
    unsafe { HandleOrNull::from_raw_handle(handle) }.try_into().map_err(|_| io::Error::last_os_error())
}

fn check(succeeded: i32) -> io::Result<()> {
    if succeeded == FALSE { Err(io::Error::last_os_error()) } else { Ok(()) }
}

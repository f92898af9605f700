//! What macOS tells of other processes.

use std::mem::MaybeUninit;

use rustix::process::Pid;

/// A group's further members are not seen.
const MOST_MEMBERS: usize = 1024;

pub(super) fn members_of_group(group: Pid) -> Vec<Pid> {
    let mut ids = [0; MOST_MEMBERS];
    // SAFETY: the call is given the buffer's size in bytes, and writes no more.
    unsafe { libc::proc_listpgrppids(group.as_raw_pid(), ids.as_mut_ptr().cast(), size_of_val(&ids) as libc::c_int) };
    // The places that were not filled hold 0, which is no id.
    ids.into_iter().filter_map(Pid::from_raw).collect()
}

/// This is the process's footprint. It includes the pages that macOS has compressed, which the resident size would hide.
pub(super) fn resident_bytes(process: Pid) -> Option<u64> {
    let mut usage = MaybeUninit::<libc::rusage_info_v0>::zeroed();
    // SAFETY: despite its declared type, the pointer must be to the structure itself, in the version that is named. The
    // structure is valid both as zeros and as the call fills it.
    unsafe {
        let status = libc::proc_pid_rusage(process.as_raw_pid(), libc::RUSAGE_INFO_V0, usage.as_mut_ptr().cast());
        (status == 0).then_some(usage.assume_init().ri_phys_footprint)
    }
}

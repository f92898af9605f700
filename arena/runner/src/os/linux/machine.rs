//! Facts about the machine as a whole.

use procfs_core::{FromRead, Meminfo};

/// How many threads of a solver count as running side by side: one for each of the machine's cores, and at least two.
/// It does not matter how many cores the arena has been given.
pub(crate) fn cores() -> u32 {
    // SAFETY: `sysconf` has no preconditions.
    let online = unsafe { libc::sysconf(libc::_SC_NPROCESSORS_ONLN) };
    u32::try_from(online).unwrap_or(0).max(2)
}

/// The bytes of memory that a new process could have without swapping.
pub(crate) fn available_memory() -> Option<u64> {
    Meminfo::from_file("/proc/meminfo").ok()?.mem_available
}

//! Facts about the machine as a whole.

use procfs_core::{FromRead, Meminfo};

/// How many threads of a solver count as running side by side: one for each of the machine's cores, and at least two.
/// It does not matter how many cores the arena has been given.
pub(crate) fn cores() -> u32 {
    // SAFETY: `sysconf` has no preconditions.
    let online = unsafe { libc::sysconf(libc::_SC_NPROCESSORS_ONLN) };
    u32::try_from(online).unwrap_or(0).max(2)
}

/// Whether less than an eighth of the memory is available.
pub(crate) fn is_short_of_memory() -> bool {
    Meminfo::from_file("/proc/meminfo")
        .is_ok_and(|memory| memory.mem_available.is_some_and(|free| free < memory.mem_total / 8))
}

//! The machine's cores and memory.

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

/// Gives the whole pages at the start of `bytes` back to the system, and returns their size. In a private mapping they
/// then hold what they held when they were mapped. This costs next to nothing for pages that were never touched.
#[cfg(feature = "portable")]
pub(crate) fn discard_pages(bytes: &mut [u8]) -> usize {
    let size = bytes.len() - bytes.len() % rustix::param::page_size();
    // SAFETY: the call changes only the contents of these pages, which are borrowed exclusively. It fails, and changes
    // nothing, unless `bytes` starts on a page.
    let status = unsafe { libc::madvise(bytes.as_mut_ptr().cast(), size, libc::MADV_DONTNEED) };
    if status == 0 { size } else { 0 }
}

use rustix::param::page_size;

/// Gives the whole pages at the start of `bytes` back to the system, and returns their size. In a private mapping they
/// then hold what they held when they were mapped. This costs next to nothing for pages that were never touched.
pub(crate) fn discard_pages(bytes: &mut [u8]) -> usize {
    let size = bytes.len() - bytes.len() % page_size();
    // SAFETY: the call changes only the contents of these pages, which are borrowed exclusively. It fails, and changes
    // nothing, unless `bytes` starts on a page.
    let status = unsafe { libc::madvise(bytes.as_mut_ptr().cast(), size, libc::MADV_DONTNEED) };
    if status == 0 { size } else { 0 }
}

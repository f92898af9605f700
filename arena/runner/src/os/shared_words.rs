use std::fs::File;
use std::ops::Deref;
use std::sync::atomic::AtomicU64;
use std::{io, slice};

use memmap2::MmapRaw;

/// A file as words of memory that several processes see at once.
pub(crate) struct SharedWords(MmapRaw);

impl SharedWords {
    pub fn map(file: &File) -> io::Result<Self> {
        MmapRaw::map_raw(file).map(Self)
    }
}

impl Deref for SharedWords {
    type Target = [AtomicU64];

    fn deref(&self) -> &[AtomicU64] {
        // SAFETY: the mapping is page-aligned and lives as long as `self`, any bits are a valid `AtomicU64`, and
        // atomics allow for writes by the other process.
        unsafe { slice::from_raw_parts(self.0.as_ptr().cast(), self.0.len() / size_of::<AtomicU64>()) }
    }
}

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{AsRawFd, IntoRawFd, RawFd};
use std::path::{Path, PathBuf};
use std::process;

use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};

/// A file that workers can open, and that leaves nothing behind however the arena ends.
#[derive(Debug)]
pub(crate) struct SharedFile(File);

impl SharedFile {
    pub fn new() -> io::Result<Self> {
        Ok(Self(memfd_create("snake-arena", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?.into()))
    }

    /// A file that holds `bytes`, and that nobody can change.
    pub fn frozen(bytes: &[u8]) -> io::Result<Self> {
        let mut copy = Self::new()?;
        copy.0.write_all(bytes)?;
        fcntl_add_seals(&copy.0, SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK)?;
        Ok(copy)
    }

    pub fn file(&self) -> &File {
        &self.0
    }

    pub fn path(&self) -> PathBuf {
        path_of(self.0.as_raw_fd())
    }

    /// In a worker: another path to the file at `path`, which still opens inside the sandbox.
    pub fn adopt(path: &Path) -> io::Result<PathBuf> {
        Ok(path_of(File::open(path)?.into_raw_fd()))
    }
}

/// Not under `/proc/self`, which would mean something else to a worker or a debugger.
fn path_of(descriptor: RawFd) -> PathBuf {
    format!("/proc/{}/fd/{descriptor}", process::id()).into()
}

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{Builder, TempPath};

/// A temporary file that workers can open. An arena that is killed leaves it behind.
#[derive(Debug)]
pub(crate) struct SharedFile {
    file: File,
    path: TempPath,
}

impl SharedFile {
    pub fn new() -> io::Result<Self> {
        // Windows would add `.dll` to the name of a library that has no extension.
        let (file, path) = Builder::new().prefix("snake-arena-").suffix(".tmp").tempfile()?.into_parts();
        Ok(Self { file, path })
    }

    /// A file that holds `bytes`, and is no longer open for writing. Windows would refuse to load it otherwise.
    pub fn frozen(bytes: &[u8]) -> io::Result<Self> {
        let mut copy = Self::new()?;
        copy.file.write_all(bytes)?;
        copy.file = File::open(&copy.path)?;
        Ok(copy)
    }

    pub fn file(&self) -> &File {
        &self.file
    }

    pub fn path(&self) -> PathBuf {
        self.path.to_path_buf()
    }

    pub fn adopt(path: &Path) -> io::Result<PathBuf> {
        Ok(path.into())
    }
}

//! A file to which one run appends, while any other may read it.
//!
//! Unix has a lock that binds only those who ask for it, and lets a file that is open for appending be shortened. Windows
//! has neither. There the file is opened for any writing, in a mode that keeps other writers out.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;

use crate::files::decoded;

/// The options with which to open the file. [`lock`] must follow.
pub(crate) fn options() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.read(true).write(true).append(!cfg!(windows));
    #[cfg(windows)]
    {
        const FILE_SHARE_READ: u32 = 1;
        const FILE_SHARE_DELETE: u32 = 4;
        std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, FILE_SHARE_READ | FILE_SHARE_DELETE);
    }
    options
}

/// Whether the file could not be opened because another process has it.
pub(crate) fn is_taken(error: &io::Error) -> bool {
    const ERROR_SHARING_VIOLATION: i32 = 32;
    cfg!(windows) && error.raw_os_error() == Some(ERROR_SHARING_VIOLATION)
}

pub(crate) fn lock(file: &File) -> Result<(), TryLockError> {
    if cfg!(windows) { Ok(()) } else { file.try_lock() }
}

/// Writes at the end, wherever the file was last read.
pub(crate) fn append(mut file: &File, bytes: &[u8]) -> io::Result<()> {
    if cfg!(windows) && file.metadata().is_ok_and(|metadata| metadata.is_file()) {
        file.seek(SeekFrom::End(0))?;
    }
    file.write_all(bytes)
}

/// Puts a copy in UTF-8 in the place of `file`, in one step, and returns it locked and open for appending.
pub(crate) fn convert_to_utf8(path: &Path, mut file: File) -> io::Result<File> {
    let path = fs::canonicalize(path)?;
    let create = |name: &Path| options().create_new(true).open(name);
    let mut copy = tempfile::Builder::new().make_in(path.parent().unwrap_or(&path), create)?;
    copy.as_file().set_permissions(file.metadata()?.permissions())?;
    file.rewind()?;
    io::copy(&mut decoded(&file), &mut copy)?;
    copy.as_file().sync_all()?;
    // No other run knows of the copy yet. This fails only on a system without locks, of which the user has been warned.
    let _ = lock(copy.as_file());
    if cfg!(windows) {
        // An open file cannot be replaced there.
        drop(file);
    }
    Ok(copy.persist(path)?)
}

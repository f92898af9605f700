//! A program's scratch folder, which ends with its process.
//!
//! It lies in a private folder of the system's temporary one, beside a file that its arena keeps locked. So a later run
//! can tell the folders that a killed arena has left.

use std::env;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
#[cfg(unix)]
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{self, Path, PathBuf};

use walkdir::WalkDir;

/// The dot keeps it out of a program's identity, if `TMPDIR` lies in the program's folder. It is short because
/// programs put sockets in `TMPDIR`, and macOS allows a socket's path only 103 bytes.
const PREFIX: &str = ".snake-tmp-";
const LOCK: &str = "lock";
const CONTENTS: &str = "tmp";

/// A file's size counts in whole blocks, and an empty file as one.
const BLOCK: u64 = 4096;

pub(crate) struct Scratch {
    outer: PathBuf,
    lock: Option<File>,
}

impl Scratch {
    /// The folder in which all scratch folders lie.
    pub fn parent() -> PathBuf {
        let folder = Some(env::temp_dir()).filter(|folder| !folder.as_os_str().is_empty()).unwrap_or("/tmp".into());
        // Only the sandbox needs a path without links.
        let real = if cfg!(target_os = "linux") { folder.canonicalize() } else { path::absolute(&folder) };
        real.unwrap_or(folder)
    }

    pub fn new() -> io::Result<Self> {
        let outer = tempfile::Builder::new().prefix(PREFIX).tempdir_in(Self::parent())?.keep();
        let mut scratch = Self { outer, lock: None };
        make_private(&scratch.outer)?;
        // Where files cannot be locked, no later run can lock this one either, and so none removes the folder.
        let _ = scratch.lock.insert(File::create_new(scratch.outer.join(LOCK))?).lock();
        fs::create_dir(scratch.path())?;
        Ok(scratch)
    }

    pub fn path(&self) -> PathBuf {
        self.outer.join(CONTENTS)
    }

    /// The size of its files. A folder that the program has closed to the arena could hold any amount.
    pub fn bytes(&self) -> u64 {
        let sizes = WalkDir::new(self.path()).into_iter().map(|entry| match entry.and_then(|it| it.metadata()) {
            Ok(file) => file.len().max(1).div_ceil(BLOCK).saturating_mul(BLOCK),
            Err(error) => match error.io_error().map(io::Error::kind) {
                Some(ErrorKind::PermissionDenied | ErrorKind::InvalidFilename) => u64::MAX,
                _ => 0,
            },
        });
        sizes.fold(0, u64::saturating_add)
    }

    /// Whether this entry of [`Self::parent`] holds some program's scratch folder.
    pub fn is_at(path: &Path) -> bool {
        path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(PREFIX.as_bytes()))
    }

    /// Removes the folders of this user's arenas that were killed.
    pub fn remove_abandoned() {
        let entries = fs::read_dir(Self::parent()).into_iter().flatten().flatten().map(|entry| entry.path());
        // The contents are made after the lock is taken, so a folder that is being made is left alone.
        for outer in entries.filter(|path| Self::is_at(path) && is_own(path) && path.join(CONTENTS).exists()) {
            if File::options().write(true).open(outer.join(LOCK)).is_ok_and(|lock| lock.try_lock().is_ok()) {
                drop(Self { outer, lock: None });
            }
        }
    }
}

impl Drop for Scratch {
    /// If the contents cannot be removed, the lock's file stays, and a later run tries again.
    fn drop(&mut self) {
        let contents = self.path();
        if fs::remove_dir_all(&contents).is_err() {
            open_up(&contents);
            let _ = fs::remove_dir_all(&contents);
        }
        self.lock = None;
        if !contents.exists() {
            let _ = fs::remove_dir_all(&self.outer);
        }
    }
}

/// Undoes a program's read-only folders, such as those of Go's modules.
fn open_up(folder: &Path) {
    let mut folders = vec![folder.to_owned()];
    while let Some(folder) = folders.pop() {
        if folder.symlink_metadata().is_ok_and(|it| it.is_dir()) && make_private(&folder).is_ok() {
            folders.extend(fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()));
        }
    }
}

/// Opens a folder to its owner, and closes it to everyone else.
#[cfg(unix)]
fn make_private(folder: &Path) -> io::Result<()> {
    fs::set_permissions(folder, fs::Permissions::from_mode(0o700))
}

#[cfg(unix)]
fn is_own(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|file| file.uid() == rustix::process::geteuid().as_raw())
}

/// On Windows each user has a temporary folder of their own.
#[cfg(windows)]
fn make_private(_folder: &Path) -> io::Result<()> {
    Ok(())
}

#[cfg(windows)]
fn is_own(_path: &Path) -> bool {
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_socket_of_pythons_multiprocessing_fits_on_macos() {
        let scratch = Scratch::new().unwrap();
        let temporary = Path::new("/var/folders/zz/zyxvpxvq6csfxvn_n0000000000000/T");
        let folder = temporary.join(scratch.path().strip_prefix(Scratch::parent()).unwrap());
        assert!(folder.join("pymp-12345678/listener-12345678").as_os_str().len() <= 103);
    }
}

//! The hash of a program's files, and a quick way to tell that they are still the same.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use arena_results::HEADER_OPENING;
use sha2::{Digest, Sha256};
use walkdir::{DirEntry, WalkDir};

use super::error::ProgramError;

#[derive(Debug)]
pub(super) struct Fingerprint {
    /// A SHA-256, in hexadecimal.
    pub hash: String,
    files: Mutex<Vec<HashedFile>>,
}

impl Fingerprint {
    pub fn of_file(path: &Path) -> Result<Self, ProgramError> {
        let file = HashedFile::read(path).map_err(ProgramError::unreadable(path))?;
        Ok(Self { hash: file.hash.clone(), files: vec![file].into() })
    }

    /// The hash does not depend on where `folder` is. `executable` counts if it is in the folder, even in a cache.
    pub fn of_folder(folder: &Path, executable: &Path) -> Result<Self, ProgramError> {
        let mut paths = BTreeSet::from_iter(executable.canonicalize().ok().filter(|path| path.starts_with(folder)));
        for entry in WalkDir::new(folder).min_depth(1).into_iter().filter_entry(|entry| !is_left_out(entry)) {
            let entry = entry
                .map_err(|error| ProgramError::unreadable(error.path().unwrap_or(folder).to_owned())(error.into()))?;
            if entry.path().is_file() && !is_output(entry.path()).map_err(ProgramError::unreadable(entry.path()))? {
                paths.insert(entry.into_path());
            }
        }
        let mut listing = Sha256::new();
        let mut files = Vec::new();
        for path in paths {
            let file = HashedFile::read(&path).map_err(ProgramError::unreadable(&path))?;
            for name in path.iter().skip(folder.iter().count()) {
                listing.update([b"/", name.as_encoded_bytes()].concat());
            }
            listing.update(format!("\0{}\n", file.hash));
            files.push(file);
        }
        Ok(Self { hash: format!("{:x}", listing.finalize()), files: files.into() })
    }

    /// A file that is gone, or no longer holds what was hashed.
    pub fn changed_file(&self) -> Option<PathBuf> {
        let mut files = self.files.lock().unwrap_or_else(PoisonError::into_inner);
        files.iter_mut().find_map(|file| (!file.is_unchanged().unwrap_or(false)).then(|| file.path.clone()))
    }
}

#[derive(Debug)]
struct HashedFile {
    path: PathBuf,
    /// Its length and the time of its last change, when it was last seen to have this hash.
    stamp: (u64, SystemTime),
    hash: String,
}

impl HashedFile {
    fn read(path: &Path) -> io::Result<Self> {
        let stamp = stamp(path)?;
        let mut hasher = Sha256::new();
        io::copy(&mut File::open(path)?, &mut hasher)?;
        Ok(Self { path: path.into(), stamp, hash: format!("{:x}", hasher.finalize()) })
    }

    /// A file that was saved again with the same contents is unchanged.
    fn is_unchanged(&mut self) -> io::Result<bool> {
        if stamp(&self.path)? != self.stamp {
            let now = Self::read(&self.path)?;
            if now.hash != self.hash {
                return Ok(false);
            }
            self.stamp = now.stamp;
        }
        Ok(true)
    }
}

fn stamp(path: &Path) -> io::Result<(u64, SystemTime)> {
    let metadata = path.metadata()?;
    Ok((metadata.len(), metadata.modified()?))
}

/// Whether `entry` is hidden, or is a folder that tools fill.
fn is_left_out(entry: &DirEntry) -> bool {
    let name = entry.file_name();
    let holds = |marker| entry.file_type().is_dir() && entry.path().join(marker).exists();
    name.as_encoded_bytes().starts_with(b".")
        || name == "__pycache__"
        || name == "node_modules"
        || holds("CACHEDIR.TAG")
        || holds("pyvenv.cfg")
}

/// Whether the file is a log or a results file. An empty one may be either, since a shell makes it before the arena starts.
fn is_output(path: &Path) -> io::Result<bool> {
    let mut start = Vec::new();
    File::open(path)?.take(HEADER_OPENING.len() as u64).read_to_end(&mut start)?;
    Ok(start.is_empty() || start == HEADER_OPENING.as_bytes() || path.extension().is_some_and(|ending| ending == "log"))
}

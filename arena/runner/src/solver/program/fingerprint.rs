//! The hash of a program's files, and a quick way to tell that they are still the same.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use sha2::{Digest, Sha256};

use super::error::ProgramError;
use super::listing::{Listing, Stamp, stamp};

#[derive(Debug)]
pub(super) struct Fingerprint {
    /// A SHA-256, in hexadecimal.
    pub hash: String,
    files: Mutex<Vec<HashedFile>>,
    /// A lone file has none.
    listing: Option<Mutex<Listing>>,
}

impl Fingerprint {
    pub fn of_file(path: &Path) -> Result<Self, ProgramError> {
        let file = HashedFile::read(path).map_err(ProgramError::unreadable(path))?;
        Ok(Self { hash: file.hash.clone(), files: vec![file].into(), listing: None })
    }

    /// The hash does not depend on where `folder` is. The `named` files count even if its listing leaves them out.
    pub fn of_folder(folder: &Path, named: Vec<PathBuf>) -> Result<Self, ProgramError> {
        let listing = Listing::read(folder).map_err(|(path, source)| ProgramError::Unreadable { path, source })?;
        let mut hasher = Sha256::new();
        let mut files = Vec::new();
        for path in BTreeSet::from_iter(listing.files.iter().chain(&named)) {
            let file = HashedFile::read(path).map_err(ProgramError::unreadable(path))?;
            for name in path.strip_prefix(folder).unwrap_or(path) {
                hasher.update([b"/", name.as_encoded_bytes()].concat());
            }
            hasher.update(format!("\0{}\n", file.hash));
            files.push(file);
        }
        Ok(Self { hash: format!("{:x}", hasher.finalize()), files: files.into(), listing: Some(listing.into()) })
    }

    pub fn files(&self) -> BTreeSet<PathBuf> {
        self.files.lock().unwrap_or_else(PoisonError::into_inner).iter().map(|file| file.path.clone()).collect()
    }

    /// A file that is gone, is new, or no longer holds what was hashed.
    pub fn changed_file(&self) -> Option<PathBuf> {
        let mut files = self.files.lock().unwrap_or_else(PoisonError::into_inner);
        let edited =
            files.iter_mut().find_map(|file| (!file.is_unchanged().unwrap_or(false)).then(|| file.path.clone()));
        edited.or_else(|| self.added_file())
    }

    fn added_file(&self) -> Option<PathBuf> {
        let mut listing = self.listing.as_ref()?.lock().unwrap_or_else(PoisonError::into_inner);
        if listing.is_stale() {
            let now = match Listing::read(&listing.folder) {
                Ok(now) => now,
                // The file was there only for a moment. The listing stays stale, and so is read again.
                Err((_, error)) if error.kind() == io::ErrorKind::NotFound => return None,
                Err((path, _)) => return Some(path),
            };
            if let Some(added) = now.files.difference(&listing.files).next() {
                return Some(added.clone());
            }
            *listing = now;
        }
        None
    }
}

#[derive(Debug)]
struct HashedFile {
    path: PathBuf,
    /// As it was when the file was last seen to have this hash.
    stamp: Stamp,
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

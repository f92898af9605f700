//! Which files count as a program, their hash, and a quick way to tell that they are still the same.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use arena_results::HEADER_OPENING;
use arena_results::text::printable_path;
use same_file::Handle;
use sha2::{Digest, Sha256};
use walkdir::{DirEntry, WalkDir};

#[derive(Debug, thiserror::Error)]
#[error("cannot read {}", printable_path(path))]
pub struct Unreadable {
    path: PathBuf,
    source: io::Error,
}

pub(super) fn unreadable(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Unreadable {
    |source| Unreadable { path: path.into(), source }
}

#[derive(Debug)]
pub(super) struct Fingerprint {
    /// A SHA-256, in hexadecimal.
    pub hash: String,
    files: Mutex<Vec<HashedFile>>,
    /// A lone file has none.
    listing: Option<Mutex<Listing>>,
}

impl Fingerprint {
    pub fn of_file(path: &Path) -> Result<Self, Unreadable> {
        let file = HashedFile::read(path).map_err(unreadable(path))?;
        Ok(Self { hash: file.hash.clone(), files: vec![file].into(), listing: None })
    }

    /// The hash does not depend on where `folder` is. The `named` files count even if its listing leaves them out.
    pub fn of_folder(folder: &Path, named: Vec<PathBuf>) -> Result<Self, Unreadable> {
        let listing = Listing::read(folder)?;
        let mut hasher = Sha256::new();
        let mut files = Vec::new();
        for path in BTreeSet::from_iter(listing.files.iter().chain(&named)) {
            let file = HashedFile::read(path).map_err(unreadable(path))?;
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
                Err(error) if error.source.kind() == io::ErrorKind::NotFound => return None,
                Err(error) => return Some(error.path),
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
    /// These are as they were when the file was last seen to have this hash.
    size_and_time: SizeAndTime,
    hash: String,
}

impl HashedFile {
    fn read(path: &Path) -> io::Result<Self> {
        let size_and_time = size_and_time(path)?;
        let mut hasher = Sha256::new();
        io::copy(&mut File::open(path)?, &mut hasher)?;
        Ok(Self { path: path.into(), size_and_time, hash: format!("{:x}", hasher.finalize()) })
    }

    /// A file that was saved again with the same contents is unchanged.
    fn is_unchanged(&mut self) -> io::Result<bool> {
        if size_and_time(&self.path)? != self.size_and_time {
            let now = Self::read(&self.path)?;
            if now.hash != self.hash {
                return Ok(false);
            }
            self.size_and_time = now.size_and_time;
        }
        Ok(true)
    }
}

/// A file's size and the time of its last change, which are quicker to read than its contents.
type SizeAndTime = (u64, SystemTime);

fn size_and_time(path: &Path) -> io::Result<SizeAndTime> {
    let metadata = path.metadata()?;
    Ok((metadata.len(), metadata.modified()?))
}

#[derive(Debug)]
struct Listing {
    folder: PathBuf,
    files: BTreeSet<PathBuf>,
    /// The folders and the empty files. No file can join the listing unless one of these changes.
    watched: Vec<(PathBuf, SizeAndTime)>,
}

impl Listing {
    fn read(folder: &Path) -> Result<Self, Unreadable> {
        let mut listing = Self { folder: folder.into(), files: BTreeSet::new(), watched: Vec::new() };
        for entry in WalkDir::new(folder).into_iter().filter_entry(|entry| entry.depth() == 0 || !is_left_out(entry)) {
            let entry = entry.map_err(|error| unreadable(error.path().unwrap_or(folder).to_owned())(error.into()))?;
            listing.add(&entry).map_err(unreadable(entry.path()))?;
        }
        Ok(listing)
    }

    /// Whether another reading of the folder might give other files.
    fn is_stale(&self) -> bool {
        self.watched.iter().any(|(path, old)| size_and_time(path).ok() != Some(*old))
    }

    fn add(&mut self, entry: &DirEntry) -> io::Result<()> {
        let path = entry.path();
        if entry.file_type().is_dir() {
            self.watched.push((path.into(), size_and_time(path)?));
        } else if path.is_file() {
            match size_and_time(path)? {
                // It may yet turn out to be output, since a shell makes such a file before anything is written.
                empty @ (0, _) => self.watched.push((path.into(), empty)),
                _ if is_output(path)? => {}
                _ => drop(self.files.insert(path.into())),
            }
        }
        Ok(())
    }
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

/// Whether the file is a log, a results file, or where the arena's own stdout or stderr goes.
fn is_output(path: &Path) -> io::Result<bool> {
    if path.extension().is_some_and(|ending| ending == "log" || ending == "out") {
        return Ok(true);
    }
    let file = Handle::from_file(File::open(path)?)?;
    let mut start = Vec::new();
    file.as_file().take(HEADER_OPENING.len() as u64).read_to_end(&mut start)?;
    let mut streams = [Handle::stdout(), Handle::stderr()].into_iter().flatten();
    Ok(start == HEADER_OPENING.as_bytes() || streams.any(|stream| stream == file))
}

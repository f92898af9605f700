//! Which files of a program's folder count as the program.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use arena_results::HEADER_OPENING;
use same_file::Handle;
use walkdir::{DirEntry, WalkDir};

/// A file's length and the time of its last change.
pub(super) type Stamp = (u64, SystemTime);

pub(super) fn stamp(path: &Path) -> io::Result<Stamp> {
    let metadata = path.metadata()?;
    Ok((metadata.len(), metadata.modified()?))
}

#[derive(Debug)]
pub(super) struct Listing {
    pub folder: PathBuf,
    pub files: BTreeSet<PathBuf>,
    /// The folders and the empty files. No file can join the listing unless one of these changes.
    watched: Vec<(PathBuf, Stamp)>,
}

impl Listing {
    /// An error has the path that could not be read.
    pub fn read(folder: &Path) -> Result<Self, (PathBuf, io::Error)> {
        let mut listing = Self { folder: folder.into(), files: BTreeSet::new(), watched: Vec::new() };
        for entry in WalkDir::new(folder).into_iter().filter_entry(|entry| entry.depth() == 0 || !is_left_out(entry)) {
            let entry = entry.map_err(|error| (error.path().unwrap_or(folder).to_owned(), error.into()))?;
            listing.add(&entry).map_err(|error| (entry.into_path(), error))?;
        }
        Ok(listing)
    }

    /// Whether to read the folder again might give other files.
    pub fn is_stale(&self) -> bool {
        self.watched.iter().any(|(path, old)| stamp(path).ok() != Some(*old))
    }

    fn add(&mut self, entry: &DirEntry) -> io::Result<()> {
        let path = entry.path();
        if entry.file_type().is_dir() {
            self.watched.push((path.into(), stamp(path)?));
        } else if path.is_file() {
            match stamp(path)? {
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

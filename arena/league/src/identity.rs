//! Which files are an entry, and whether they have changed.
//!
//! A sealed program can read all of its folder, so all of it counts: hidden files, logs, packages and caches too.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Instant;

use arena_runner::{MANIFEST, Source};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use walkdir::{DirEntry, WalkDir};

use crate::files::short_hash;

/// To watch a folder takes at most one part in this many of the time.
const WATCHING_SHARE: u32 = 20;

/// The two parts of an entry's identity.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hashes {
    /// The identity that results files give. It leaves out what tools write, so that `run` can resume beside them.
    pub solver: String,
    /// A hash of the rest of a program's folder, if there is any.
    pub other_files: Option<String>,
}

impl Hashes {
    /// `None` for a stock solver. A program that is not sealed can write in its folder, so its other files do not count.
    pub fn of(source: &Source, is_sealed: bool) -> Option<Self> {
        let other_files = source.folder_and_hashed_files().filter(|_| is_sealed).and_then(|(folder, hashed)| {
            let others = everything_in(folder, |_| false).filter(|found| !hashed.contains(found.path()));
            let lines: String = others.map(|found| portable_line(folder, &found)).collect();
            (!lines.is_empty()).then(|| format!("sha256:{:x}", Sha256::digest(lines)))
        });
        Some(Self { solver: source.identity()?, other_files })
    }

    pub fn identity(&self) -> String {
        match &self.other_files {
            Some(others) => format!("sha256:{:x}", Sha256::digest(format!("{}\n{others}", self.solver))),
            None => self.solver.clone(),
        }
    }
}

/// A file's name and contents, or a link's target, in words that are the same wherever `folder` is copied.
fn portable_line(folder: &Path, found: &DirEntry) -> String {
    let path = found.path();
    let names = path.strip_prefix(folder).unwrap_or(path).iter().map(|name| name.as_encoded_bytes().escape_ascii());
    let name: String = names.map(|name| format!("/{name}")).collect();
    let contents = match path.read_link() {
        Ok(target) => format!("-> {}", target.as_os_str().as_encoded_bytes().escape_ascii()),
        Err(_) if found.file_type().is_file() => hash_of_file(path).map_or(String::new(), |hash| format!("{hash:x}")),
        Err(_) => "/".into(),
    };
    format!("{name}\0{contents}\n")
}

/// A hash of the names, sizes and times of all that is at `path`. What cannot be read counts by its name.
pub(crate) fn file_times(path: &Path) -> String {
    // A plugin reads none of its folder, and a crate's `target` is large.
    let is_program = path.join(MANIFEST).is_file();
    let is_left_out = |found: &DirEntry| !is_program && (found.file_name() == ".git" || is_cache(found));
    let lines = everything_in(path, is_left_out).map(|found| {
        let facts = found.path().metadata().ok().map(|file| (file.len(), file.modified().ok(), last_change(&file)));
        format!("{:?} {facts:?}\n", found.path().strip_prefix(path))
    });
    short_hash(lines.collect::<String>())
}

/// The file in `folder` that was added or written to last.
pub(crate) fn newest_file(folder: &Path) -> Option<PathBuf> {
    let newest = everything_in(folder, |_| false).max_by_key(|it| it.metadata().ok().map(|file| last_change(&file)))?;
    Some(newest.into_path())
}

/// A hash of what a build starts from. It only decides whether to build again.
pub(crate) fn sources(folder: &Path) -> String {
    let is_left_out = |found: &DirEntry| found.file_name().as_encoded_bytes().starts_with(b".") || is_cache(found);
    let files = everything_in(folder, is_left_out).filter(|it| it.file_type().is_file() || it.path_is_symlink());
    let lines = files.map(|found| {
        let path = found.path();
        let contents = path.read_link().map_err(|_| hash_of_file(path));
        format!("{:?} {contents:?}\n", path.strip_prefix(folder))
    });
    short_hash(lines.collect::<String>())
}

/// The files, links and empty folders at `path`, in the order of their names.
fn everything_in(path: &Path, is_left_out: impl Fn(&DirEntry) -> bool) -> impl Iterator<Item = DirEntry> {
    let is_full_folder = |found: &DirEntry| {
        let is_folder = found.file_type().is_dir() || found.depth() == 0;
        is_folder && fs::read_dir(found.path()).is_ok_and(|mut inside| inside.next().is_some())
    };
    let walk = WalkDir::new(path).sort_by_file_name().into_iter();
    walk.filter_entry(move |it| it.depth() == 0 || !is_left_out(it)).flatten().filter(move |it| !is_full_folder(it))
}

fn is_cache(found: &DirEntry) -> bool {
    found.file_name() == "__pycache__" || found.path().join("CACHEDIR.TAG").exists()
}

fn hash_of_file(path: &Path) -> Option<sha2::digest::Output<Sha256>> {
    let mut hasher = Sha256::new();
    io::copy(&mut File::open(path).ok()?, &mut hasher).ok()?;
    Some(hasher.finalize())
}

/// Unlike the time of modification, this cannot be set back, as `cp -p` and `unzip` do with that.
#[cfg(unix)]
fn last_change(file: &fs::Metadata) -> (i64, i64) {
    use std::os::unix::fs::MetadataExt;
    (file.ctime(), file.ctime_nsec())
}

#[cfg(not(unix))]
fn last_change(file: &fs::Metadata) -> Option<std::time::SystemTime> {
    file.created().ok()
}

/// Tells whether an entry's files have been written to since this was made.
pub(crate) struct FileWatch {
    path: Box<Path>,
    pub file_times: String,
    next_look: Instant,
}

impl FileWatch {
    pub fn new(path: &Path) -> Self {
        Self { path: path.into(), file_times: file_times(path), next_look: Instant::now() }
    }

    /// A folder of many files, such as a virtual environment, is due less often.
    pub fn is_due(&self) -> bool {
        Instant::now() >= self.next_look
    }

    pub fn is_untouched(&mut self) -> bool {
        let started = Instant::now();
        let is_untouched = file_times(&self.path) == self.file_times;
        self.next_look = started + started.elapsed() * WATCHING_SHARE;
        is_untouched
    }
}

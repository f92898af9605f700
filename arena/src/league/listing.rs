//! Which of a folder's files are entries, what they are called, and whether they have changed.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::{fs, io};

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};
use walkdir::{DirEntry, WalkDir};

use super::entry::Entry;
use super::files;

#[rustfmt::skip]
const DOCUMENT_ENDINGS: &[&str] = &[
    "md", "markdown", "rst", "txt", "pdf", "doc", "docx", "odt", "rtf", "htm", "html", "csv", "tsv", "xls", "xlsx", "ods",
    "ppt", "pptx", "odp", "pages", "key", "tex", "json", "jsonl", "log", "bak", "gif", "jpeg", "jpg", "png", "svg",
];
/// A solver that was renamed to get through a mail filter is no document.
const DISGUISED_ENDINGS: [&str; 4] = [".py.txt", ".js.txt", ".java.txt", ".jar.txt"];
/// Documents that have no ending, and what systems and tools leave behind.
const OTHER_NAMES: &[&str] = &["readme", "license", "licence", "thumbs.db", "desktop.ini", "__macosx", "__pycache__"];

/// The entries of `folder` and the yardsticks, with nothing but their names and files, in the order of their names.
/// `is_ours` tells the league's own folders.
pub(super) fn list(folder: &Path, yardsticks: &[String], is_ours: impl Fn(&Path) -> bool) -> Result<Vec<Entry>> {
    let listed = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut candidates = Vec::new();
    for found in listed.with_context(|| format!("cannot read {}", folder.display()))? {
        let is_folder = found.path().is_dir();
        // A name that is not UTF-8 is spelt with escapes. No such file exists, so the entry will fail.
        let file = found.file_name().into_string().unwrap_or_else(|name| format!("{name:?}"));
        if !(is_passed_over(&file, is_folder) || is_folder && is_ours(&found.path())) {
            candidates.push((file, is_folder));
        }
    }
    Ok(named(&candidates, yardsticks))
}

fn is_passed_over(file: &str, is_folder: bool) -> bool {
    let file = file.to_lowercase();
    let is_document = file.rsplit_once('.').is_some_and(|(_, ending)| DOCUMENT_ENDINGS.contains(&ending));
    let is_disguised = DISGUISED_ENDINGS.iter().any(|ending| file.ends_with(ending));
    file.starts_with('.')
        || file.ends_with('~')
        || OTHER_NAMES.contains(&&*file)
        || is_document && !is_folder && !is_disguised
}

/// The files that have been added, changed or removed, from `earlier` to the entries that are `listed` in `folder` now.
pub(super) fn changed_files(folder: &Path, earlier: &[Entry], listed: &[Entry]) -> BTreeSet<String> {
    let files = listed.iter().filter_map(|entry| entry.file.as_ref());
    let now: BTreeSet<_> = files.map(|file| (file, stamp(&folder.join(file)))).collect();
    let then = earlier.iter().filter_map(|entry| Some((entry.file.as_ref()?, entry.stamp.clone()))).collect();
    now.symmetric_difference(&then).map(|&(file, _)| file.clone()).collect()
}

/// An entry is named after its file, less the ending. Where that would give two the same name, a file keeps its ending.
/// A folder has none to keep, so it gains a slash if a yardstick has its name.
fn named(candidates: &[(String, bool)], yardsticks: &[String]) -> Vec<Entry> {
    fn short((file, is_folder): &(String, bool)) -> &str {
        file.rsplit_once('.').filter(|_| !is_folder).map_or(file, |(stem, _)| stem)
    }

    let mut claims = HashMap::<&str, usize>::new();
    let long_names = candidates.iter().filter(|it| short(it) != it.0).map(|(file, _)| &**file);
    for name in candidates.iter().map(short).chain(long_names).chain(yardsticks.iter().map(String::as_str)) {
        *claims.entry(name).or_default() += 1;
    }
    let entries = candidates.iter().map(|candidate @ (file, _)| {
        let name = match claims[short(candidate)] {
            1 => short(candidate).into(),
            _ if yardsticks.contains(file) => format!("{file}/"),
            _ => file.clone(),
        };
        Entry { name, file: Some(file.clone()), ..Entry::default() }
    });
    let yardsticks = yardsticks.iter().map(|name| Entry { name: name.clone(), ..Entry::default() });
    let mut all: Vec<_> = entries.chain(yardsticks).collect();
    all.sort_by(|a, b| a.name.cmp(&b.name));
    all
}

/// A hash of the names, sizes and times of the files at `path`. What cannot be read counts by its name.
pub(super) fn stamp(path: &Path) -> String {
    let has_build = arena_runner::needs_build(path);
    let is_left_out = |entry: &DirEntry| {
        let is_build_cache = has_build && entry.file_type().is_dir() && entry.path().join("CACHEDIR.TAG").exists();
        entry.depth() > 0 && (entry.file_name() == ".git" || entry.file_name() == "__pycache__" || is_build_cache)
    };
    let walk = WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(|entry| !is_left_out(entry));
    let lines = walk.flatten().filter(|entry| !entry.path().is_dir()).map(|entry| {
        let facts = entry.path().metadata().ok().map(|file| (file.len(), file.modified().ok(), last_change(&file)));
        format!("{:?} {facts:?}\n", entry.path().strip_prefix(path))
    });
    files::short_hash(lines.collect::<String>())
}

/// A hash of the names and contents of a folder's files, less those that are hidden and the folders that tools fill.
pub(super) fn contents(folder: &Path) -> String {
    let is_left_out = |entry: &DirEntry| {
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        is_hidden || entry.file_name() == "__pycache__" || entry.path().join("CACHEDIR.TAG").exists()
    };
    let walk = WalkDir::new(folder).sort_by_file_name().into_iter();
    let found = walk.filter_entry(|entry| entry.depth() == 0 || !is_left_out(entry)).flatten();
    let hash = |file: &Path| {
        let mut hasher = Sha256::new();
        io::copy(&mut fs::File::open(file).ok()?, &mut hasher).ok()?;
        Some(hasher.finalize())
    };
    let lines = found.filter(|entry| entry.file_type().is_file() || entry.path_is_symlink()).map(|entry| {
        let path = entry.path();
        let contents = path.read_link().map_err(|_| hash(path));
        format!("{:?} {contents:?}\n", path.strip_prefix(folder))
    });
    files::short_hash(lines.collect::<String>())
}

/// Unlike the time of modification, this cannot be set back, as `cp -p` and `unzip` do with that.
#[cfg(unix)]
fn last_change(file: &fs::Metadata) -> impl std::fmt::Debug + use<> {
    use std::os::unix::fs::MetadataExt;
    (file.ctime(), file.ctime_nsec())
}

#[cfg(not(unix))]
fn last_change(file: &fs::Metadata) -> impl std::fmt::Debug + use<> {
    file.created().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A folder is written with a slash.
    fn names(files: &str) -> String {
        let candidate = |file: &str| (file.trim_end_matches('/').to_owned(), file.ends_with('/'));
        let entries = named(&files.split(' ').map(candidate).collect::<Vec<_>>(), &["greedy".into()]);
        entries.into_iter().map(|entry| entry.name).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn no_two_entries_share_a_name() {
        assert_eq!(names("a.py v1.2/ c d.tar.gz"), "a c d.tar greedy v1.2");
        assert_eq!(names("a.py a.so a/ a.py.js"), "a a.py a.py.js a.so greedy");
        assert_eq!(names("greedy/ greedy.py"), "greedy greedy.py greedy/");
    }

    #[test]
    fn only_hidden_files_and_documents_are_passed_over() {
        for file in [".git", "README", "Rules.PDF", "notes.txt", "Thumbs.db", "slides.pptx", "bot.py~"] {
            assert!(is_passed_over(file, false), "{file}");
        }
        for file in ["a.zip", "a.rs", "a", "readme.py", "mailed.py.txt"] {
            assert!(!is_passed_over(file, false), "{file}");
        }
        assert!(!is_passed_over("team.md", true));
    }
}

//! A league's entries: which of a folder's files they are, what they are called, and what is remembered of each.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::error::{Failure, Result, cannot_read};
use crate::folders::is_state_folder;
use crate::identity::Hashes;

/// A solver in the league, as far as that can be known without running it.
///
/// Its `identity` says which version it is, and is made from its `hashes`. The other two hashes only save work:
/// `file_times` says whether to hash it again, and `built` whether to build it again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// It differs from the name of every other entry.
    pub name: String,
    /// Its file or folder among the entries. A yardstick has none.
    pub file: Option<String>,
    /// A hash of its files' names, sizes and times, which is far quicker to take than its identity.
    #[serde(rename = "stamp")]
    pub file_times: String,
    /// If its build has succeeded, the hash of its sources afterwards.
    pub built: Option<String>,
    /// Tells this version from every other. An entry has either this or a failure.
    pub identity: Option<String>,
    /// A yardstick has none, and neither has an entry that release 2 took in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hashes: Option<Hashes>,
    #[serde(flatten)]
    pub failure: Option<Failure>,
}

impl Entry {
    pub fn is_yardstick(&self) -> bool {
        self.file.is_none()
    }

    /// Names it on a command line, for somebody who has a copy in their working folder.
    pub fn argument(&self) -> String {
        self.file.as_ref().map_or_else(|| self.name.clone(), |file| format!("./{file}"))
    }

    /// What its identity covers besides the identity that its results files give.
    pub fn other_files(&self) -> Option<&str> {
        self.hashes.as_ref().filter(|hashes| Some(&hashes.solver) != self.identity.as_ref())?.other_files.as_deref()
    }

    /// What stays the same when a newcomer forces the entry to take a longer name.
    pub(crate) fn key(&self) -> &str {
        self.file.as_ref().unwrap_or(&self.name)
    }

    /// Whether files with these hashes are this version.
    pub(crate) fn has(&self, hashes: &Hashes) -> bool {
        match &self.hashes {
            Some(own) => own == hashes,
            None => self.identity.as_ref() == Some(&hashes.solver),
        }
    }
}

/// A folder that holds this file is a league's site.
pub const SITE_MANIFEST: &str = ".snake-arena-site";

#[rustfmt::skip]
const DOCUMENT_ENDINGS: &[&str] = &[
    "md", "markdown", "rst", "txt", "pdf", "doc", "docx", "odt", "rtf", "htm", "html", "csv", "tsv", "xls", "xlsx", "ods",
    "ppt", "pptx", "odp", "pages", "key", "tex", "json", "jsonl", "log", "gif", "jpeg", "jpg", "png", "svg",
];
/// What editors, `patch` and unfinished downloads leave beside a file.
const LEFTOVER_ENDINGS: &[&str] = &["bak", "orig", "rej", "swp", "swo", "tmp", "part", "crdownload"];
/// A solver that was renamed to get through a mail filter is no document.
const DISGUISED_ENDINGS: [&str; 4] = [".py.txt", ".js.txt", ".java.txt", ".jar.txt"];
/// Documents that have no ending, and what systems and tools leave behind.
const OTHER_NAMES: &[&str] = &["readme", "license", "licence", "thumbs.db", "desktop.ini", "__macosx", "__pycache__"];

/// The entries of `folder` and the yardsticks, with nothing but their names and files, in the order of their names.
pub(crate) fn list(folder: &Path, yardsticks: &[String]) -> Result<Vec<Entry>> {
    let listed = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let is_ours = |path: &Path| is_state_folder(path) || path.join(SITE_MANIFEST).is_file();
    let mut candidates = Vec::new();
    for found in listed.map_err(cannot_read(folder))? {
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
    let ending = file.rsplit_once('.').map_or("", |(_, ending)| ending);
    let is_document = DOCUMENT_ENDINGS.contains(&ending) || LEFTOVER_ENDINGS.contains(&ending);
    let is_disguised = DISGUISED_ENDINGS.iter().any(|ending| file.ends_with(ending));
    file.starts_with('.')
        || file.ends_with('~')
        || file.starts_with('#') && file.ends_with('#')
        || OTHER_NAMES.contains(&&*file)
        || is_document && !is_folder && !is_disguised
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
    fn only_hidden_files_leftovers_and_documents_are_passed_over() {
        for file in [
            ".git",
            "README",
            "Rules.PDF",
            "notes.txt",
            "Thumbs.db",
            "slides.pptx",
            "bot.py~",
            "#bot.py#",
            "bot.py.orig",
        ] {
            assert!(is_passed_over(file, false), "{file}");
        }
        for file in ["a.zip", "a.rs", "a", "readme.py", "mailed.py.txt"] {
            assert!(!is_passed_over(file, false), "{file}");
        }
        assert!(!is_passed_over("team.md", true));
    }
}

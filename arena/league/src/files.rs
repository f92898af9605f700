//! Files that are either whole or as they were, whenever the process is killed, and names that are safe for them.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use tempfile::{Builder, TempPath};

use crate::error::{Result, cannot_read, cannot_write};

/// The characters of a name that go into a file's name.
const LONGEST_SLUG: usize = 40;

/// `None` if there is no such file.
pub fn read_text(path: &Path) -> Result<Option<String>> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        read => Ok(Some(read.map_err(cannot_read(path))?.trim_start_matches('\u{feff}').into())),
    }
}

pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    replace_with(path, |draft| fs::write(draft, bytes)).map_err(cannot_write(path))
}

/// Like [`replace`], but the contents are on the disk before they take the file's name.
pub(crate) fn replace_durably(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = |draft: &Path| {
        let mut file = File::create(draft)?;
        file.write_all(bytes)?;
        file.sync_all()
    };
    replace_with(path, write).map_err(cannot_write(path))
}

/// Has `write` fill a hidden file, which then takes the place of `path`. The folder is made if need be.
pub fn replace_with<E: From<io::Error>>(path: &Path, write: impl FnOnce(&Path) -> Result<(), E>) -> Result<(), E> {
    let draft = draft_in(path.parent().unwrap_or(path))?;
    write(&draft)?;
    Ok(draft.persist(path).map_err(|error| error.error)?)
}

/// Unlike most temporary files, it has the usual permissions, so that a web server can read what it becomes.
fn draft_in(folder: &Path) -> io::Result<TempPath> {
    fs::create_dir_all(folder)?;
    Ok(Builder::new().make_in(folder, |path| File::create_new(path))?.into_temp_path())
}

/// The absolute path with no links in it, of a file that need not exist yet.
pub fn real_path(path: &Path) -> Result<PathBuf> {
    let path = std::path::absolute(path).map_err(cannot_read(path))?;
    let mut real = PathBuf::new();
    for part in path.components() {
        if part == std::path::Component::ParentDir {
            real.pop();
        } else {
            real.push(part);
            real = real.canonicalize().unwrap_or(real);
        }
    }
    Ok(real)
}

/// A name for a file or a URL, which is safe on every system and differs for each `name`.
pub fn slug(name: &str) -> String {
    let plain = deunicode::deunicode(name).to_ascii_lowercase();
    let words: Vec<_> = plain.split(|it: char| !it.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let mut slug = words.join("-");
    slug.truncate(LONGEST_SLUG);
    if slug == name { slug } else { format!("{slug}_{}", short_hash(name)) }
}

pub fn short_hash(bytes: impl AsRef<[u8]>) -> String {
    format!("{:.16x}", Sha256::digest(bytes))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn slugs_are_plain_short_and_distinct() {
        let long = "x".repeat(250);
        let names = ["team-a", "Team-A", "team a", "team.a", "..", "-", "蛇", "<b>", &long, &long[1..]];
        let slugs = BTreeSet::from(names.map(slug));
        assert_eq!(slugs.len(), names.len());
        assert!(slugs.contains("team-a"));
        for slug in slugs {
            let is_plain = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_');
            assert!(slug.len() < 60 && slug.bytes().all(is_plain) && !slug.starts_with('-'), "{slug}");
        }
    }
}

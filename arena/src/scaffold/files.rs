//! Filling templates, and writing files without ever replacing one.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// The texts of files, by their paths within the solver's folder.
pub(super) type Files = Vec<(PathBuf, String)>;

/// A starter that is ready to be written.
pub(super) struct Starter {
    pub files: Files,
    /// The file with `next_move`.
    pub source: &'static str,
    pub readme: String,
    pub gitignore: &'static str,
}

/// `template` with each `{{name}}` replaced by its value.
pub(super) fn fill(template: &str, values: &[(&str, &str)]) -> String {
    values.iter().fold(template.into(), |text, (name, value)| text.replace(&["{{", name, "}}"].concat(), value))
}

/// This is true of a dangling link too.
pub(super) fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

pub(super) fn write_new(path: &Path, text: impl AsRef<[u8]>) -> Result<()> {
    let write = || {
        path.parent().map(fs::create_dir_all).transpose()?;
        File::create_new(path)?.write_all(text.as_ref())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

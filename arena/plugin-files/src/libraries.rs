//! The shared libraries that a crate's build scripts made, and that its plugin needs beside it.

use std::collections::BTreeMap;
use std::env::consts::DLL_SUFFIX;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use tempfile::TempDir;

/// Private copies, so that a later build changes nothing. They are in a folder, as the loader finds them by name.
#[derive(Debug)]
pub struct Libraries {
    folder: TempDir,
    /// The SHA-256 of their names and contents.
    pub hash: [u8; 32],
}

impl Libraries {
    /// Copies the libraries in `folders` to a new subfolder of `parent`. Of two with one name, the first counts.
    ///
    /// The system's temporary folder would not do for `parent`, since it often forbids running code.
    pub fn copy(folders: &[PathBuf], parent: &Path) -> io::Result<Option<Self>> {
        let mut originals = BTreeMap::new();
        // A build script may name a folder that it never made.
        for entry in folders.iter().flat_map(fs::read_dir).flatten() {
            let entry = entry?;
            if is_library_name(&entry.file_name()) && entry.path().is_file() {
                originals.entry(entry.file_name()).or_insert(entry.path());
            }
        }
        if originals.is_empty() {
            return Ok(None);
        }

        let folder = TempDir::with_prefix_in("libraries-", parent)?;
        let mut hash = Sha256::new();
        for (name, original) in originals {
            let copy = folder.path().join(&name);
            let length = fs::copy(original, &copy)?;
            hash.update([name.as_encoded_bytes(), &[0], &length.to_le_bytes()].concat());
            io::copy(&mut File::open(copy)?, &mut hash)?;
        }
        Ok(Some(Self { folder, hash: hash.finalize().into() }))
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }
}

fn is_library_name(name: &OsStr) -> bool {
    without_version(&name.to_string_lossy()).ends_with(DLL_SUFFIX)
}

/// On Linux a version may follow a library's name, as in `libm.so.6`.
pub fn without_version(name: &str) -> &str {
    name.trim_end_matches(|symbol: char| symbol == '.' || symbol.is_ascii_digit())
}

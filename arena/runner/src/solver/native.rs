//! A native plugin's file, and what the system's loader needs for it.

use std::env;
use std::env::consts::OS;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use arena_plugin_files::{FileError, Libraries, check_format, solver_symbol};
use sha2::{Digest, Sha256};

use crate::os::SharedFile;

/// glibc keeps 512 bytes of each thread for libraries that are loaded late and want their thread-local variables at a
/// fixed place. jemalloc alone needs more.
const MORE_STATIC_TLS: &str = "glibc.rtld.optional_static_tls=16384";

/// A private copy of a plugin, so that rebuilding or deleting the original changes nothing.
#[derive(Debug)]
pub struct NativeFile {
    pub(super) copy: SharedFile,
    original: PathBuf,
    pub(super) symbol: String,
    libraries: Option<Libraries>,
    /// The SHA-256 of the file, followed by the hash of its libraries if it has any. It is in hexadecimal.
    pub(super) hash: String,
}

impl NativeFile {
    /// `libraries` are those that the plugin's build made.
    pub(super) fn open(path: &Path, libraries: Option<Libraries>) -> Result<Self, FileError> {
        // Opening a named pipe would wait for a writer.
        if !path.metadata()?.is_file() {
            return Err(FileError::NotALibrary);
        }
        let mut file = File::open(path)?;
        let mut bytes = Vec::new();
        (&mut file).take(4).read_to_end(&mut bytes)?;
        check_format(&bytes)?;
        file.read_to_end(&mut bytes)?;
        let symbol = solver_symbol(&bytes)?;
        let copy = SharedFile::frozen(&bytes).map_err(FileError::CannotCopy)?;
        bytes.extend(libraries.iter().flat_map(|libraries| libraries.hash));
        Ok(Self { copy, original: path.into(), symbol, libraries, hash: format!("{:x}", Sha256::digest(&bytes)) })
    }

    /// The file that was copied, unless it has changed since.
    pub(super) fn unchanged_original(&self) -> Option<&Path> {
        (fs::read(&self.original).ok()? == fs::read(self.copy.path()).ok()?).then_some(&self.original)
    }

    /// The folder of the shared libraries that were built with the plugin. A worker must be able to read it.
    pub(crate) fn library_folder(&self) -> Option<&Path> {
        self.libraries.as_ref().map(Libraries::folder)
    }

    /// What the system's loader must find in the environment of a process that will load the plugin.
    pub(crate) fn environment(&self) -> Vec<(&'static str, OsString)> {
        let search_path = match OS {
            "windows" => "PATH",
            "macos" => "DYLD_LIBRARY_PATH",
            _ => "LD_LIBRARY_PATH",
        };
        // Of two settings of a tunable the later counts, which is the user's.
        let tunables = prepended("GLIBC_TUNABLES", MORE_STATIC_TLS.as_ref());
        let libraries = self.library_folder().map(|folder| prepended(search_path, folder.as_os_str()));
        [tunables].into_iter().chain(libraries).collect()
    }
}

/// `variable`, and its list with `first` at the front.
fn prepended(variable: &'static str, first: &OsStr) -> (&'static str, OsString) {
    let mut list = first.to_owned();
    if let Some(rest) = env::var_os(variable).filter(|rest| !rest.is_empty()) {
        list.push(if cfg!(windows) { ";" } else { ":" });
        list.push(rest);
    }
    (variable, list)
}

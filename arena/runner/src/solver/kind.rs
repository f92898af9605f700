//! Telling from a path what kind of solver it would be.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use arena_plugin_files::{is_library, without_version};

use super::portable::MAGIC;
use super::program::{MANIFEST, interpreter_of};

/// The extensions of native plugins, on any system.
const LIBRARY_EXTENSIONS: [&str; 3] = ["so", "dylib", "dll"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    ProgramFolder,
    Crate,
    PlainFolder,
    /// A script or an executable.
    ProgramFile,
    /// WebAssembly, or a file that is named so.
    Portable,
    /// A file with a native plugin's name.
    Native,
    /// It may yet be a plugin.
    OtherFile,
}

impl Kind {
    pub fn of(path: &Path) -> Self {
        if path.join(MANIFEST).is_file() {
            Self::ProgramFolder
        } else if path.join("Cargo.toml").is_file() {
            Self::Crate
        } else if path.is_dir() {
            Self::PlainFolder
        } else if !path.is_file() {
            Self::OtherFile
        } else if path.extension().is_some_and(|text| text.eq_ignore_ascii_case("wasm")) || starts_with(path, MAGIC) {
            Self::Portable
        } else if interpreter_of(path).is_some() {
            Self::ProgramFile
        } else if is_named_as_library(path) {
            Self::Native
        } else if which::which(Path::new(".").join(path)).is_ok() && !is_library(path) {
            Self::ProgramFile
        } else {
            Self::OtherFile
        }
    }
}

/// Like `libmine.so` or `libmine.so.1`.
fn is_named_as_library(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    without_version(&name).rsplit_once('.').is_some_and(|(_, extension)| LIBRARY_EXTENSIONS.contains(&extension))
}

/// Whether the file starts with `#!`.
pub(super) fn names_an_interpreter(path: &Path) -> bool {
    path.is_file() && starts_with(path, b"#!")
}

fn starts_with<const N: usize>(file: &Path, bytes: &[u8; N]) -> bool {
    let mut start = [0; N];
    File::open(file).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == *bytes
}

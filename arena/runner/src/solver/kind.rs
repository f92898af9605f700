//! Telling from a path what kind of solver it would be.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use object::{BinaryFormat, Object, ObjectKind, ObjectSymbol, ReadCache};
use solver_api::abi::SYMBOL_PREFIX;

use super::program::{MANIFEST, interpreter_of};

/// The extensions of plugins, on any system.
const LIBRARY_EXTENSIONS: [&str; 4] = ["so", "dylib", "dll", "wasm"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    ProgramFolder,
    Crate,
    PlainFolder,
    /// A script or an executable.
    ProgramFile,
    /// A file with a plugin's name.
    Library,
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
        } else if interpreter_of(path).is_some() {
            Self::ProgramFile
        } else if is_named_as_library(path) {
            Self::Library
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
    let name = name.trim_end_matches(|symbol: char| symbol == '.' || symbol.is_ascii_digit());
    name.rsplit_once('.').is_some_and(|(_, extension)| LIBRARY_EXTENSIONS.contains(&extension))
}

/// Linkers mark a library as executable, and on Linux it has the same format as one. But it has nowhere to start.
fn is_library(path: &Path) -> bool {
    let Ok(file) = File::open(path) else { return false };
    let cache = ReadCache::new(file);
    object::File::parse(&cache).is_ok_and(|file| match file.format() {
        BinaryFormat::Elf => file.entry() == 0 || exports_a_solver(&file),
        _ => file.kind() == ObjectKind::Dynamic,
    })
}

/// Older linkers give even a library an entry point.
fn exports_a_solver<'a>(file: &impl Object<'a>) -> bool {
    file.dynamic_symbols().any(|symbol| symbol.name().is_ok_and(|name| name.starts_with(SYMBOL_PREFIX)))
}

/// Whether the file starts with `#!`.
pub(super) fn names_an_interpreter(path: &Path) -> bool {
    let mut start = [0; 2];
    path.is_file() && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == *b"#!"
}

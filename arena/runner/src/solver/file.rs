//! Reads a plugin's file without running any of it: the system's loader would crash on a truncated one.

use std::env;
use std::env::consts::{ARCH, OS};
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use arena_results::text::printable;
use object::{Architecture, BinaryFormat, Object, ObjectKind, ObjectSegment};
use sha2::{Digest, Sha256};
use solver_api::abi::SYMBOL_PREFIX;

use super::libraries::Libraries;
use super::symbols::exported_names;
use crate::os::SharedFile;

/// glibc keeps 512 bytes of each thread for libraries that are loaded late and want their thread-local variables at a
/// fixed place. jemalloc alone needs more.
const MORE_STATIC_TLS: &str = "glibc.rtld.optional_static_tls=16384";

/// A private copy of a plugin, so that rebuilding or deleting the original changes nothing.
#[derive(Debug)]
pub struct PluginFile {
    pub(super) copy: SharedFile,
    original: PathBuf,
    pub(super) symbol: String,
    libraries: Option<Libraries>,
    /// The SHA-256 of the file, followed by the hash of its libraries if it has any. It is in hexadecimal.
    pub hash: String,
}

/// Why a file is not a plugin for this machine.
#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    #[error("the arena cannot make its private copy: {0}")]
    CannotCopy(io::Error),
    #[error("the file is empty; copy or build it again")]
    Empty,
    #[error("it is not a shared library; give the library that `cargo build` makes, or the crate's folder")]
    NotALibrary,
    #[error("the library is truncated or damaged; copy or build it again")]
    Damaged,
    #[error("it was built for another platform, {}; get a build for {OS} on {ARCH}", system_name(*.0))]
    OtherSystem(BinaryFormat),
    #[error("it was built for another CPU architecture, {0:?}; get a build for {OS} on {ARCH}")]
    OtherProcessor(Architecture),
    #[error("the library is not a snake-arena plugin: it has no `export_solver!`")]
    NoSolver,
    #[error("it exports several solvers ({}); share code through a crate without `export_solver!`", crate_names(.0))]
    SeveralSolvers(Vec<String>),
}

impl PluginFile {
    pub(super) fn open(path: &Path) -> Result<Self, FileError> {
        Self::with_libraries(path, None)
    }

    pub(super) fn with_libraries(path: &Path, libraries: Option<Libraries>) -> Result<Self, FileError> {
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

fn check_format(magic: &[u8]) -> Result<(), FileError> {
    let format = match magic {
        [] => return Err(FileError::Empty),
        b"\x7fELF" => BinaryFormat::Elf,
        [0xce | 0xcf, 0xfa, 0xed, 0xfe] | [0xca, 0xfe, 0xba, 0xbe] => BinaryFormat::MachO,
        [b'M', b'Z', ..] => BinaryFormat::Pe,
        _ => return Err(FileError::NotALibrary),
    };
    let native = match OS {
        "windows" => BinaryFormat::Pe,
        "macos" => BinaryFormat::MachO,
        _ => BinaryFormat::Elf,
    };
    if format == native { Ok(()) } else { Err(FileError::OtherSystem(format)) }
}

fn solver_symbol(bytes: &[u8]) -> Result<String, FileError> {
    let library = object::File::parse(bytes)?;
    let known = [("x86_64", Architecture::X86_64), ("aarch64", Architecture::Aarch64)];
    if known.iter().any(|&(name, native)| name == ARCH && native != library.architecture()) {
        return Err(FileError::OtherProcessor(library.architecture()));
    }
    if library.kind() != ObjectKind::Dynamic {
        return Err(FileError::NotALibrary);
    }
    library.segments().try_for_each(|segment| segment.data().map(drop))?;
    let mut symbols = Vec::new();
    for name in exported_names(&library)? {
        // Mach-O puts an underscore before every name.
        let name = name.strip_prefix('_').filter(|_| OS == "macos").unwrap_or(&name);
        symbols.extend(name.starts_with(SYMBOL_PREFIX).then(|| name.to_owned()));
    }
    match <[String; 1]>::try_from(symbols) {
        Ok([symbol]) => Ok(symbol),
        Err(symbols) if symbols.is_empty() => Err(FileError::NoSolver),
        Err(symbols) => Err(FileError::SeveralSolvers(symbols)),
    }
}

impl From<object::Error> for FileError {
    fn from(_: object::Error) -> Self {
        Self::Damaged
    }
}

fn system_name(format: BinaryFormat) -> &'static str {
    match format {
        BinaryFormat::Pe => "Windows",
        BinaryFormat::MachO => "macOS",
        _ => "Linux",
    }
}

fn crate_names(symbols: &[String]) -> String {
    symbols.iter().map(|symbol| printable(&symbol[SYMBOL_PREFIX.len()..])).collect::<Vec<_>>().join(", ")
}

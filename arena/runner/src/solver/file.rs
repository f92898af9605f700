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
use super::universal;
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
        [0xce | 0xcf, 0xfa, 0xed, 0xfe] | [0xca, 0xfe, 0xba, 0xbe | 0xbf] => BinaryFormat::MachO,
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
    let known = [("x86_64", Architecture::X86_64), ("aarch64", Architecture::Aarch64)];
    let native = known.into_iter().find_map(|(name, architecture)| (name == ARCH).then_some(architecture));
    let library = object::File::parse(universal::part_for(native, bytes)?)?;
    if native.is_some_and(|native| native != library.architecture()) {
        return Err(FileError::OtherProcessor(library.architecture()));
    }
    if library.kind() != ObjectKind::Dynamic {
        return Err(FileError::NotALibrary);
    }
    library.segments().try_for_each(|segment| segment.data().map(drop))?;
    let mut symbols = Vec::new();
    for name in exported_names(&library)? {
        // Mach-O puts an underscore before every name.
        let name = name.strip_prefix('_').filter(|_| library.format() == BinaryFormat::MachO).unwrap_or(&name);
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

#[cfg(test)]
mod tests {
    use super::*;

    const X86_64: u32 = 0x0100_0007;
    const ARM64: u32 = 0x0100_000c;
    const POWER_PC: u32 = 0x0100_0012;

    /// A universal library for macOS, with a part that exports nothing for each of these processors.
    fn universal_library(processors: &[u32]) -> Vec<u8> {
        let count = processors.len() as u32;
        let table = processors.iter().zip(0..).flat_map(|(&cpu, part)| [cpu, 0, 8 + 20 * count + 32 * part, 32, 0]);
        let parts = processors.iter().flat_map(|&cpu| [0xfeed_facf, cpu, 0, 6, 0, 0, 0, 0]);
        let header = [0xcafe_babe, count].into_iter().chain(table);
        header.flat_map(u32::to_be_bytes).chain(parts.flat_map(u32::to_le_bytes)).collect()
    }

    #[test]
    fn a_universal_library_is_judged_by_its_part_for_this_processor() {
        let library = universal_library(&[POWER_PC, X86_64, ARM64]);
        assert!(matches!(solver_symbol(&library), Err(FileError::NoSolver)));
        assert!(matches!(solver_symbol(&library[..library.len() - 40]), Err(FileError::Damaged)));
        assert!(matches!(solver_symbol(&universal_library(&[])), Err(FileError::Damaged)));
        let foreign = solver_symbol(&universal_library(&[POWER_PC]));
        assert!(matches!(foreign, Err(FileError::OtherProcessor(Architecture::PowerPc64))), "{foreign:?}");
    }
}

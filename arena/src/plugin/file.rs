//! Reads a plugin's file without running any of it: the system's loader would crash on a truncated one.

use std::env::consts::{ARCH, OS};
use std::fmt;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use object::{Architecture, BinaryFormat, Object, ObjectKind, ObjectSegment};
use sha2::{Digest, Sha256};
use solver_api::abi::SYMBOL_PREFIX;

use crate::os::SharedFile;
use crate::text::printable;

/// A private copy of a plugin, so that rebuilding or deleting the original changes nothing.
#[derive(Debug)]
pub(crate) struct PluginFile {
    pub(super) copy: SharedFile,
    pub(super) symbol: String,
    /// The SHA-256 of the file, in hexadecimal.
    pub hash: String,
}

/// Why a file is not a plugin for this machine.
#[derive(Debug)]
pub(super) enum Unfit {
    Unreadable(io::Error),
    Uncopied(io::Error),
    Empty,
    NotALibrary,
    Damaged,
    OtherSystem(BinaryFormat),
    OtherProcessor(Architecture),
    NoSolver,
    SeveralSolvers(Vec<String>),
}

impl PluginFile {
    pub(super) fn open(path: &Path) -> Result<Self, Unfit> {
        // Opening a named pipe would wait for a writer.
        if !path.metadata()?.is_file() {
            return Err(Unfit::NotALibrary);
        }
        let (mut file, mut bytes) = (File::open(path)?, Vec::new());
        (&mut file).take(4).read_to_end(&mut bytes)?;
        check_format(&bytes)?;
        file.read_to_end(&mut bytes)?;
        let symbol = solver_symbol(&bytes)?;
        let copy = frozen_copy(&bytes).map_err(Unfit::Uncopied)?;
        Ok(Self { copy, symbol, hash: format!("{:x}", Sha256::digest(&bytes)) })
    }
}

fn frozen_copy(bytes: &[u8]) -> io::Result<SharedFile> {
    let copy = SharedFile::new()?;
    copy.file().write_all(bytes)?;
    copy.freeze()?;
    Ok(copy)
}

fn check_format(magic: &[u8]) -> Result<(), Unfit> {
    let format = match magic {
        [] => return Err(Unfit::Empty),
        b"\x7fELF" => BinaryFormat::Elf,
        [0xce | 0xcf, 0xfa, 0xed, 0xfe] | [0xca, 0xfe, 0xba, 0xbe] => BinaryFormat::MachO,
        [b'M', b'Z', ..] => BinaryFormat::Pe,
        _ => return Err(Unfit::NotALibrary),
    };
    let native = match OS {
        "windows" => BinaryFormat::Pe,
        "macos" => BinaryFormat::MachO,
        _ => BinaryFormat::Elf,
    };
    if format == native { Ok(()) } else { Err(Unfit::OtherSystem(format)) }
}

fn solver_symbol(bytes: &[u8]) -> Result<String, Unfit> {
    let library = object::File::parse(bytes)?;
    let known = [("x86_64", Architecture::X86_64), ("aarch64", Architecture::Aarch64)];
    if known.iter().any(|&(name, native)| name == ARCH && native != library.architecture()) {
        return Err(Unfit::OtherProcessor(library.architecture()));
    }
    if library.kind() != ObjectKind::Dynamic {
        return Err(Unfit::NotALibrary);
    }
    library.segments().try_for_each(|segment| segment.data().map(drop))?;
    let mut symbols = Vec::new();
    for export in library.exports()? {
        let export = export?;
        let name = String::from_utf8_lossy(export.name().into_name().unwrap_or_default());
        // Mach-O puts an underscore before every name.
        let name = name.strip_prefix('_').filter(|_| OS == "macos").unwrap_or(&name);
        symbols.extend(name.starts_with(SYMBOL_PREFIX).then(|| name.to_owned()));
    }
    match <[String; 1]>::try_from(symbols) {
        Ok([symbol]) => Ok(symbol),
        Err(symbols) if symbols.is_empty() => Err(Unfit::NoSolver),
        Err(symbols) => Err(Unfit::SeveralSolvers(symbols)),
    }
}

impl From<io::Error> for Unfit {
    fn from(error: io::Error) -> Self {
        Self::Unreadable(error)
    }
}

impl From<object::Error> for Unfit {
    fn from(_: object::Error) -> Self {
        Self::Damaged
    }
}

impl fmt::Display for Unfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unreadable(error) => error.fmt(f),
            Self::Uncopied(error) => write!(f, "the arena cannot make its private copy: {error}"),
            Self::Empty => write!(f, "the file is empty; copy or build it again"),
            Self::NotALibrary => {
                write!(
                    f,
                    "it is not a shared library; give the library that `cargo build` makes, or the crate's folder"
                )
            }
            Self::Damaged => write!(f, "the library is truncated or damaged; copy or build it again"),
            Self::OtherSystem(format) => {
                let system = match format {
                    BinaryFormat::Pe => "Windows",
                    BinaryFormat::MachO => "macOS",
                    _ => "Linux",
                };
                write!(f, "it was built for another platform, {system}; get a build for {OS} on {ARCH}")
            }
            Self::OtherProcessor(processor) => {
                write!(f, "it was built for another CPU architecture, {processor:?}; get a build for {OS} on {ARCH}")
            }
            Self::NoSolver => write!(f, "the library is not a snake-arena plugin: it has no `export_solver!`"),
            Self::SeveralSolvers(symbols) => {
                let crates: Vec<_> = symbols.iter().map(|symbol| printable(&symbol[SYMBOL_PREFIX.len()..])).collect();
                let crates = crates.join(", ");
                write!(f, "it exports several solvers ({crates}); share code through a crate without `export_solver!`")
            }
        }
    }
}

impl std::error::Error for Unfit {}

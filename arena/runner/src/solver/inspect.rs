//! Reads a native plugin without running any of it, since the system's loader would crash on a truncated one.

use std::env::consts::{ARCH, OS};
use std::io;

use arena_results::text::printable;
use object::{Architecture, BinaryFormat, Object, ObjectKind, ObjectSegment};
use solver_api::abi::SYMBOL_PREFIX;

use super::symbols::exported_names;
use super::universal;

/// Why a file is not a plugin for this machine.
#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    #[error("the arena cannot make its private copy: {0}")]
    CannotCopy(io::Error),
    #[error("the file is empty; copy or build it again")]
    Empty,
    #[error(
        "it is not a shared library, nor any other solver: a .wasm, .py or .js file, an executable, or a folder with a \
         Cargo.toml or a solver.toml"
    )]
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

pub(super) fn check_format(magic: &[u8]) -> Result<(), FileError> {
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

pub(super) fn solver_symbol(bytes: &[u8]) -> Result<String, FileError> {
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

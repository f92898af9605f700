//! Reads a native plugin without running any of it, since the system's loader would crash on a truncated one.

use std::env::consts::{ARCH, OS};
use std::fs::File;
use std::io;
use std::path::Path;

use arena_results::text::printable;
use object::read::elf::{Dyn, ElfFile64, ProgramHeader};
use object::read::macho::{FatArch, MachOFatFile32, MachOFatFile64};
use object::{Architecture, BinaryFormat, FileKind, Object, ObjectKind, ObjectSegment, ObjectSymbol, ReadCache, elf};
use solver_api::abi::SYMBOL_PREFIX;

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

/// Linkers mark a library as executable, and on Linux it has the same format as one. But it has nowhere to start.
pub fn is_library(path: &Path) -> bool {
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

/// Checks that a file which starts with these four bytes is in this system's format for libraries.
pub fn check_format(magic: &[u8]) -> Result<(), FileError> {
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

/// The name under which the library exports its one solver.
pub fn solver_symbol(bytes: &[u8]) -> Result<String, FileError> {
    let known = [("x86_64", Architecture::X86_64), ("aarch64", Architecture::Aarch64)];
    let native = known.into_iter().find_map(|(name, architecture)| (name == ARCH).then_some(architecture));
    let library = object::File::parse(part_for(native, bytes)?)?;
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

/// A universal file of macOS holds a library for each of several processors. This is the one for `processor`, or else the
/// first. Any other file is its own only part.
fn part_for(processor: Option<Architecture>, file: &[u8]) -> object::Result<&[u8]> {
    match FileKind::parse(file)? {
        FileKind::MachOFat32 => choose_part(MachOFatFile32::parse(file)?.arches(), processor, file),
        FileKind::MachOFat64 => choose_part(MachOFatFile64::parse(file)?.arches(), processor, file),
        _ => Ok(file),
    }
}

fn choose_part<'a>(
    parts: &[impl FatArch],
    processor: Option<Architecture>,
    file: &'a [u8],
) -> object::Result<&'a [u8]> {
    let part = parts.iter().find(|part| Some(part.architecture()) == processor).or(parts.first());
    part.map_or(Ok(&[]), |part| part.data(file))
}

/// For a library without section headers, this also gives the names that it imports.
fn exported_names(library: &object::File) -> object::Result<Vec<String>> {
    let text = |name: &[u8]| String::from_utf8_lossy(name).into_owned();
    match library {
        object::File::Elf64(library) if library.elf_section_table().is_empty() => {
            Ok(dynamic_strings(library)?.unwrap_or_default().split(|&byte| byte == 0).map(text).collect())
        }
        _ => Ok(library.exports()?.iter().map(|export| text(export.name())).collect()),
    }
}

/// The loader's table of names, found as the loader finds it: through the program headers.
fn dynamic_strings<'a>(library: &ElfFile64<'a>) -> object::Result<Option<&'a [u8]>> {
    let endian = library.endian();
    let mut headers = library.elf_program_headers().iter();
    let entries = headers.find_map(|header| header.dynamic(endian, library.data()).transpose()).transpose()?;
    let entry = |tag| entries?.iter().find(|entry| entry.tag32(endian) == Some(tag));
    let value = |tag| entry(tag).map(|entry| entry.d_val(endian));
    let Some((address, size)) = value(elf::DT_STRTAB).zip(value(elf::DT_STRSZ)) else { return Ok(None) };
    library.segments().find_map(|segment| segment.data_range(address, size).transpose()).transpose()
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

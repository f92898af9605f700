//! The universal files of macOS, which hold one whole library for each of several processors.

use object::read::macho::{FatArch, MachOFatFile32, MachOFatFile64};
use object::{Architecture, FileKind};

/// The part of a universal file that is for `processor`, or else its first part. Any other file is its own only part.
pub(super) fn part_for(processor: Option<Architecture>, file: &[u8]) -> object::Result<&[u8]> {
    match FileKind::parse(file)? {
        FileKind::MachOFat32 => choose(MachOFatFile32::parse(file)?.arches(), processor, file),
        FileKind::MachOFat64 => choose(MachOFatFile64::parse(file)?.arches(), processor, file),
        _ => Ok(file),
    }
}

fn choose<'a>(parts: &[impl FatArch], processor: Option<Architecture>, file: &'a [u8]) -> object::Result<&'a [u8]> {
    let part = parts.iter().find(|part| Some(part.architecture()) == processor).or(parts.first());
    part.map_or(Ok(&[]), |part| part.data(file))
}

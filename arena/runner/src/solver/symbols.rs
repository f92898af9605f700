//! The names that a shared library exports.

use object::read::elf::{Dyn, ElfFile64, ProgramHeader};
use object::{Object, ObjectSegment, elf};

/// For a library without section headers, this also gives the names that it imports.
pub(super) fn exported_names(library: &object::File) -> object::Result<Vec<String>> {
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

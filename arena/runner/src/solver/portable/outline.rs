//! Checks a module's sections, imports and exports, in one quick pass that leaves its code unread.

use wasmtime::wasmparser::{BinaryReaderError, Encoding, Parser, Payload};

use super::error::{LARGEST_CODE, PortableError};
use super::names::{self, IMPORT_MODULE, OPTIONAL, PRINT, REQUIRED};

/// The characters of a name that a message shows.
const LONGEST_NAME: usize = 80;

pub(super) fn check_outline(module: &[u8]) -> Result<(), PortableError> {
    let mut unknown_import = None;
    let mut exports = Vec::new();
    for section in Parser::new(0).parse_all(module) {
        match section? {
            Payload::Version { encoding: Encoding::Component, .. } => return Err(PortableError::Component),
            Payload::CodeSectionStart { size, .. } if u64::from(size) > LARGEST_CODE => {
                return Err(PortableError::CodeTooLarge);
            }
            Payload::ImportSection(imports) => {
                for import in imports {
                    let import = import?;
                    if (import.module, import.name) != (IMPORT_MODULE, PRINT) {
                        unknown_import.get_or_insert_with(|| shown(&format!("{}.{}", import.module, import.name)));
                    }
                }
            }
            Payload::ExportSection(section) => {
                for export in section {
                    let name = export?.name;
                    exports.extend((names::is_reserved(name) || REQUIRED.contains(&name)).then_some(name));
                }
            }
            _ => {}
        }
    }
    check_exports(&exports)?;
    unknown_import.map_or(Ok(()), |name| Err(PortableError::UnknownImport(name)))
}

fn check_exports(exports: &[&str]) -> Result<(), PortableError> {
    if !exports.iter().any(|name| names::is_reserved(name)) {
        return Err(PortableError::NoSolver);
    }
    if let Some(name) = exports.iter().find(|name| !REQUIRED.contains(name) && !OPTIONAL.contains(name)) {
        return Err(PortableError::UnknownExport(shown(name)));
    }
    let missing = REQUIRED.into_iter().find(|name| !exports.contains(name));
    missing.map_or(Ok(()), |name| Err(PortableError::MissingExport(name)))
}

fn shown(name: &str) -> String {
    name.chars().take(LONGEST_NAME).collect()
}

impl From<BinaryReaderError> for PortableError {
    fn from(error: BinaryReaderError) -> Self {
        Self::Damaged(error.message().into())
    }
}

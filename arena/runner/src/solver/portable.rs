//! Reads a portable plugin's file, and checks what can be checked without compiling it.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use arena_plugin_files::FileError;
use arena_results::text::printable;
use sha2::{Digest, Sha256};

#[cfg(feature = "portable")]
use self::interface::check_outline;
use crate::os::SharedFile;

/// How every WebAssembly file begins.
pub(super) const MAGIC: &[u8; 4] = b"\0asm";

const LARGEST_FILE: u64 = 64 << 20;
/// The rest of a file is data, which takes no time to compile.
const LARGEST_CODE: u64 = 4 << 20;

/// Results files record this beside a solver's fuel. It must change whenever the same work would cost other fuel, which
/// the test of the frozen module shows.
pub(crate) const FUEL_METER: &str = "wasmtime-36";

/// A private copy of a portable plugin. It holds the module until admission has compiled that, and then the machine code.
#[derive(Debug)]
pub struct PortableFile {
    pub(super) copy: SharedFile,
    /// The SHA-256 of the module, in hexadecimal.
    pub(super) hash: String,
}

impl PortableFile {
    pub(super) fn open(path: &Path) -> Result<Self, PortableError> {
        let file = File::open(path)?;
        let mut bytes = Vec::new();
        if file.metadata()?.len() > LARGEST_FILE {
            return Err(PortableError::FileTooLarge);
        }
        file.take(LARGEST_FILE).read_to_end(&mut bytes)?;
        if bytes.is_empty() {
            return Err(FileError::Empty.into());
        }
        if !bytes.starts_with(MAGIC) {
            return Err(PortableError::NotAModule);
        }
        check_outline(&bytes)?;
        let copy = SharedFile::frozen(&bytes).map_err(FileError::CannotCopy)?;
        Ok(Self { copy, hash: format!("{:x}", Sha256::digest(&bytes)) })
    }

    /// The same plugin, as the machine code that a worker has compiled from it.
    pub(crate) fn compiled(&self, code: SharedFile) -> Self {
        Self { copy: code, hash: self.hash.clone() }
    }
}

/// Why a file is not a portable plugin for this arena.
#[derive(Debug, thiserror::Error)]
pub enum PortableError {
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    /// A flaw that a native plugin's file can have too.
    #[error(transparent)]
    File(#[from] FileError),
    #[error(
        "it is a portable plugin, and this arena was built without the feature `portable`; install the arena again \
         without --no-default-features"
    )]
    NotSupported,
    #[error("it is not a WebAssembly module in binary form; `snake-arena build --portable` makes one")]
    NotAModule,
    #[error("it is a WebAssembly component, and a plugin must be a plain module")]
    Component,
    #[error("the module is truncated or damaged ({}); copy or build it again", printable(.0))]
    Damaged(String),
    #[error("it is larger than {} MiB, which is the limit for a portable plugin", LARGEST_FILE >> 20)]
    FileTooLarge,
    #[error("its code is larger than {} MiB, which is the limit for a portable plugin", LARGEST_CODE >> 20)]
    CodeTooLarge,
    #[error("the module is not a snake-arena plugin: it exports no `snake_v1_…` function, as `export_solver!` would")]
    NoSolver,
    #[error("it exports `{}`, which portable interfaces 1 and 2 lack; correct the name, or update the arena", printable(.0))]
    UnknownExport(String),
    #[error("it does not export `{0}`, as every portable plugin must")]
    MissingExport(&'static str),
    #[error(
        "it imports `{}`, and a portable plugin may import only `snake_v1.print`; build it for wasm32-unknown-unknown, \
         with no library that needs a system or a browser",
        printable(.0)
    )]
    UnknownImport(String),
}

/// The imports and exports of portable interfaces 1 and 2, which `docs/portable-interface.md` specifies. **Frozen.**
#[cfg(feature = "portable")]
pub(crate) mod interface {
    use wasmtime::wasmparser::{BinaryReaderError, Encoding, Parser, Payload};

    use crate::solver::portable::{LARGEST_CODE, PortableError};

    pub const IMPORT_MODULE: &str = "snake_v1";
    pub const PRINT: &str = "print";

    pub const MEMORY: &str = "memory";
    pub const DESCRIBE: &str = "snake_v1_describe";
    pub const CREATE: &str = "snake_v1_create";
    pub const NEXT_MOVE: &str = "snake_v1_next_move";
    const REQUIRED: [&str; 4] = [MEMORY, DESCRIBE, CREATE, NEXT_MOVE];

    pub const OPTIONS: &str = "snake_v1_options";
    pub const MARK: &str = "snake_v1_mark";
    pub const DESTROY: &str = "snake_v1_destroy";
    pub const PANIC: &str = "snake_v1_panic";
    /// Interface 2 is interface 1 with this export.
    pub const BODY: &str = "snake_v2_body";
    const OPTIONAL: [&str; 5] = [OPTIONS, MARK, DESTROY, PANIC, BODY];

    /// Whether `name` belongs to some version of the interface. Linkers add exports of their own, which mean nothing here.
    fn is_reserved(name: &str) -> bool {
        name.strip_prefix("snake_v").is_some_and(|rest| rest.starts_with(|symbol: char| symbol.is_ascii_digit()))
    }

    /// The characters of a name that a message shows.
    const LONGEST_NAME: usize = 80;

    /// Checks a module's sections, imports and exports, in one quick pass that leaves its code unread.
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
                        exports.extend((is_reserved(name) || REQUIRED.contains(&name)).then_some(name));
                    }
                }
                _ => {}
            }
        }
        check_exports(&exports)?;
        unknown_import.map_or(Ok(()), |name| Err(PortableError::UnknownImport(name)))
    }

    fn check_exports(exports: &[&str]) -> Result<(), PortableError> {
        if !exports.iter().any(|name| is_reserved(name)) {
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
}

#[cfg(not(feature = "portable"))]
fn check_outline(_module: &[u8]) -> Result<(), PortableError> {
    Err(PortableError::NotSupported)
}

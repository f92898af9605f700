//! Reads a portable plugin's file, and checks what can be checked without compiling it.

mod error;
#[cfg(feature = "portable")]
pub(crate) mod names;
#[cfg(feature = "portable")]
mod outline;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use sha2::{Digest, Sha256};

pub(crate) use self::error::PortableError;
#[cfg(feature = "portable")]
use self::outline::check_outline;
use crate::os::SharedFile;

/// How every WebAssembly file begins.
pub(super) const MAGIC: &[u8; 4] = b"\0asm";

/// Results files record this beside a solver's fuel. It must change whenever the same work would cost other fuel, which
/// the test of the frozen module shows.
pub(crate) const FUEL_METER: &str = "wasmtime-36";

/// A private copy of a portable plugin. It holds the module until admission has compiled that, and then the machine code.
#[derive(Debug)]
pub struct PortableFile {
    pub(super) copy: SharedFile,
    /// The SHA-256 of the module, in hexadecimal.
    pub hash: String,
}

impl PortableFile {
    pub(super) fn open(path: &Path) -> Result<Self, PortableError> {
        let file = File::open(path)?;
        let mut bytes = Vec::new();
        if file.metadata()?.len() > error::LARGEST_FILE {
            return Err(PortableError::FileTooLarge);
        }
        file.take(error::LARGEST_FILE).read_to_end(&mut bytes)?;
        if bytes.is_empty() {
            return Err(PortableError::Empty);
        }
        if !bytes.starts_with(MAGIC) {
            return Err(PortableError::NotAModule);
        }
        check_outline(&bytes)?;
        let copy = SharedFile::frozen(&bytes).map_err(PortableError::CannotCopy)?;
        Ok(Self { copy, hash: format!("{:x}", Sha256::digest(&bytes)) })
    }

    /// The same plugin, as the machine code that a worker has compiled from it.
    pub(crate) fn compiled(&self, code: SharedFile) -> Self {
        Self { copy: code, hash: self.hash.clone() }
    }
}

#[cfg(not(feature = "portable"))]
fn check_outline(_module: &[u8]) -> Result<(), PortableError> {
    Err(PortableError::NotSupported)
}

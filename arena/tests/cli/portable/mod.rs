//! Portable plugins. The modules here are WebAssembly text, so no further target is needed; `.ci/portable` builds real ones.

mod faults;
mod fresh_state;
mod frozen;
mod fuel;
mod other_rules;
mod refusals;

use std::fs;

use tempfile::TempDir;

/// The frozen module, which walks straight at the fruit.
pub const BEELINE: &str = include_str!("../../fixtures/portable-v1.wat");

/// A `.wasm` file in a folder of its own.
struct Module {
    path: String,
    _folder: TempDir,
}

impl Module {
    fn of(text: &str) -> Self {
        Self::of_bytes(&wat::parse_str(text).unwrap())
    }

    fn of_bytes(bytes: &[u8]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("mine.wasm");
        fs::write(&path, bytes).unwrap();
        Self { path: path.into_os_string().into_string().unwrap(), _folder: folder }
    }

    /// The frozen module, with the one place where it says `old` changed.
    fn edited(old: &str, new: &str) -> Self {
        assert_eq!(BEELINE.matches(old).count(), 1, "{old}");
        Self::of(&BEELINE.replace(old, new))
    }

    fn with(&self, options: &str) -> String {
        format!("{},{options}", self.path)
    }
}

use std::io;

use arena_results::text::printable;

pub(super) const LARGEST_FILE: u64 = 64 << 20;
/// The rest of a file is data, which takes no time to compile.
pub(super) const LARGEST_CODE: u64 = 4 << 20;

/// Why a file is not a portable plugin for this arena.
#[derive(Debug, thiserror::Error)]
pub enum PortableError {
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    #[error("the arena cannot make its private copy: {0}")]
    CannotCopy(io::Error),
    #[error(
        "it is a portable plugin, and this arena was built without the feature `portable`; install the arena again \
         without --no-default-features"
    )]
    NotSupported,
    #[error("the file is empty; copy or build it again")]
    Empty,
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

use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("interrupted")]
    Cancelled,
    #[error("cannot start cargo (install Rust, or name a built library instead)")]
    NoCargo(#[source] io::Error),
    #[error("cargo cannot read its Cargo.toml: see cargo's messages above")]
    BadManifest,
    #[error("cannot read cargo's account of the crate")]
    BadMetadata(#[source] cargo_metadata::Error),
    #[error("cannot read what `cargo {0}` prints")]
    BadAnswer(&'static str),
    #[error("the crate is not a cdylib; add this to its Cargo.toml:\n\n[lib]\ncrate-type = [\"cdylib\"]")]
    NotACdylib,
    #[error(
        "this is a workspace: name the folder of one solver crate in it{}",
        example.as_ref().map_or(String::new(), |folder| format!(", such as {}", folder.display()))
    )]
    Workspace { example: Option<PathBuf> },
    #[error("cannot write {}", path.display())]
    CannotWrite { path: PathBuf, source: io::Error },
    #[error("the crate does not build: see cargo's messages above")]
    DoesNotBuild,
    #[error("cargo built no .{0} file")]
    NoLibrary(&'static str),
    #[error("it is not a folder with a Cargo.toml; only a solver in Rust is built into one file")]
    NotACrate,
    #[error("Rust lacks the target for portable plugins; this adds it:\n\n    rustup target add {0}")]
    NoTarget(&'static str),
    #[error(
        "it depends on abi_stable, which does not build for WebAssembly, most likely through a copy of solver-api that \
         is older than portable plugins; `snake-arena update` on its folder replaces that copy"
    )]
    OldLibraries,
}

pub(super) type Result<T> = std::result::Result<T, BuildError>;

pub(super) fn cannot_write(path: &Path) -> impl FnOnce(io::Error) -> BuildError {
    move |source| BuildError::CannotWrite { path: path.into(), source }
}

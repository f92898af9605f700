//! What the runner needs from the program that uses it. The runner itself prints nothing and handles no signal.

use std::io::ErrorKind;
use std::path::PathBuf;

use arena_plugin_files::cargo::BuildHost;
use arena_results::text::{printable, printable_path};

/// Its methods may be called from any thread. Once it is cancelled, a batch stops as soon as the finished games are safe.
pub trait Host: BuildHost + Send + Sync {
    fn warn(&self, warning: Warning);

    /// Takes a line that a solver printed, exactly as it was printed. This must not block, or the solver would too.
    fn solver_printed(&self, line: &str);
}

/// Something that the user should know, but that stops nothing. It displays as printable text.
#[derive(Debug, thiserror::Error)]
pub enum Warning {
    /// An entry in a folder of plugins looks like a solver, but is passed over.
    #[error("ignoring {}: {reason}", printable_path(path))]
    IgnoredFile { path: PathBuf, reason: String },
    #[error(
        "{} has a solver.toml beside it; name the folder `{}` instead, or edits to its other files will go unnoticed",
        printable_path(file),
        printable_path(folder)
    )]
    PartOfFolder { file: PathBuf, folder: PathBuf },
    #[error("{} is a debug build, and so slow; build it with `cargo build --release`", printable(name))]
    DebugBuild { name: String },
    /// Only the first such solver is named.
    #[error("--fuel limits only portable plugins, so it has no effect on {}", printable(name))]
    FuelNotCounted { name: String },
    /// A game was lost with its worker, perhaps through no fault of the solver's.
    #[error("playing game {game} of {} again, since its worker {}", printable(label), printable(what))]
    GamePlayedAgain { label: String, game: u64, what: String },
    #[error(
        "programs get no scratch folder, since none can be made in {} ({cause}); set TMPDIR",
        printable_path(parent)
    )]
    NoScratch { parent: PathBuf, cause: ErrorKind },
    #[error("the sandbox is incomplete: {gap}")]
    IncompleteSandbox { gap: String },
}

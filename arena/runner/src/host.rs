//! What the runner needs from the program that uses it. The runner itself prints nothing and handles no signal.

use std::fmt;

use arena_plugin_files::cargo::BuildHost;

/// Its methods may be called from any thread. Once it is cancelled, a batch stops as soon as the finished games are safe.
pub trait Host: BuildHost + Send + Sync {
    fn warn(&self, warning: Warning);

    /// Takes a line that a solver printed, exactly as it was printed. This must not block, or the solver would too.
    fn solver_printed(&self, line: &str);
}

/// Something that the user should know, but that stops nothing. Its texts are printable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Warning {
    /// An entry in a folder of plugins looks like a solver, but is passed over.
    IgnoredFile {
        path: String,
        reason: String,
    },
    /// A program was named by one file, though its folder has a manifest.
    PartOfFolder {
        file: String,
        folder: String,
    },
    DebugBuild {
        name: String,
    },
    /// There is a limit on fuel, and this solver is the first that is not a portable plugin.
    FuelNotCounted {
        name: String,
    },
    /// A game was lost with its worker, perhaps through no fault of the solver's. `what` completes "its worker …".
    GamePlayedAgain {
        label: String,
        game: u64,
        what: String,
    },
    /// Programs play without a scratch folder, since none can be made in `parent`.
    NoScratch {
        parent: String,
        reason: String,
    },
    /// What the sandbox cannot prevent on this system.
    IncompleteSandbox {
        gap: String,
    },
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::IgnoredFile { path, reason } => write!(f, "ignoring {path}: {reason}"),
            Self::PartOfFolder { file, folder } => write!(
                f,
                "{file} has a solver.toml beside it; name the folder `{folder}` instead, or edits to its other files \
                 will go unnoticed"
            ),
            Self::DebugBuild { name } => {
                write!(f, "{name} is a debug build, and so slow; build it with `cargo build --release`")
            }
            Self::FuelNotCounted { name } => {
                write!(f, "--fuel limits only portable plugins, so it has no effect on {name}")
            }
            Self::GamePlayedAgain { label, game, what } => {
                write!(f, "playing game {game} of {label} again, since its worker {what}")
            }
            Self::NoScratch { parent, reason } => {
                write!(f, "programs get no scratch folder, since none can be made in {parent} ({reason}); set TMPDIR")
            }
            Self::IncompleteSandbox { gap } => write!(f, "the sandbox is incomplete: {gap}"),
        }
    }
}

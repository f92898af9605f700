use std::io;
use std::path::PathBuf;
use std::process::ExitStatus;

use arena_results::text::{printable, printable_lines, printable_path};

/// Why a program cannot be started.
#[derive(Debug, thiserror::Error)]
pub enum ProgramError {
    #[error("cannot read {}", printable_path(path))]
    Unreadable { path: PathBuf, source: io::Error },
    #[error("its solver.toml is not valid: {}", printable_lines(.0.to_string().trim_end()))]
    BadManifest(Box<toml::de::Error>),
    #[error("in its solver.toml, `{0}` is empty; give a command, like [\"python3\", \"main.py\"]")]
    EmptyCommand(&'static str),
    #[error("it needs `{}`, which is not on the PATH; install that, or add its folder to the PATH", printable(.0))]
    NotOnPath(String),
    #[error("it needs `{}`, which is missing or not executable", printable(.0))]
    NotExecutable(String),
    #[error("in its solver.toml, the first word of `{key}` is no executable; did you mean {words:?}?")]
    Miswritten { key: &'static str, words: Vec<String> },
    #[error("the script {} {flaw}", printable_path(path))]
    BadScript { path: PathBuf, flaw: &'static str },
    #[error("cannot start its build")]
    CannotBuild(#[source] io::Error),
    #[error("its build failed ({0}): see the messages above")]
    BuildFailed(ExitStatus),
}

impl ProgramError {
    pub(super) fn unreadable(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        |source| Self::Unreadable { path: path.into(), source }
    }
}

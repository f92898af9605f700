use std::path::PathBuf;
use std::{fmt, io};

use crate::rounding::ROUNDED_SEED;
use crate::text::printable;

/// Something that the user should know about a file that can still be used.
#[derive(Debug)]
pub enum Warning {
    /// A run was killed in the middle of this line.
    UnfinishedLine {
        path: PathBuf,
        line: u64,
    },
    EmptyFile(PathBuf),
    /// A file in UTF-16 was resumed.
    Converted(PathBuf),
    RoundedSeed(u64),
    /// The files give one solver two labels.
    Alias {
        alias: String,
        label: String,
    },
    Unlocked {
        path: PathBuf,
        error: io::Error,
    },
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnfinishedLine { path, line } => {
                write!(f, "{}: line {line} was left unfinished, and is dropped", path.display())
            }
            Self::EmptyFile(path) => write!(f, "{} is empty", path.display()),
            Self::Converted(path) => write!(f, "{} was UTF-16, and is now UTF-8", path.display()),
            Self::RoundedSeed(seed) => write!(f, "the games are false under seed {seed}; {ROUNDED_SEED}"),
            Self::Alias { alias, label } => {
                let [alias, label] = [alias, label].map(|label| printable(label));
                write!(f, "`{alias}` is the same solver as `{label}`, and its games count under that label")
            }
            Self::Unlocked { path, error } => {
                write!(f, "cannot lock {} ({error}); let no other run write it", path.display())
            }
        }
    }
}

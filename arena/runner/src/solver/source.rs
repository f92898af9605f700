//! A solver that has been found: where its code comes from, and what it says about itself once it is loaded.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arena_results::text::printable;
use arena_results::{Limits, SolverEntry};
use serde::{Deserialize, Serialize};

use super::argument::did_you_mean;
use super::native::NativeFile;
use super::portable::PortableFile;
use super::program::{Program, ProgramCommand};
use super::readable;
use crate::os::SharedFile;

/// A solver that has been seen to load, with options that it declares.
#[derive(Clone, Debug)]
pub struct Entrant {
    pub entry: SolverEntry,
    pub info: SolverInfo,
    pub source: Source,
}

#[derive(Clone, Debug)]
pub enum Source {
    Stock(&'static str),
    Native(Arc<NativeFile>),
    Portable(Arc<PortableFile>),
    Program(Arc<Program>),
}

/// A [`Source`] as a worker is told of it.
#[derive(Serialize, Deserialize)]
pub(crate) enum Location {
    Stock(String),
    Native { path: PathBuf, symbol: String },
    Portable(PathBuf),
    Program(ProgramCommand),
}

impl Source {
    /// A profiler reads a plugin's function names from its file after the run, when the private copy is gone. So a
    /// worker loads the original `for_profiler`, as long as that is the same.
    pub(crate) fn location(&self, for_profiler: bool) -> Location {
        match self {
            Self::Stock(name) => Location::Stock((*name).into()),
            Self::Native(file) => {
                let original = for_profiler.then(|| file.unchanged_original()).flatten();
                Location::Native {
                    path: original.map_or_else(|| file.copy.path(), Path::to_owned),
                    symbol: file.symbol.clone(),
                }
            }
            Self::Portable(file) => Location::Portable(file.copy.path()),
            Self::Program(program) => Location::Program(program.command.clone()),
        }
    }

    pub fn is_program(&self) -> bool {
        matches!(self, Self::Program(_))
    }

    /// The hash of its files, as results files give it. A stock solver has none.
    pub fn identity(&self) -> Option<String> {
        let hash = match self {
            Self::Stock(_) => return None,
            Self::Native(file) => &file.hash,
            Self::Portable(file) => &file.hash,
            Self::Program(program) => &program.fingerprint.hash,
        };
        Some(format!("sha256:{hash}"))
    }

    /// The folder of a program that has one, and those of its files that its identity covers.
    pub fn folder_and_hashed_files(&self) -> Option<(&Path, BTreeSet<PathBuf>)> {
        let Self::Program(program) = self else { return None };
        program.command.folder.is_some().then(|| (&*program.path, program.fingerprint.files()))
    }

    /// A portable plugin reaches nothing outside itself, so it is sealed with no help from the system.
    pub fn is_portable(&self) -> bool {
        matches!(self, Self::Portable(_))
    }

    /// The files and folders that the solver may read when it is sealed.
    pub fn readable_when_sealed(&self, limits: Limits) -> Vec<PathBuf> {
        let mut paths = [&readable::for_any_solver(), limits.allow_read].concat();
        match self {
            Self::Stock(_) => {}
            Self::Portable(_) => paths.clear(),
            Self::Native(file) => paths.extend(file.library_folder().map(Path::to_owned)),
            Self::Program(program) => paths.extend_from_slice(readable::for_program(program)),
        }
        paths
    }

    /// Whether the solver could read `file` even when it is sealed. The file need not exist yet.
    pub fn can_read_when_sealed(&self, file: &Path, limits: Limits) -> bool {
        readable::includes(&self.readable_when_sealed(limits), file)
    }

    /// A file that was changed after admission, if a process of this solver may have read it since.
    pub(crate) fn changed_file(&self, is_new_process: bool) -> Option<PathBuf> {
        if let Self::Program(program) = self { program.changed_file(is_new_process) } else { None }
    }
}

impl Location {
    /// The same place, in a form that a worker can still reach once it is confined.
    pub fn adopt(self) -> io::Result<Self> {
        match self {
            Self::Stock(_) | Self::Portable(_) | Self::Program(_) => Ok(self),
            Self::Native { path, symbol } => Ok(Self::Native { path: SharedFile::adopt(&path)?, symbol }),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SolverInfo {
    pub name: String,
    pub version: String,
    pub description: String,
    pub options: Vec<OptionInfo>,
    pub debug_build: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OptionInfo {
    pub name: String,
    pub default: String,
    pub help: String,
}

/// An option that the user gave and the solver does not declare.
#[derive(Debug, thiserror::Error)]
#[error("{} has no option `{}`{}\n{}; `as` sets the label.", printable(solver), printable(option), self.suggestion(), self.choices())]
pub struct UnknownOption {
    solver: String,
    option: String,
    declared: Vec<String>,
}

impl UnknownOption {
    fn suggestion(&self) -> String {
        did_you_mean(&self.option, self.declared.iter().map(String::as_str))
    }

    fn choices(&self) -> String {
        match self.declared.join(", ") {
            names if names.is_empty() => "It has no options".into(),
            names => format!("Its options are {}", printable(&names)),
        }
    }
}

impl SolverInfo {
    pub fn check_options<'a>(&self, mut given: impl Iterator<Item = &'a String>) -> Result<(), UnknownOption> {
        let declared: Vec<_> = self.options.iter().map(|option| option.name.clone()).collect();
        match given.find(|name| !declared.contains(name)) {
            Some(option) => Err(UnknownOption { solver: self.name.clone(), option: option.clone(), declared }),
            None => Ok(()),
        }
    }
}

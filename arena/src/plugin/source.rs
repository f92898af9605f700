//! Where a solver's code comes from.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::argument::Target;
use super::file::{PluginFile, Unfit};
use super::{cargo, stock};
use crate::os::SharedFile;
use crate::text::{self, printable};

#[derive(Clone, Debug)]
pub(crate) enum Source {
    Stock(&'static str),
    File(Arc<PluginFile>),
}

/// A [`Source`] as a worker is told of it.
#[derive(Serialize, Deserialize)]
pub(crate) enum Location {
    Stock(String),
    File { path: PathBuf, symbol: String },
}

impl Source {
    pub fn location(&self) -> Location {
        match self {
            Self::Stock(name) => Location::Stock((*name).into()),
            Self::File(file) => Location::File { path: file.copy.path(), symbol: file.symbol.clone() },
        }
    }
}

impl Location {
    /// The same place, in a form that a worker can still reach once it is confined.
    pub fn adopt(self) -> io::Result<Self> {
        match self {
            Self::Stock(_) => Ok(self),
            Self::File { path, symbol } => Ok(Self::File { path: SharedFile::adopt(&path)?, symbol }),
        }
    }
}

/// The solvers at `target`, each with the words that name it on a command line.
pub(super) fn find(target: &Target) -> Result<Vec<(String, Source)>> {
    match target {
        Target::Stock(name) => Ok(vec![((*name).into(), Source::Stock(name))]),
        Target::Path(path) if path.join("Cargo.toml").is_file() => {
            let library = cargo::build(path).with_context(|| format!("cannot build {}", shown(path)))?;
            let file = PluginFile::open(&library).with_context(|| format!("cannot load {}", shown(&library)))?;
            Ok(vec![named(path, file)])
        }
        Target::Path(path) if path.is_dir() => in_folder(path),
        Target::Path(path) => {
            let file = PluginFile::open(path).with_context(|| format!("cannot load {}", shown(path)))?;
            Ok(vec![named(path, file)])
        }
    }
}

fn in_folder(folder: &Path) -> Result<Vec<(String, Source)>> {
    let entries = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = entries.with_context(|| format!("cannot read {}", shown(folder)))?;
    paths.sort();
    let mut found = Vec::new();
    for path in paths.into_iter().filter(|path| path.is_file()) {
        let looks_like_one = path.extension().is_some_and(|extension| extension == std::env::consts::DLL_EXTENSION);
        match PluginFile::open(&path) {
            Ok(file) => found.push(named(&path, file)),
            Err(Unfit::NoSolver) => {}
            Err(why) if looks_like_one => text::warn(format_args!("ignoring {}: {why}", shown(&path))),
            Err(_) => {}
        }
    }
    ensure!(!found.is_empty(), "the folder {} holds no plugin, and no Cargo.toml to build one", shown(folder));
    Ok(found)
}

fn named(path: &Path, file: PluginFile) -> (String, Source) {
    let name = path.to_string_lossy();
    let ambiguous = name.starts_with('-') || stock::canonical_name(&name).is_some();
    (if ambiguous { format!("./{name}") } else { name.into() }, Source::File(file.into()))
}

fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy()).into()
}

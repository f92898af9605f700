//! From the target of an argument to the solvers that it holds.

use std::path::{Path, PathBuf};
use std::{fs, io};

use arena_results::text::printable;

use super::argument::Target;
use super::cargo::{self, BuildError};
use super::file::{FileError, PluginFile};
use super::source::Source;
use super::stock;
use crate::host::{Host, Warning};

pub(crate) struct Found {
    /// The word that names this solver on a command line.
    pub name: String,
    pub source: Source,
}

#[derive(Debug, thiserror::Error)]
pub enum FindError {
    #[error("cannot build {}", shown(path))]
    Build { path: PathBuf, source: BuildError },
    #[error("cannot load {}", shown(path))]
    File { path: PathBuf, source: FileError },
    #[error("cannot read {}", shown(path))]
    Folder { path: PathBuf, source: io::Error },
    #[error("the folder {} holds no plugin, and no Cargo.toml to build one", shown(.0))]
    EmptyFolder(PathBuf),
}

/// The solvers at `target`, of which there is at least one. A crate is built first.
pub(crate) fn find(target: &Target, host: &dyn Host) -> Result<Vec<Found>, FindError> {
    let open = |path: &Path| PluginFile::open(path).map_err(|source| FindError::File { path: path.into(), source });
    match target {
        Target::Stock(name) => Ok(vec![Found { name: (*name).into(), source: Source::Stock(name) }]),
        Target::Path(path) if path.join("Cargo.toml").is_file() => {
            let built = cargo::build(path, host).map_err(|source| FindError::Build { path: path.clone(), source })?;
            let file = PluginFile::with_libraries(&built.plugin, built.libraries);
            Ok(vec![found_at(path, file.map_err(|source| FindError::File { path: path.clone(), source })?)])
        }
        Target::Path(path) if path.is_dir() => in_folder(path, host),
        Target::Path(path) => Ok(vec![found_at(path, open(path)?)]),
    }
}

fn in_folder(folder: &Path, host: &dyn Host) -> Result<Vec<Found>, FindError> {
    let entries = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = entries.map_err(|source| FindError::Folder { path: folder.into(), source })?;
    paths.sort();
    let mut found = Vec::new();
    for path in paths.into_iter().filter(|path| path.is_file()) {
        let is_named_as_library =
            path.extension().is_some_and(|extension| extension == std::env::consts::DLL_EXTENSION);
        match PluginFile::open(&path) {
            Ok(file) => found.push(found_at(&path, file)),
            Err(FileError::NoSolver) => {}
            Err(error) if is_named_as_library => {
                host.warn(Warning::IgnoredFile { path: shown(&path), reason: error.to_string() })
            }
            Err(_) => {}
        }
    }
    if found.is_empty() { Err(FindError::EmptyFolder(folder.into())) } else { Ok(found) }
}

fn found_at(path: &Path, file: PluginFile) -> Found {
    let name = path.to_string_lossy();
    let is_ambiguous = name.starts_with('-') || stock::canonical_name(&name).is_some();
    Found { name: if is_ambiguous { format!("./{name}") } else { name.into() }, source: Source::File(file.into()) }
}

fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy()).into()
}

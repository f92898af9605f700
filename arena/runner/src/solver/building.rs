//! Building a solver and finding it as two steps, for a command that must decide when a build may run.

use std::path::Path;
use std::{fs, io};

use super::argument::Target;
use super::find::{FindError, find};
use super::kind::Kind;
use super::program::Program;
use super::source::Source;
use crate::host::Host;

/// Whether `path` is a crate, or a program's folder whose manifest has a build.
pub fn needs_build(path: &Path) -> bool {
    match Kind::of(path) {
        Kind::Crate => true,
        Kind::ProgramFolder => Program::has_build(path),
        _ => false,
    }
}

/// Runs the build at `path`. A crate's plugin is copied to `plugin`, and a program stays in its folder.
pub(crate) fn build(path: &Path, plugin: &Path, host: &dyn Host) -> Result<(), FindError> {
    for found in find(&Target::Path(path.into()), host)? {
        if let Source::Native(file) = found.source {
            let copied = fs::read(file.copy.path()).and_then(|bytes| fs::write(plugin, bytes));
            copied.map_err(|source| FindError::Build { path: path.into(), source: source.into() })?;
        }
    }
    Ok(())
}

/// The solvers at `path`, as they are now. No build is run, so a crate is an error.
pub(crate) fn find_built(path: &Path, host: &dyn Host) -> Result<Vec<Source>, FindError> {
    match Kind::of(path) {
        Kind::Crate => {
            Err(FindError::Build { path: path.into(), source: io::Error::other("the crate is not built").into() })
        }
        Kind::ProgramFolder => match Program::from_built_folder(path) {
            Ok(program) => Ok(vec![Source::Program(program.into())]),
            Err(source) => Err(FindError::Program { path: path.into(), source }),
        },
        _ => Ok(find(&Target::Path(path.into()), host)?.into_iter().map(|found| found.source).collect()),
    }
}

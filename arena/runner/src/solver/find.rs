//! From the target of an argument to the solvers that it holds.

use std::path::{Path, PathBuf};
use std::{fs, io};

use arena_plugin_files::FileError;
use arena_plugin_files::cargo::{self, BuildError, PluginKind};
use arena_results::text::printable_path;

use super::argument::Target;
use super::kind::{self, Kind};
use super::native::NativeFile;
use super::portable::{PortableError, PortableFile};
use super::program::{MANIFEST, Program, ProgramError};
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
    #[error("cannot build {}", printable_path(path))]
    Build { path: PathBuf, source: BuildError },
    #[error("cannot load {}", printable_path(path))]
    File { path: PathBuf, source: FileError },
    #[error("cannot load {}", printable_path(path))]
    Portable { path: PathBuf, source: PortableError },
    #[error("cannot load {}", printable_path(path))]
    Program { path: PathBuf, source: ProgramError },
    #[error("cannot load {}: the script is not executable; `chmod +x` makes it so", printable_path(.0))]
    NotExecutable(PathBuf),
    #[error("cannot read {}", printable_path(path))]
    Folder { path: PathBuf, source: io::Error },
    #[error("{} must be named exactly `solver.toml`; rename it, and mind that Windows hides an ending like .txt", printable_path(.0))]
    MisnamedManifest(PathBuf),
    #[error(
        "the folder {} holds no plugin, no Cargo.toml to build one, and no solver.toml, which for a program is a line like \
         run = [\"python3\", \"main.py\"]",
        printable_path(.0)
    )]
    EmptyFolder(PathBuf),
}

impl FindError {
    pub(crate) fn may_be_the_machines(&self) -> bool {
        matches!(
            self,
            Self::Build { .. }
                | Self::Folder { .. }
                | Self::File { source: FileError::Unreadable(_) | FileError::CannotCopy(_), .. }
                | Self::Program {
                    source: ProgramError::Unreadable { .. }
                        | ProgramError::NotOnPath(_)
                        | ProgramError::NotExecutable(_)
                        | ProgramError::CannotBuild(_),
                    ..
                }
        )
    }

    pub(crate) fn refers_to_build_messages(&self) -> bool {
        matches!(
            self,
            Self::Build { source: BuildError::BadManifest | BuildError::DoesNotBuild, .. }
                | Self::Program { source: ProgramError::BuildFailed(_), .. }
        )
    }
}

/// The solvers at `target`, of which there is at least one. A folder with a manifest is built first.
pub(crate) fn find(target: &Target, host: &dyn Host) -> Result<Vec<Found>, FindError> {
    let path = match target {
        Target::Stock(name) => return Ok(vec![Found { name: (*name).into(), source: Source::Stock(name) }]),
        Target::Path(path) => path,
    };
    let plugin = |opened: Result<NativeFile, FileError>| match opened {
        Ok(file) => Ok(Source::Native(file.into())),
        Err(source) => Err(FindError::File { path: path.clone(), source }),
    };
    let program = |opened: Result<Program, ProgramError>| match opened {
        Ok(program) => Ok(Source::Program(program.into())),
        Err(source) => Err(FindError::Program { path: path.clone(), source }),
    };
    let source = match Kind::of(path) {
        Kind::PlainFolder => return in_folder(path, host),
        Kind::Crate => {
            let built = cargo::build(path, PluginKind::Native, host)
                .map_err(|source| FindError::Build { path: path.clone(), source })?;
            plugin(NativeFile::with_libraries(&built.plugin, built.libraries))?
        }
        Kind::Portable => match PortableFile::open(path) {
            Ok(file) => Source::Portable(file.into()),
            Err(source) => return Err(FindError::Portable { path: path.clone(), source }),
        },
        Kind::ProgramFolder => program(Program::from_folder(path, host))?,
        Kind::ProgramFile => {
            if path.with_file_name(MANIFEST).is_file() {
                let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(".".as_ref());
                host.warn(Warning::PartOfFolder { file: printable_path(path), folder: printable_path(folder) });
            }
            program(Program::from_file(path))?
        }
        Kind::OtherFile if kind::names_an_interpreter(path) => return Err(FindError::NotExecutable(path.clone())),
        Kind::Native | Kind::OtherFile => plugin(NativeFile::open(path))?,
    };
    Ok(vec![found_at(path, source)])
}

/// The plugins in a folder. Nothing else there is built or run, since the user may not know that it is there.
fn in_folder(folder: &Path, host: &dyn Host) -> Result<Vec<Found>, FindError> {
    let entries = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = entries.map_err(|source| FindError::Folder { path: folder.into(), source })?;
    paths.sort();
    let is_misnamed =
        |path: &&PathBuf| path.file_name().is_some_and(|it| it.to_string_lossy().to_lowercase().starts_with(MANIFEST));
    let misnamed = paths.iter().find(is_misnamed).cloned();
    let mut found = Vec::new();
    for path in paths {
        let pass_over = |reason: String| host.warn(Warning::IgnoredFile { path: printable_path(&path), reason });
        let kind = Kind::of(&path);
        match kind {
            Kind::PlainFolder => {}
            Kind::Crate => pass_over("it is a crate, which plays only if it is named itself".into()),
            Kind::ProgramFolder | Kind::ProgramFile => {
                pass_over("it is a program, which plays only if it is named itself".into());
            }
            Kind::Portable => match PortableFile::open(&path) {
                Ok(file) => found.push(found_at(&path, Source::Portable(file.into()))),
                Err(error) => pass_over(error.to_string()),
            },
            Kind::Native | Kind::OtherFile => match NativeFile::open(&path) {
                Ok(file) => found.push(found_at(&path, Source::Native(file.into()))),
                Err(FileError::NoSolver) => {}
                Err(error) if kind == Kind::Native => pass_over(error.to_string()),
                Err(_) => {}
            },
        }
    }
    if found.is_empty() {
        return Err(misnamed.map_or(FindError::EmptyFolder(folder.into()), FindError::MisnamedManifest));
    }
    Ok(found)
}

fn found_at(path: &Path, source: Source) -> Found {
    let name = path.to_string_lossy();
    let is_ambiguous = name.starts_with('-') || stock::canonical_name(&name).is_some();
    Found { name: if is_ambiguous { format!("./{name}") } else { name.into() }, source }
}

//! From the target of an argument to the solvers that it holds.
//!
//! [`find`] runs whatever build a solver has. A league must decide when a build may run, so [`build`] and [`find_built`] do
//! the same in two steps.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use arena_plugin_files::cargo::{self, BuildError, PluginKind};
use arena_plugin_files::{FileError, is_library, without_version};
use arena_results::text::printable_path;

use super::native::NativeFile;
use super::portable::{MAGIC, PortableError, PortableFile};
use super::program::{MANIFEST, Program, ProgramError, interpreter_of};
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
                | Self::Portable {
                    source: PortableError::Unreadable(_)
                        | PortableError::File(FileError::CannotCopy(_))
                        | PortableError::NotSupported,
                    ..
                }
                | Self::Program {
                    source: ProgramError::Unreadable(_)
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
pub(crate) fn find(target: &Path, host: &dyn Host) -> Result<Vec<Found>, FindError> {
    match stock::canonical_name(target.as_os_str()) {
        Some(name) => Ok(vec![Found { name: name.into(), source: Source::Stock(name) }]),
        None => find_at(target, host),
    }
}

fn find_at(path: &Path, host: &dyn Host) -> Result<Vec<Found>, FindError> {
    let plugin = |opened: Result<NativeFile, FileError>| match opened {
        Ok(file) => Ok(Source::Native(file.into())),
        Err(source) => Err(FindError::File { path: path.into(), source }),
    };
    let program = |opened: Result<Program, ProgramError>| match opened {
        Ok(program) => Ok(Source::Program(program.into())),
        Err(source) => Err(FindError::Program { path: path.into(), source }),
    };
    let source = match Kind::of(path) {
        Kind::PlainFolder => return in_folder(path, host),
        Kind::Crate => {
            let built = cargo::build(path, PluginKind::Native, host)
                .map_err(|source| FindError::Build { path: path.into(), source })?;
            plugin(NativeFile::open(&built.plugin, built.libraries))?
        }
        Kind::Portable => match PortableFile::open(path) {
            Ok(file) => Source::Portable(file.into()),
            Err(source) => return Err(FindError::Portable { path: path.into(), source }),
        },
        Kind::ProgramFolder => program(Program::from_folder(path, host))?,
        Kind::ProgramFile => {
            if path.with_file_name(MANIFEST).is_file() {
                let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(".".as_ref());
                host.warn(Warning::PartOfFolder { file: path.into(), folder: folder.into() });
            }
            program(Program::from_file(path))?
        }
        Kind::OtherFile if path.is_file() && starts_with(path, b"#!") => {
            return Err(FindError::NotExecutable(path.into()));
        }
        Kind::Native | Kind::OtherFile => plugin(NativeFile::open(path, None))?,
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
        let pass_over = |reason: String| host.warn(Warning::IgnoredFile { path: path.clone(), reason });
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
            Kind::Native | Kind::OtherFile => match NativeFile::open(&path, None) {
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
    let is_ambiguous = name.starts_with('-') || stock::canonical_name(path.as_os_str()).is_some();
    Found { name: if is_ambiguous { format!("./{name}") } else { name.into() }, source }
}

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
    for found in find_at(path, host)? {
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
        _ => Ok(find_at(path, host)?.into_iter().map(|found| found.source).collect()),
    }
}

/// The extensions of native plugins, on any system.
const LIBRARY_EXTENSIONS: [&str; 3] = ["so", "dylib", "dll"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    ProgramFolder,
    Crate,
    PlainFolder,
    /// A script or an executable.
    ProgramFile,
    /// WebAssembly, or a file that is named so.
    Portable,
    /// A file with a native plugin's name.
    Native,
    /// It may yet be a plugin.
    OtherFile,
}

impl Kind {
    fn of(path: &Path) -> Self {
        if path.join(MANIFEST).is_file() {
            Self::ProgramFolder
        } else if path.join("Cargo.toml").is_file() {
            Self::Crate
        } else if path.is_dir() {
            Self::PlainFolder
        } else if !path.is_file() {
            Self::OtherFile
        } else if path.extension().is_some_and(|text| text.eq_ignore_ascii_case("wasm")) || starts_with(path, MAGIC) {
            Self::Portable
        } else if interpreter_of(path).is_some() {
            Self::ProgramFile
        } else if is_named_as_library(path) {
            Self::Native
        } else if which::which(Path::new(".").join(path)).is_ok() && !is_library(path) {
            Self::ProgramFile
        } else {
            Self::OtherFile
        }
    }
}

/// Like `libmine.so` or `libmine.so.1`.
fn is_named_as_library(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    without_version(&name).rsplit_once('.').is_some_and(|(_, extension)| LIBRARY_EXTENSIONS.contains(&extension))
}

fn starts_with<const N: usize>(file: &Path, bytes: &[u8; N]) -> bool {
    let mut start = [0; N];
    File::open(file).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == *bytes
}

//! Building a solver crate. Cargo runs the crate's build scripts and macros outside any sandbox.

use std::env::{self, consts::DLL_EXTENSION};
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fs, io};

use cargo_metadata::{Message, Metadata, MetadataCommand, Package, Target};

use crate::host::Host;

const MANIFEST: &str = "Cargo.toml";

#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("cannot start cargo (install Rust, or name a built library instead)")]
    NoCargo(#[source] io::Error),
    #[error("cargo cannot read its {MANIFEST}: see cargo's messages above")]
    BadManifest,
    #[error("cannot read cargo's account of the crate")]
    BadMetadata(#[source] cargo_metadata::Error),
    #[error("the crate is not a cdylib; add this to its {MANIFEST}:\n\n[lib]\ncrate-type = [\"cdylib\"]")]
    NotACdylib,
    /// `example` is a clause that names a member, or is empty.
    #[error("this is a workspace: name the folder of one solver crate in it{example}")]
    Workspace { example: String },
    #[error("cargo cannot clean the target folder: see above")]
    CannotClean,
    #[error("cannot write {}", path.display())]
    CannotWrite { path: PathBuf, source: io::Error },
    #[error("the crate does not build: see cargo's messages above")]
    DoesNotBuild,
    #[error("cargo built no .{DLL_EXTENSION} file: unset `build.target`, so that it builds for this machine")]
    NoLibrary,
}

type Result<T> = std::result::Result<T, BuildError>;

/// Builds the crate in `folder` in release mode, and gives the path of its library.
pub(crate) fn build(folder: &Path, host: &dyn Host) -> Result<PathBuf> {
    let workspace = workspace(folder, host.build_output())?;
    let package = solver_package(&workspace, folder)?;
    evict_namesakes(&workspace, package, folder)?;
    let output = cargo(folder)?
        .args(["rustc", "--release", "--lib", "--message-format=json-render-diagnostics"])
        .args(["--package", &package.id.repr])
        .args(distinction(&workspace))
        .stderr(host.build_output())
        .output()
        .map_err(BuildError::NoCargo)?;
    if !output.status.success() {
        return Err(BuildError::DoesNotBuild);
    }

    let files = Message::parse_stream(&output.stdout[..]).flatten().flat_map(|message| match message {
        Message::CompilerArtifact(built) if built.package_id == package.id && built.target.is_cdylib() => {
            built.filenames
        }
        _ => Vec::new(),
    });
    let library = files.filter(|file| file.extension() == Some(DLL_EXTENSION)).last();
    Ok(library.ok_or(BuildError::NoLibrary)?.into())
}

/// The workspace of the manifest in `folder`, without its dependencies. Cargo's complaints go to `stderr`.
pub fn workspace(folder: &Path, stderr: Stdio) -> Result<Metadata> {
    let mut command = cargo(folder)?;
    let output = command.args(["metadata", "--no-deps", "--format-version=1"]).stderr(stderr).output();
    let output = output.map_err(BuildError::NoCargo)?;
    if !output.status.success() {
        return Err(BuildError::BadManifest);
    }
    MetadataCommand::parse(String::from_utf8_lossy(&output.stdout)).map_err(BuildError::BadMetadata)
}

fn solver_package<'a>(workspace: &'a Metadata, folder: &Path) -> Result<&'a Package> {
    let is_plugin = |package: &Package| package.targets.iter().any(Target::is_cdylib);
    let manifest = fs::canonicalize(folder.join(MANIFEST))?;
    let is_named = |package: &&Package| fs::canonicalize(&package.manifest_path).is_ok_and(|path| path == manifest);
    match workspace.packages.iter().find(is_named) {
        Some(package) if is_plugin(package) => Ok(package),
        Some(_) => Err(BuildError::NotACdylib),
        None => {
            let plugins = workspace.packages.iter().filter(|package| is_plugin(package));
            let member = plugins.filter_map(|package| package.manifest_path.parent()).next();
            let example = member.map_or(String::new(), |member| format!(", such as {member}"));
            Err(BuildError::Workspace { example })
        }
    }
}

/// Compiler flags that change nothing but cargo's idea of what it has built.
///
/// In a target folder that workspaces share, cargo takes two copies of a crate for one, and would give the library of
/// the first for both.
fn distinction(workspace: &Metadata) -> Vec<String> {
    let root = &workspace.workspace_root;
    if workspace.target_directory.starts_with(root) {
        return Vec::new();
    }
    vec!["--".into(), format!("--check-cfg=cfg(workspace, values({:?}))", root.as_str())]
}

/// The same confusion befalls the members that `package` depends on, which no flag reaches. So a note in the target
/// folder says which copy of each was built last, and another copy's build is cleaned away.
fn evict_namesakes(workspace: &Metadata, package: &Package, folder: &Path) -> Result<()> {
    if workspace.target_directory.starts_with(&workspace.workspace_root) {
        return Ok(());
    }
    let notes = workspace.target_directory.join("snake-arena");
    for member in local_dependencies(workspace, package) {
        let (note, copy) = (notes.join(member.name.as_str()), member.manifest_path.as_str());
        if !fs::read_to_string(&note).is_ok_and(|last| last == copy) {
            let mut clean = cargo(folder)?;
            clean.args(["clean", "--quiet", "--release", "--package", &member.name]);
            if !clean.status().map_err(BuildError::NoCargo)?.success() {
                return Err(BuildError::CannotClean);
            }
            let write = fs::create_dir_all(&notes).and_then(|()| fs::write(&note, copy));
            write.map_err(|source| BuildError::CannotWrite { path: note.into(), source })?;
        }
    }
    Ok(())
}

/// The members of the workspace that `package` needs, directly or not.
fn local_dependencies<'a>(workspace: &'a Metadata, package: &'a Package) -> Vec<&'a Package> {
    let (mut found, mut visited) = (vec![package], 0);
    while let Some(&needing) = found.get(visited) {
        visited += 1;
        for path in needing.dependencies.iter().filter_map(|dependency| dependency.path.as_deref()) {
            let member = workspace.packages.iter().find(|member| member.manifest_path.parent() == Some(path));
            found.extend(member.filter(|member| found.iter().all(|known| known.id != member.id)));
        }
    }
    found.split_off(1)
}

/// Cargo, run inside `folder` so that the crate's own toolchain file and configuration count.
fn cargo(folder: &Path) -> Result<Command> {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.current_dir(folder).stdin(Stdio::null());
    // The user meant these from the arena's working folder.
    for variable in ["CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR", "CARGO_HOME"] {
        if let Some(path) = env::var_os(variable).filter(|path| !path.is_empty()) {
            command.env(variable, path::absolute(path)?);
        }
    }
    Ok(command)
}

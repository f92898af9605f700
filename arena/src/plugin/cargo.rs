//! Building a solver crate. Cargo runs the crate's build scripts and macros outside any sandbox.

use std::env::{self, consts::DLL_EXTENSION};
use std::fs;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::{Message, Metadata, MetadataCommand, Package, Target};

const MANIFEST: &str = "Cargo.toml";
const NO_CARGO: &str = "cannot start cargo (install Rust, or name a built library instead)";

/// Builds the crate in `folder` in release mode, with cargo's output on stderr, and gives the path of its library.
pub(crate) fn build(folder: &Path) -> Result<PathBuf> {
    let workspace = workspace(folder, Stdio::inherit())?;
    let package = solver_package(&workspace, folder)?;
    evict_namesakes(&workspace, package, folder)?;
    let output = cargo(folder)?
        .args(["rustc", "--release", "--lib", "--message-format=json-render-diagnostics"])
        .args(["--package", &package.id.repr])
        .args(distinction(&workspace))
        .stderr(Stdio::inherit())
        .output()
        .context(NO_CARGO)?;
    ensure!(output.status.success(), "the crate does not build: see cargo's messages above");

    let files = Message::parse_stream(&output.stdout[..]).flatten().flat_map(|message| match message {
        Message::CompilerArtifact(built) if built.package_id == package.id && built.target.is_cdylib() => {
            built.filenames
        }
        _ => Vec::new(),
    });
    let library = files.filter(|file| file.extension() == Some(DLL_EXTENSION)).last();
    let library = library.with_context(|| {
        format!("cargo built no .{DLL_EXTENSION} file: unset `build.target`, so that it builds for this machine")
    })?;
    Ok(library.into())
}

/// The workspace of the manifest in `folder`, without its dependencies. Cargo's complaints go to `stderr`.
pub(crate) fn workspace(folder: &Path, stderr: Stdio) -> Result<Metadata> {
    let mut command = cargo(folder)?;
    let output = command.args(["metadata", "--no-deps", "--format-version=1"]).stderr(stderr).output();
    let output = output.context(NO_CARGO)?;
    ensure!(output.status.success(), "cargo cannot read its {MANIFEST}: see cargo's messages above");
    MetadataCommand::parse(String::from_utf8_lossy(&output.stdout)).context("cannot read cargo's account of the crate")
}

fn solver_package<'a>(workspace: &'a Metadata, folder: &Path) -> Result<&'a Package> {
    let is_plugin = |package: &Package| package.targets.iter().any(Target::is_cdylib);
    let manifest = fs::canonicalize(folder.join(MANIFEST))?;
    let is_named = |package: &&Package| fs::canonicalize(&package.manifest_path).is_ok_and(|path| path == manifest);
    match workspace.packages.iter().find(is_named) {
        Some(package) if is_plugin(package) => Ok(package),
        Some(_) => bail!("the crate is not a cdylib; add this to its {MANIFEST}:\n\n[lib]\ncrate-type = [\"cdylib\"]"),
        None => {
            let plugins = workspace.packages.iter().filter(|package| is_plugin(package));
            let member = plugins.filter_map(|package| package.manifest_path.parent()).next();
            let example = member.map_or(String::new(), |member| format!(", such as {member}"));
            bail!("this is a workspace: name the folder of one solver crate in it{example}")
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
            ensure!(clean.status().context(NO_CARGO)?.success(), "cargo cannot clean the target folder: see above");
            let write = fs::create_dir_all(&notes).and_then(|()| fs::write(&note, copy));
            write.with_context(|| format!("cannot write {note}"))?;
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

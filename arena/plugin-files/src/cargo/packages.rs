//! What cargo knows of a crate and its dependencies.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use cargo_metadata::{Metadata, MetadataCommand, Package, Target};

use super::command::{cargo, output_of};
use super::error::{BuildError, Result};

/// A package that comes from a folder, not from a registry or a repository.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct LocalPackage {
    pub name: String,
    /// The name of its library target.
    pub library: String,
    pub folder: PathBuf,
}

/// The workspace of the manifest in `folder`, without its dependencies. Cargo's complaints go to `stderr`.
pub fn workspace(folder: &Path, stderr: Stdio) -> Result<Metadata> {
    let arguments = ["metadata", "--no-deps", "--format-version=1"];
    let answer = output_of(cargo(folder, stderr)?.args(arguments), BuildError::BadManifest)?;
    MetadataCommand::parse(answer).map_err(BuildError::BadMetadata)
}

pub(super) fn solver_package<'a>(workspace: &'a Metadata, folder: &Path) -> Result<&'a Package> {
    let is_plugin = |package: &Package| package.targets.iter().any(Target::is_cdylib);
    let manifest = fs::canonicalize(folder.join("Cargo.toml"))?;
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

/// The local packages that a build of `solver` for `target` compiles, in or outside its workspace, itself included.
///
/// `cargo metadata` would need the development dependencies too, which an offline machine may not have.
pub(super) fn local_packages(
    folder: &Path,
    solver: &Package,
    target: &str,
    stderr: Stdio,
) -> Result<Vec<LocalPackage>> {
    let mut command = cargo(folder, stderr)?;
    command.args(["tree", "--edges=no-dev", "--prefix=none", "--color=never", "--format={lib} {p}"]);
    command.args(["--package", &solver.id.repr, "--target", target]);
    let tree = output_of(&mut command, BuildError::DoesNotBuild)?;
    if target.starts_with("wasm") && tree.lines().any(|line| line.starts_with("abi_stable ")) {
        return Err(BuildError::OldLibraries);
    }
    let packages: Vec<_> = tree.lines().filter_map(parse_local).collect();
    let has_solver = packages.iter().any(|package| package.name == solver.name.as_str());
    if has_solver { Ok(packages) } else { Err(BuildError::BadAnswer("tree")) }
}

/// Reads `LIBRARY NAME VERSION (proc-macro) (SOURCE) (*)`, in which any of the last three parts may be absent.
fn parse_local(line: &str) -> Option<LocalPackage> {
    let [library, name, _version, notes] = line.splitn(4, ' ').collect::<Vec<_>>().try_into().ok()?;
    let source = notes.trim_start_matches("(proc-macro) ").trim_end_matches(" (*)");
    let folder = Path::new(source.strip_prefix('(')?.strip_suffix(')')?);
    folder.is_absolute().then(|| LocalPackage { name: name.into(), library: library.into(), folder: folder.into() })
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn only_a_package_with_a_folder_is_local() {
        for notes in ["(/a (b) c)", "(/a (b) c) (*)", "(proc-macro) (/a (b) c)", "(proc-macro) (/a (b) c) (*)"] {
            let expected = LocalPackage { name: "x-y".into(), library: "z".into(), folder: "/a (b) c".into() };
            assert_eq!(parse_local(&format!("z x-y v0.1.0 {notes}")), Some(expected));
        }
        for notes in ["", " (*)", " (proc-macro)", " (proc-macro) (*)", " (file:///x#1a2b3c4d)", " (registry `ours`)"] {
            assert_eq!(parse_local(&format!("z x-y v0.1.0{notes}")), None, "{notes}");
        }
    }
}

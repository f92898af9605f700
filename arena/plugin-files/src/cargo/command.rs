//! Starting the right cargo for a crate, and asking it about the crate and its dependencies.

use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use cargo_metadata::{Metadata, MetadataCommand, Package, Target};

use super::error::{BuildError, Result};

/// Cargo, run inside `folder` so that the crate's own toolchain file and configuration count.
pub(super) fn cargo(folder: &Path, stderr: Stdio) -> Result<Command> {
    rust_tool("cargo", "CARGO", folder, stderr)
}

/// The program `name` of the crate's toolchain, or the one that `variable` names.
fn rust_tool(name: &str, variable: &str, folder: &Path, stderr: Stdio) -> Result<Command> {
    let mut command = Command::new(env::var_os(variable).unwrap_or(name.into()));
    // `cargo run` passes on the toolchain that built the arena, which would overrule the crate's choice.
    if env::var_os("CARGO").is_some() && env::var_os("RUSTUP_TOOLCHAIN").is_some() && has_toolchain_file(folder)? {
        command = Command::new(name);
        command.env_remove("CARGO").env_remove("RUSTUP_TOOLCHAIN");
    }
    command.current_dir(folder).stdin(Stdio::null()).stderr(stderr);
    // The user meant these from the arena's working folder.
    for variable in ["CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR", "CARGO_HOME"] {
        if let Some(path) = env::var_os(variable).filter(|path| !path.is_empty()) {
            command.env(variable, path::absolute(path)?);
        }
    }
    Ok(command)
}

fn has_toolchain_file(folder: &Path) -> Result<bool> {
    let names = ["rust-toolchain.toml", "rust-toolchain"];
    Ok(folder.canonicalize()?.ancestors().any(|above| names.iter().any(|name| above.join(name).is_file())))
}

/// Runs cargo and gives its stdout. The error is `failure` if cargo reports one.
pub(super) fn output_of(cargo: &mut Command, failure: BuildError) -> Result<String> {
    let output = cargo.output().map_err(BuildError::NoCargo)?;
    if output.status.success() { Ok(String::from_utf8_lossy(&output.stdout).into()) } else { Err(failure) }
}

/// Whether the crate's toolchain is known to lack the standard library for `target`.
pub(super) fn lacks_target(folder: &Path, target: &str) -> Result<bool> {
    let mut rustc = rust_tool("rustc", "RUSTC", folder, Stdio::null())?;
    let answer = output_of(rustc.args(["--print", "target-libdir", "--target", target]), BuildError::DoesNotBuild);
    Ok(answer.is_ok_and(|libraries| !Path::new(libraries.trim_end()).is_dir()))
}

/// The toolchain that builds a crate.
pub(super) struct Toolchain {
    pub version: String,
    /// The triple to build for.
    pub target: String,
}

impl Toolchain {
    /// Its target is this machine.
    pub fn of(folder: &Path, stderr: Stdio) -> Result<Self> {
        let answer = output_of(cargo(folder, stderr)?.args(["--version", "--verbose"]), BuildError::DoesNotBuild)?;
        let field = |name| {
            let value = answer.lines().find_map(|line| line.strip_prefix(name));
            value.map(String::from).ok_or(BuildError::BadAnswer("--version"))
        };
        Ok(Self { version: field("release: ")?, target: field("host: ")? })
    }
}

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
            let example = plugins.filter_map(|package| package.manifest_path.parent()).next().map(PathBuf::from);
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

//! Starting the right cargo for a crate.

use std::env;
use std::path::{self, Path};
use std::process::{Command, Stdio};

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

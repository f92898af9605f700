//! Builds the solvers under `tests/fixtures`.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Once;

use crate::support::Exits;

/// Shared by every nested build, so that each dependency is compiled once.
pub fn target_folder() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("fixtures")
}

/// The path of a debug build of a fixture, or of `solver-random`, `solver-greedy` or `solver-shortest`.
pub fn plugin(package: &str) -> String {
    built(&format!("deps/{DLL_PREFIX}{}{DLL_SUFFIX}", package.replace('-', "_")))
}

/// The path of a fixture's executable.
pub fn program(name: &str) -> String {
    built(&format!("{name}{EXE_SUFFIX}"))
}

fn built(file: &str) -> String {
    static BUILD: Once = Once::new();
    BUILD.call_once(|| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures"));
        cargo.args(["build", "--workspace", "--target-dir"]).arg(target_folder());
        if !cfg!(target_os = "linux") {
            // These two try the sandbox.
            cargo.args(["--exclude=peeker", "--exclude=trespasser"]);
        }
        cargo.exits(0);
    });
    let path = target_folder().join("debug").join(file);
    assert!(path.is_file(), "{path:?} was not built");
    path.into_os_string().into_string().unwrap()
}

/// Makes cargo, started by `command` or as `command`, reuse what the fixtures' builds have compiled.
pub fn share_builds(command: &mut Command) -> &mut Command {
    command.env("CARGO_TARGET_DIR", target_folder()).env("CARGO_PROFILE_DEV_DEBUG", "false")
}

/// Gives the workspace in `folder` the fixtures' versions of their dependencies.
pub fn pin_versions(folder: &Path) {
    fs::copy(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/Cargo.lock"), folder.join("Cargo.lock")).unwrap();
}

/// Writes a file, and the folders that it needs.
pub fn write(path: impl AsRef<Path>, text: &str) {
    fs::create_dir_all(path.as_ref().parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

pub fn cargo_in(folder: &Path, arguments: &str) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    share_builds(&mut cargo).current_dir(folder).args(arguments.split(' '));
    cargo
}

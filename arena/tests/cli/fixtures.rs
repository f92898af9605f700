//! Builds the solvers under `tests/fixtures`.

use std::collections::HashMap;
use std::env::consts::DLL_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;

use crate::support::Exits;

/// Shared by every nested build, so that each dependency is compiled once.
pub fn target_folder() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("fixtures")
}

static FIXTURES: LazyLock<Built> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    // These two try the sandbox.
    let left_out = if cfg!(target_os = "linux") { "" } else { "--exclude=peeker --exclude=trespasser" };
    Built::by(&folder, "build", &format!("--workspace {left_out}"))
});

/// The path of a debug build of a fixture, or of `solver-random`, `solver-greedy` or `solver-shortest`.
pub fn plugin(package: &str) -> String {
    FIXTURES.libraries[&package.replace('-', "_")].clone()
}

/// The path of a fixture's executable.
pub fn program(name: &str) -> String {
    FIXTURES.executables[name].clone()
}

/// Where cargo says that it has put each target, by its name.
#[derive(Default)]
pub struct Built {
    pub libraries: HashMap<String, String>,
    executables: HashMap<String, String>,
}

impl Built {
    pub fn by(folder: &Path, subcommand: &str, flags: &str) -> Self {
        let mut cargo = cargo_in(folder, &format!("{subcommand} --message-format=json-render-diagnostics {flags}"));
        let mut built = Self::default();
        for line in cargo.exits(0).stdout.lines() {
            let message: Value = serde_json::from_str(line).unwrap();
            let Some(name) = message["target"]["name"].as_str() else { continue };
            let files = message["filenames"].as_array().into_iter().flatten().filter_map(Value::as_str);
            let named = |file: &str| (name.to_owned(), file.to_owned());
            built.libraries.extend(files.filter(|file| file.ends_with(DLL_SUFFIX)).map(named));
            built.executables.extend(message["executable"].as_str().map(named));
        }
        built
    }
}

/// Makes cargo, started by `command` or as `command`, reuse what other tests have compiled, and optimise nothing.
/// `.ci/guides` and `.ci/install` make the optimised builds that users get.
pub fn share_builds(command: &mut Command) -> &mut Command {
    command.env("CARGO_TARGET_DIR", target_folder()).envs([
        ("CARGO_PROFILE_DEV_DEBUG", "false"),
        ("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0"),
        ("CARGO_PROFILE_RELEASE_LTO", "off"),
    ])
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
    share_builds(&mut cargo).current_dir(folder).args(arguments.split_whitespace());
    cargo
}

//! The folder in which the arena builds crates, and the rule that keeps two crates from being mixed up there.
//!
//! Cargo knows a local package by its path within its workspace, and a cdylib by its name alone. Where workspaces share
//! a folder for their builds, it therefore takes one's packages for another's (rust-lang/cargo#12516). So the arena
//! builds in a subfolder that nothing else uses, one build at a time, and notes which package holds each name there.
//! A package whose name is held by another is cleaned first. Packages from registries and repositories are known by
//! their version or commit, so they stay, and are built once for all crates.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};
use std::{io, thread};

use cargo_metadata::Metadata;
use serde::{Deserialize, Serialize};

use super::command::{LocalPackage, Toolchain, cargo, output_of};
use super::error::{BuildError, Result, cannot_write};

/// What a build needs from the program that asks for it.
pub trait BuildHost {
    /// Whether the user has interrupted, so that nothing more should be waited for or started.
    fn is_cancelled(&self) -> bool;

    /// Where the messages of a solver's build go.
    fn build_output(&self) -> Stdio;

    /// Called once if a build has to wait for another arena that is building in the same folder.
    fn waiting_for_build(&self, _folder: &Path) {}
}

/// No other arena builds in the folder until this is dropped.
pub(super) struct BuildFolder {
    path: PathBuf,
    /// Whether cargo has to be told of a build folder besides the target folder.
    overrides_build_dir: bool,
    _lock: File,
}

/// The package whose build is in the folder under some name.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Holder {
    folder: PathBuf,
    /// This tells a folder from another that has since been moved to its path, perhaps with older files.
    created: Option<SystemTime>,
    /// Cargo cleans only what the same version would build for the same target.
    toolchain: String,
}

/// A name has several holders if one build uses several versions of a package.
type Holders = BTreeMap<String, BTreeSet<Holder>>;

impl BuildFolder {
    /// Waits until no other arena is building in the folder that `workspace` uses.
    pub fn lock(workspace: &Metadata, host: &dyn BuildHost) -> Result<Self> {
        let parent = workspace.build_directory.as_ref().unwrap_or(&workspace.target_directory);
        let path = PathBuf::from(parent.join("snake-arena"));
        for folder in [&workspace.target_directory, parent].map(|folder| folder.as_std_path()) {
            create_cache(folder).map_err(cannot_write(folder))?;
        }
        let lock = fs::create_dir_all(&path).and_then(|()| File::create(path.join("lock")));
        let lock = lock.map_err(cannot_write(&path))?;
        let mut has_told = false;
        loop {
            match lock.try_lock() {
                Ok(()) => break,
                Err(TryLockError::Error(error)) => return Err(cannot_write(&path)(error)),
                Err(TryLockError::WouldBlock) if host.is_cancelled() => return Err(BuildError::Cancelled),
                Err(TryLockError::WouldBlock) if has_told => thread::sleep(Duration::from_millis(50)),
                Err(TryLockError::WouldBlock) => {
                    host.waiting_for_build(&path);
                    has_told = true;
                }
            }
        }
        // Cargo refuses a brace in `build-dir`, which by default is the target folder in any case.
        let overrides_build_dir = *parent != workspace.target_directory || !parent.as_str().contains(['{', '}']);
        Ok(Self { path, overrides_build_dir, _lock: lock })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// `cargo SUBCOMMAND` for a release build of the crate in `folder`, with all its output in this folder.
    pub fn cargo(
        &self,
        subcommand: &str,
        folder: &Path,
        toolchain: &Toolchain,
        host: &dyn BuildHost,
    ) -> Result<Command> {
        let mut command = cargo(folder, host.build_output())?;
        let output = self.path.join("target");
        command.args([subcommand, "--release", "--target", &toolchain.target]).env("CARGO_TARGET_DIR", &output);
        if self.overrides_build_dir {
            command.env("CARGO_BUILD_BUILD_DIR", &output);
        }
        Ok(command)
    }

    /// Gives `packages` their names in this folder, and cleans away whatever else was built under those names.
    pub fn claim(
        &self,
        packages: &[LocalPackage],
        folder: &Path,
        toolchain: &Toolchain,
        host: &dyn BuildHost,
    ) -> Result<()> {
        let note = self.path.join("holders.json");
        // Without a readable note no package holds its name, so all are cleaned.
        let mut holders: Holders =
            fs::read(&note).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default();
        let mut claims = holders_for(packages, toolchain);
        claims.retain(|name, claim| holders.get(name) != Some(claim));
        if claims.is_empty() {
            return Ok(());
        }

        let displaced = packages.iter().filter(|package| names(package).iter().any(|name| claims.contains_key(name)));
        let displaced: BTreeSet<_> = displaced.map(|package| format!("--package={}", package.name)).collect();
        let mut clean = self.cargo("clean", folder, toolchain, host)?;
        output_of(clean.arg("--quiet").args(displaced), BuildError::DoesNotBuild)?;
        holders.extend(claims);
        let json = serde_json::to_vec(&holders).map_err(Into::into);
        json.and_then(|json| fs::write(&note, json)).map_err(cannot_write(&note))
    }
}

/// Makes `folder` as cargo would, with the tag that keeps it out of backups. One that exists may hold anything, and so
/// gets no tag.
fn create_cache(folder: &Path) -> io::Result<()> {
    if folder.exists() {
        return Ok(());
    }
    fs::create_dir_all(folder)?;
    fs::write(folder.join("CACHEDIR.TAG"), "Signature: 8a477f597d28d172789f06886806bc55\n")
}

fn holders_for(packages: &[LocalPackage], toolchain: &Toolchain) -> Holders {
    let mut holders = Holders::new();
    for package in packages {
        for name in names(package) {
            holders.entry(name).or_default().insert(Holder {
                folder: package.folder.clone(),
                created: package.folder.metadata().and_then(|metadata| metadata.created()).ok(),
                toolchain: format!("{} {}", toolchain.version, toolchain.target),
            });
        }
    }
    holders
}

/// The names that cargo gives to the files of a package.
fn names(package: &LocalPackage) -> [String; 2] {
    [&package.name, &package.library].map(|name| name.replace('-', "_"))
}

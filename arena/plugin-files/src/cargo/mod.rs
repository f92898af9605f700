//! Building a solver crate into its library. Cargo runs the crate's build scripts and macros outside any sandbox.

mod build_folder;
mod command;
mod error;

use std::env::consts::DLL_EXTENSION;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use cargo_metadata::Message;
use tempfile::NamedTempFile;

use self::build_folder::BuildFolder;
pub use self::build_folder::BuildHost;
pub use self::command::workspace;
use self::command::{Toolchain, lacks_target, local_packages, output_of, solver_package};
pub use self::error::BuildError;
use self::error::{Result, cannot_write};
use crate::libraries::Libraries;

const PORTABLE_TARGET: &str = "wasm32-unknown-unknown";
/// This gives a portable plugin the stack that a native one has on Linux, in place of 1 MiB.
const PORTABLE_STACK: &str = "-Clink-arg=-zstack-size=8388608";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PluginKind {
    /// A library for this machine.
    Native,
    /// A WebAssembly module.
    Portable,
}

/// The file that an author hands to others.
pub struct SharedPlugin {
    pub file_name: OsString,
    pub bytes: Vec<u8>,
}

/// A finished build. The next one may replace `plugin` as soon as this is dropped.
pub struct Built {
    pub plugin: PathBuf,
    /// The shared libraries that build scripts made for the plugin, if any.
    pub libraries: Option<Libraries>,
    _build_folder: BuildFolder,
}

impl Built {
    pub fn read(self) -> Result<SharedPlugin> {
        Ok(SharedPlugin {
            file_name: self.plugin.file_name().unwrap_or_default().into(),
            bytes: fs::read(&self.plugin)?,
        })
    }
}

/// Builds the crate in `folder`, in release mode.
pub fn build(folder: &Path, kind: PluginKind, host: &dyn BuildHost) -> Result<Built> {
    if !folder.join("Cargo.toml").is_file() {
        return Err(folder.metadata().map_or_else(Into::into, |_| BuildError::NotACrate));
    }
    let is_portable = kind == PluginKind::Portable;
    let workspace = workspace(folder, host.build_output())?;
    let package = solver_package(&workspace, folder)?;
    let mut toolchain = Toolchain::of(folder, host.build_output())?;
    if is_portable {
        toolchain.target = PORTABLE_TARGET.into();
    }
    let local_packages = local_packages(folder, package, &toolchain.target, host.build_output())?;
    if is_portable && lacks_target(folder, PORTABLE_TARGET)? {
        return Err(BuildError::NoTarget(PORTABLE_TARGET));
    }
    let build_folder = BuildFolder::lock(&workspace, host)?;
    build_folder.claim(&local_packages, folder, &toolchain, host)?;

    let mut command = build_folder.cargo(if is_portable { "rustc" } else { "build" }, folder, &toolchain, host)?;
    command.args(["--lib", "--message-format=json-render-diagnostics", "--package", &package.id.repr]);
    if is_portable {
        // This makes a module smaller, and so quicker to compile and to play.
        command.args(["--config=profile.release.lto=true", "--config=profile.release.codegen-units=1"]);
        // Cargo optimises across crates only if it builds no rlib beside the module.
        command.args(["--crate-type=cdylib", "--", PORTABLE_STACK]);
    }
    let extension = if is_portable { "wasm" } else { DLL_EXTENSION };
    let messages = output_of(&mut command, BuildError::DoesNotBuild)?;
    let mut plugin = None;
    let mut link_folders = Vec::new();
    for message in Message::parse_stream(messages.as_bytes()).flatten() {
        match message {
            Message::CompilerArtifact(built) if built.package_id == package.id && built.target.is_cdylib() => {
                plugin = built.filenames.into_iter().find(|file| file.extension() == Some(extension));
            }
            Message::BuildScriptExecuted(script) => {
                link_folders.extend(script.linked_paths.iter().map(|path| without_kind(path.as_str())));
            }
            _ => {}
        }
    }
    let plugin = PathBuf::from(plugin.ok_or(BuildError::NoLibrary(extension))?);
    if is_portable {
        return Ok(Built { plugin, libraries: None, _build_folder: build_folder });
    }

    let release = workspace.target_directory.join("release").into_std_path_buf();
    copy_into(&release, &plugin).map_err(cannot_write(&release))?;
    // `cargo run` also searches only those folders that the build has made.
    link_folders.retain(|folder| folder.starts_with(build_folder.path()));
    let libraries = Libraries::copy(&link_folders, build_folder.path()).map_err(cannot_write(build_folder.path()))?;
    Ok(Built { plugin, libraries, _build_folder: build_folder })
}

/// The folder in a build script's `rustc-link-search=[KIND=]FOLDER`.
fn without_kind(search: &str) -> PathBuf {
    let kinds = ["native=", "dependency=", "crate=", "framework=", "all="];
    kinds.iter().find_map(|kind| search.strip_prefix(kind)).unwrap_or(search).into()
}

/// Leaves the plugin where `cargo build --release` would. The file there is replaced, not written to, because cargo
/// links it to one of its own.
fn copy_into(folder: &Path, plugin: &Path) -> std::io::Result<()> {
    fs::create_dir_all(folder)?;
    let copy = NamedTempFile::new_in(folder)?.into_temp_path();
    fs::copy(plugin, &copy)?;
    Ok(copy.persist(folder.join(plugin.file_name().unwrap_or_default()))?)
}

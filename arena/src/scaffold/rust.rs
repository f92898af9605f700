//! The starter that is a crate.

use std::path::Path;

use anyhow::Result;

use super::files::{Files, Starter, fill};
use super::name::package_name;
use super::sdk::{self, SdkCrate};
use super::workspace::{Workspace, path_between};

/// The crate for `folder`, which is canonical and has no manifest yet.
pub(super) fn starter(folder: &Path, solver: &str) -> Result<Starter> {
    let workspace = Workspace::claiming(folder)?;
    let package = package_name(solver, &workspace.as_ref().map(Workspace::names).unwrap_or_default());
    let shared = |library: &SdkCrate| workspace.as_ref().and_then(|workspace| workspace.folder_of(library.name));
    let place = |library: &SdkCrate| shared(library).map_or_else(|| folder.join(library.folder()), Path::to_owned);
    let api = place(&sdk::API);

    let values = [
        ("solver", solver),
        ("package", &package),
        ("library", &package.replace('-', "_")),
        ("solver-api", &path_between(folder, &api)),
        ("solver-search", &path_between(folder, &place(&sdk::SEARCH))),
    ];
    let mut manifest = fill(include_str!("template/rust/package.toml"), &values);
    if workspace.is_none() {
        manifest += include_str!("template/rust/workspace.toml");
    }
    let source = "src/lib.rs";
    let mut files =
        vec![("Cargo.toml".into(), manifest), (source.into(), fill(include_str!("template/rust/lib.rs"), &values))];
    for library in sdk::LIBRARIES.iter().filter(|library| shared(library).is_none()) {
        files.extend(library_files(library, folder, &api));
    }
    let readme = fill(include_str!("template/rust/README.md"), &values);
    Ok(Starter { files, source, readme, gitignore: "/target\n" })
}

/// The copy of `library` for the crate in `folder`, whose `solver-api` is at `api`.
pub(super) fn library_files(library: &SdkCrate, folder: &Path, api: &Path) -> Files {
    let copy = library.folder();
    let api = format!("{} = {{ path = {} }}", sdk::API.name, path_between(&folder.join(&copy), api));
    let api = (library.name != sdk::API.name).then_some(api.as_str());
    let dependencies: Vec<_> = library.dependencies.iter().copied().chain(api).collect();
    let values = [
        ("name", library.name),
        // The workspace gives the arena and its libraries the same values.
        ("version", env!("CARGO_PKG_VERSION")),
        ("rust-version", env!("CARGO_PKG_RUST_VERSION")),
        ("license", env!("CARGO_PKG_LICENSE")),
        ("dependencies", &dependencies.join("\n")),
    ];
    let mut files = vec![
        (copy.join("Cargo.toml"), fill(include_str!("template/rust/library.toml"), &values)),
        (copy.join("rustfmt.toml"), "disable_all_formatting = true\n".into()),
    ];
    files.extend(library.sources.iter().map(|&(path, text)| (copy.join("src").join(path), text.into())));
    files
}

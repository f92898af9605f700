//! The solver crate that `snake-arena new` writes.

mod files;
mod name;
mod sdk;
mod workspace;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use self::files::{exists, write_new};
use self::sdk::Library;
use self::workspace::{Workspace, path_between};

/// What the crate cannot share with anything that is in its folder already.
const OWN: [&str; 4] = ["Cargo.toml", "build.rs", "src", sdk::FOLDER];

pub(crate) struct Created {
    pub solver: String,
    /// Files that were there before, and so were not written.
    pub kept: Vec<&'static str>,
}

/// Writes a solver crate into `folder`, which may exist. It changes no file that is there.
pub(crate) fn create(folder: &Path) -> Result<Created> {
    if let Some(taken) = OWN.iter().find(|name| exists(&folder.join(name))) {
        bail!("it already has `{taken}`, and nothing is overwritten; choose another folder");
    }
    if exists(folder) && !folder.is_dir() {
        bail!("it exists and is not a folder; choose another name");
    }
    fs::create_dir_all(folder)?;
    let folder = fs::canonicalize(folder)?;
    write_crate(&folder).inspect_err(|_| {
        // Half a crate would be in the way of the next attempt.
        for path in OWN.map(|name| folder.join(name)) {
            let _ = fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path));
        }
    })
}

fn write_crate(folder: &Path) -> Result<Created> {
    let workspace = Workspace::claiming(folder)?;
    let solver = name::solver_name(&folder.file_name().unwrap_or_default().to_string_lossy());
    let package = name::package_name(&solver, &workspace.as_ref().map(Workspace::names).unwrap_or_default());

    let provide =
        |library: &Library, api: Option<&Path>| match workspace.as_ref().and_then(|it| it.folder_of(library.name)) {
            Some(shared) => Ok(shared.to_owned()),
            None => write_library(&folder.join(sdk::FOLDER), library, api),
        };
    let api = provide(&sdk::API, None)?;
    let search = provide(&sdk::SEARCH, Some(&api))?;

    let values = [
        ("solver", solver.as_str()),
        ("package", &package),
        ("library", &package.replace('-', "_")),
        ("solver-api", &path_between(folder, &api)),
        ("solver-search", &path_between(folder, &search)),
    ];
    let mut manifest = fill(include_str!("template/package.toml"), &values);
    if workspace.is_none() {
        manifest += include_str!("template/workspace.toml");
    }
    write_new(&folder.join("Cargo.toml"), &manifest)?;
    write_new(&folder.join("src/lib.rs"), &fill(include_str!("template/lib.rs"), &values))?;

    let mut kept = Vec::new();
    for (name, template) in [("README.md", include_str!("template/README.md")), (".gitignore", "/target\n")] {
        if exists(&folder.join(name)) {
            kept.push(name);
        } else {
            write_new(&folder.join(name), &fill(template, &values))?;
        }
    }
    Ok(Created { solver, kept })
}

/// Copies `library` into a subfolder of `parent`, and gives that. It depends on the `solver-api` at `api`, if any.
fn write_library(parent: &Path, library: &Library, api: Option<&Path>) -> Result<PathBuf> {
    let folder = parent.join(library.name);
    let api = api.map(|api| format!("{} = {{ path = {} }}", sdk::API.name, path_between(&folder, api)));
    let dependencies: Vec<_> = library.dependencies.iter().copied().chain(api.as_deref()).collect();
    let values = [
        ("name", library.name),
        // The workspace gives the arena and its libraries the same values.
        ("version", env!("CARGO_PKG_VERSION")),
        ("rust-version", env!("CARGO_PKG_RUST_VERSION")),
        ("license", env!("CARGO_PKG_LICENSE")),
        ("dependencies", &dependencies.join("\n")),
    ];
    write_new(&folder.join("Cargo.toml"), &fill(include_str!("template/library.toml"), &values))?;
    write_new(&folder.join("rustfmt.toml"), "disable_all_formatting = true\n")?;
    for (path, text) in library.sources {
        write_new(&folder.join("src").join(path), text)?;
    }
    Ok(folder)
}

/// `template` with each `{{name}}` replaced by its value.
fn fill(template: &str, values: &[(&str, &str)]) -> String {
    values.iter().fold(template.into(), |text, (name, value)| text.replace(&["{{", name, "}}"].concat(), value))
}

//! The files of each language's starter, and the copies of our libraries that go with them.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};

#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
pub(crate) enum Language {
    #[default]
    Rust,
    #[value(alias = "py")]
    Python,
    #[value(alias = "js")]
    Javascript,
    #[value(alias = "c++")]
    Cpp,
}

/// A starter that speaks the program protocol. Its files are pairs of a path and a text.
pub(super) struct Program {
    /// The file with `next_move`.
    pub source: &'static str,
    pub test_command: &'static str,
    pub gitignore: &'static str,
    /// The files that belong to the author once they are written.
    pub templates: &'static [(&'static str, &'static str)],
    /// The files that `update` replaces.
    pub helper: &'static [(&'static str, &'static str)],
}

macro_rules! files {
    ($language:literal: $($path:literal),+) => {
        &[$(($path, include_str!(concat!("template/", $language, "/", $path)))),+]
    };
}

const PYTHON: Program = Program {
    source: "main.py",
    test_command: "python3 -m unittest",
    gitignore: "__pycache__/\n/.venv\n",
    templates: files!("python": "solver.toml", "main.py", "test_main.py"),
    helper: files!("python": "sdk/__init__.py", "sdk/rng.py", "sdk/solver.py", "sdk/view.py"),
};

const JAVASCRIPT: Program = Program {
    source: "player.js",
    test_command: "node --test",
    gitignore: "/node_modules\n",
    templates: files!("javascript": "solver.toml", "main.js", "package.json", "player.js", "player.test.js"),
    helper: files!("javascript": "sdk/rng.js", "sdk/solver-api.js", "sdk/view.js"),
};

const CPP: Program = Program {
    source: "player.hpp",
    test_command: "make test",
    gitignore: "/.build\n",
    templates: files!("cpp": "solver.toml", "Makefile", "main.cpp", "player.hpp", "test.cpp"),
    helper: files!("cpp": "sdk/json.hpp", "sdk/rng.hpp", "sdk/solver_api.hpp", "sdk/view.hpp"),
};

impl Language {
    /// Nothing for Rust, whose starter is a crate.
    pub(super) fn program(self) -> Option<&'static Program> {
        match self {
            Self::Rust => None,
            Self::Python => Some(&PYTHON),
            Self::Javascript => Some(&JAVASCRIPT),
            Self::Cpp => Some(&CPP),
        }
    }
}

/// The texts of files, by their paths within the solver's folder.
pub(super) type Files = Vec<(PathBuf, String)>;

/// `template` with each `{{name}}` replaced by its value.
pub(super) fn fill(template: &str, values: &[(&str, &str)]) -> String {
    values.iter().fold(template.into(), |text, (name, value)| text.replace(&["{{", name, "}}"].concat(), value))
}

/// This is true of a dangling link too.
pub(super) fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

pub(super) fn write_new(path: &Path, text: impl AsRef<[u8]>) -> Result<()> {
    let write = || {
        path.parent().map(fs::create_dir_all).transpose()?;
        File::create_new(path)?.write_all(text.as_ref())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// The copy of `library` for the crate in `folder`, whose `solver-api` is at `api`.
pub(super) fn library_files(library: &SdkCrate, folder: &Path, api: &Path) -> Files {
    let copy = library.folder();
    let api = format!("{} = {{ path = {} }}", API.name, path_between(&folder.join(&copy), api));
    let api = (library.name != API.name).then_some(api.as_str());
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

/// The subfolder for the copies, in a starter of any language. Many repositories ignore `vendor` and `lib`.
pub(super) const SDK_FOLDER: &str = "sdk";

/// A library that a solver crate depends on. It is in no registry, so the crate gets a copy.
pub(super) struct SdkCrate {
    pub name: &'static str,
    /// The lines of its manifest after `[dependencies]`, besides the one for `solver-api`.
    pub dependencies: &'static [&'static str],
    /// The files under its `src/`.
    pub sources: &'static [(&'static str, &'static str)],
}

impl SdkCrate {
    /// The place of its copy within a crate.
    pub fn folder(&self) -> PathBuf {
        Path::new(SDK_FOLDER).join(self.name)
    }
}

pub(super) const LIBRARIES: [SdkCrate; 2] = [API, SEARCH];

pub(super) const API: SdkCrate = SdkCrate {
    name: "solver-api",
    dependencies: &[
        r#"rand = { version = "0.10", default-features = false }"#,
        "",
        r#"[target.'cfg(not(target_family = "wasm"))'.dependencies]"#,
        r#"abi_stable = { version = "0.11.3", default-features = false }"#,
    ],
    sources: solver_api::SOURCES,
};

pub(super) const SEARCH: SdkCrate =
    SdkCrate { name: "solver-search", dependencies: &[], sources: solver_search::SOURCES };

/// The way from one canonical folder to another, as a TOML string.
pub(super) fn path_between(from: &Path, to: &Path) -> String {
    let shared = from.components().zip(to.components()).take_while(|(from, to)| from == to).count();
    let steps = from.components().skip(shared).map(|_| Component::ParentDir).chain(to.components().skip(shared));
    let steps: Vec<_> = steps.map(|step| step.as_os_str().to_string_lossy()).collect();
    serde_json::Value::from(steps.join("/")).to_string()
}

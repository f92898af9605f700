//! The libraries that a solver crate depends on. They are in no registry, so the crate gets copies.

use std::path::{Path, PathBuf};

/// The subfolder for the copies, in a starter of any language. Many repositories ignore `vendor` and `lib`.
pub(super) const FOLDER: &str = "sdk";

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
        Path::new(FOLDER).join(self.name)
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

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::fs;

    use super::*;

    fn originals() -> [(SdkCrate, PathBuf); 2] {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
        [(API, root.join("solver-api")), (SEARCH, root.join("solvers/search"))]
    }

    fn files_under(path: PathBuf) -> BTreeSet<PathBuf> {
        match fs::read_dir(&path) {
            Ok(entries) => entries.flat_map(|entry| files_under(entry.unwrap().path())).collect(),
            Err(_) => [path].into(),
        }
    }

    #[test]
    fn each_library_lists_all_of_its_files() {
        for (library, folder) in originals() {
            let listed = library.sources.iter().map(|(path, _)| folder.join("src").join(path)).collect();
            let present = files_under(folder.join("src"));
            let missing: Vec<_> = present.difference(&listed).collect();
            assert!(missing.is_empty(), "add these to src/sources.rs of {}: {missing:#?}", library.name);
        }
    }

    #[test]
    fn each_copy_has_the_dependencies_of_its_original() {
        for (library, folder) in originals() {
            let manifest = fs::read_to_string(folder.join("Cargo.toml")).unwrap();
            let table = manifest.lines().skip_while(|&line| line != "[dependencies]").skip(1);
            let lines = table.take_while(|line| !line.starts_with('[') || line.starts_with("[target."));
            let lines: Vec<_> = lines.filter(|line| !line.starts_with(API.name)).collect();
            assert_eq!(lines.join("\n").trim(), library.dependencies.join("\n"), "{}", library.name);
        }
    }
}

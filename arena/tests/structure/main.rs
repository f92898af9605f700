//! Dependencies run one way: between the arena's crates, and between the modules of each.

mod imports;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use self::imports::{Module, imports_of_crate};

/// Each internal crate's folder, and the others that it may use.
const LAYERS: [(&str, &[&str]); 8] = [
    ("game", &[]),
    ("results", &["game"]),
    ("analysis", &["game"]),
    ("plugin-files", &["results"]),
    ("runner", &["game", "plugin-files", "results"]),
    ("tune", &["analysis"]),
    ("league", &["analysis", "game", "results", "runner"]),
    ("python", &["game", "results"]),
];

fn arena() -> PathBuf {
    env!("CARGO_MANIFEST_DIR").into()
}

/// The modules that lie on a cycle or lead into one.
///
/// A module counts as one with all that is inside it, from the point of view of its siblings. So two folders form a cycle
/// if any file of each imports any file of the other.
fn cyclic_modules(imports: &BTreeSet<(Module, Module)>) -> Vec<String> {
    let mut graph: BTreeMap<&[String], BTreeSet<&[String]>> = BTreeMap::new();
    for (from, to) in imports.iter().filter(|(from, to)| from != to) {
        let shared = from.iter().zip(to).take_while(|(a, b)| a == b).count();
        let [from, to] = [from, to].map(|module| &module[..module.len().min(shared + 1)]);
        graph.entry(from).or_default().insert(to);
    }
    while let Some((&leaf, _)) = graph.iter().find(|(_, used)| used.iter().all(|module| !graph.contains_key(module))) {
        graph.remove(leaf);
    }
    graph.keys().map(|module| module.join("::")).collect()
}

#[test]
fn no_modules_import_each_other() {
    for folder in LAYERS.map(|(folder, _)| folder).into_iter().chain(["."]) {
        let imports = imports_of_crate(&arena().join(folder).join("src"));
        assert!(imports.len() > 10, "only {imports:?} were found in {folder}");
        assert_eq!(cyclic_modules(&imports), [""; 0], "in {folder}");
    }
}

#[test]
fn each_crate_uses_only_those_below_it() {
    for (folder, allowed) in LAYERS {
        let manifest = fs::read_to_string(arena().join(folder).join("Cargo.toml")).unwrap();
        let used = manifest.lines().filter_map(|line| line.strip_prefix("snake-arena-")?.split(['.', ' ']).next());
        assert_eq!(used.collect::<Vec<_>>(), allowed, "in {folder}");
    }
}

fn cycles_among(files: &[(&str, &str)]) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap_or(Path::new("."))).unwrap();
        fs::write(path, text).unwrap();
    }
    cyclic_modules(&imports_of_crate(folder.path()))
}

#[test]
fn a_cycle_is_found_however_it_is_spelt() {
    let root = ("lib.rs", "");
    let a = ("a.rs", "use crate::{b::B};");
    assert_eq!(cycles_among(&[root, a, ("b.rs", "")]), [""; 0]);
    assert_eq!(cycles_among(&[root, a, ("b.rs", "#[cfg(test)] mod tests { use crate::a::A; }")]), [""; 0]);
    assert_eq!(cycles_among(&[root, a, ("b.rs", "fn f() { super::a::g() }")]), ["a", "b"]);
    assert_eq!(cycles_among(&[root, a, ("b/mod.rs", ""), ("b/c.rs", "use crate::a::*;")]), ["a", "b"]);
    assert_eq!(cycles_among(&[root, ("b/mod.rs", "use c::C;"), ("b/c.rs", "use super::B;")]), ["b", "b::c"]);
}

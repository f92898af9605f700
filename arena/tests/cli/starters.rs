//! `new --lang` and `update`. `.ci/languages` runs the starters, since that needs their languages.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use tempfile::{TempDir, tempdir};

use crate::fixtures::write;
use crate::support::{Exits, Finished, arena};

/// Each language, its author's file, and a file of ours.
const LANGUAGES: [(&str, &str, &str); 4] = [
    ("rust", "src/lib.rs", "sdk/solver-api/src/view.rs"),
    ("python", "main.py", "sdk/view.py"),
    ("javascript", "player.js", "sdk/view.js"),
    ("cpp", "player.hpp", "sdk/view.hpp"),
];

/// A temporary folder, and the starter in it.
fn starter(language: &str) -> (TempDir, PathBuf) {
    let root = tempdir().unwrap();
    let folder = root.path().join("My Solver");
    arena(["new", "--lang", language]).arg(&folder).exits(0);
    (root, folder)
}

#[track_caller]
fn update(folder: &Path, status: i32) -> Finished {
    arena(["update"]).arg(folder).envs(["TMPDIR", "TMP"].map(|name| (name, folder.parent().unwrap()))).exits(status)
}

fn contents(path: &Path) -> BTreeMap<PathBuf, String> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| contents(&entry.unwrap().path())).collect(),
        Err(_) => [(path.into(), fs::read_to_string(path).unwrap())].into(),
    }
}

#[test]
fn each_starter_is_named_after_its_folder_and_says_which_file_to_edit() {
    for (language, source, _) in LANGUAGES {
        let root = tempdir().unwrap();
        let advice = arena(["new", "My Solver", "--lang", language]).current_dir(&root).exits(0).stdout;
        let path = if cfg!(windows) { format!(r#"".\My Solver\{source}""#) } else { format!("'./My Solver/{source}'") };
        assert!(advice.contains(&format!("`next_move` in {path}")), "{advice}");
        let folder = root.path().join("My Solver");
        let files = contents(&folder);
        assert!(files[&folder.join(source)].contains("\"my-solver\""));
        assert!(!files[&folder.join("README.md")].contains("{{"));
        assert_eq!(files.contains_key(&folder.join("solver.toml")), language != "rust");
    }
}

#[test]
fn no_starter_overwrites_a_file_or_joins_a_solver_of_another_kind() {
    for (language, source, _) in LANGUAGES {
        for file in [source, "solver.toml", "Cargo.toml", "sdk/notes"] {
            let folder = tempdir().unwrap();
            write(folder.path().join(file), "precious");
            arena(["new", "--lang", language]).arg(folder.path()).exits(2);
            assert_eq!(contents(folder.path()), [(folder.path().join(file), "precious".into())].into());
        }
    }
}

#[test]
fn update_replaces_our_files_keeps_a_copy_of_them_and_leaves_the_authors() {
    for (language, source, ours) in LANGUAGES {
        let (_root, folder) = starter(language);
        for file in [source, "README.md", "sdk/notes.txt"] {
            write(folder.join(file), "precious");
        }
        let expected = contents(&folder);
        assert!(update(&folder, 0).stdout.ends_with("is up to date.\n"));

        write(folder.join(ours), "edited");
        let report = update(&folder, 0).stdout;
        assert_eq!(contents(&folder), expected, "{language}");
        let backup = Path::new(report.split_once("old files are in ").unwrap().1.trim_end_matches(".\n"));
        assert_eq!(contents(backup), [(backup.join(ours), "edited".into())].into());
    }
}

#[test]
fn update_restores_a_lost_sdk() {
    for (language, ..) in LANGUAGES {
        let (_root, folder) = starter(language);
        let expected = contents(&folder);
        fs::remove_dir_all(folder.join("sdk")).unwrap();
        update(&folder, 0);
        assert_eq!(contents(&folder), expected, "{language}");
    }
}

#[test]
fn update_removes_the_sources_of_an_older_library() {
    let (_root, folder) = starter("rust");
    let expected = contents(&folder);
    fs::remove_dir_all(folder.join("sdk/solver-search/src/rings")).unwrap();
    write(folder.join("sdk/solver-search/src/rings.rs"), "");
    write(folder.join("sdk/solver-search/Cargo.toml"), "");
    update(&folder, 0);
    assert_eq!(contents(&folder), expected);
}

#[test]
fn update_refuses_a_folder_that_holds_no_copy_of_ours() {
    let root = tempdir().unwrap();
    let folder = root.path().join("other");
    assert!(update(&folder, 2).stderr.contains("cannot update"));
    write(folder.join("sdk/view.py"), "precious");
    assert!(update(&folder, 2).stderr.contains("holds no solver"));
    write(folder.join("Cargo.toml"), "[dependencies]\nsolver-api = { path = \"../first/sdk/solver-api\" }");
    assert!(update(&folder, 2).stderr.contains("update that crate"));
    assert!(update(&folder.join("Cargo.toml"), 2).stderr.contains("not a folder"));
    assert_eq!(contents(&folder).len(), 2);
}

#[cfg(unix)]
#[test]
fn update_writes_nothing_through_a_link() {
    let (root, folder) = starter("rust");
    let original = root.path().join("checkout");
    write(original.join("src/lib.rs"), "precious");
    fs::remove_dir_all(folder.join("sdk/solver-search")).unwrap();
    std::os::unix::fs::symlink(&original, folder.join("sdk/solver-search")).unwrap();
    write(folder.join("sdk/solver-api/src/view.rs"), "edited");
    let before = contents(root.path());
    assert!(update(&folder, 2).stderr.contains("sdk/solver-search is a link"));
    assert_eq!(contents(root.path()), before);
}

//! `build`, as far as it needs no further target. `.ci/portable` has the rest.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::{TempDir, tempdir};

use crate::fixtures::{pin_versions, share_builds, write};
use crate::support::{Exits, arena, figures};

fn with_starter() -> TempDir {
    let folder = tempdir().unwrap();
    in_folder(&folder, "new shared").exits(0);
    pin_versions(&folder.path().join("shared"));
    folder
}

fn in_folder(folder: impl AsRef<Path>, arguments: &str) -> Command {
    let mut command = arena(arguments.split(' '));
    share_builds(&mut command).current_dir(folder);
    command
}

#[test]
fn the_built_file_plays_without_its_crate_and_replaces_only_a_plugin() {
    let folder = with_starter();
    let file = format!("./{DLL_PREFIX}shared{DLL_SUFFIX}");
    for _ in 0..2 {
        let said = in_folder(&folder, "build shared").exits(0).stdout;
        assert!(said.contains("snake-arena run") && said.contains(&file[2..]), "{said}");
    }
    write(folder.path().join("notes.txt"), "my notes");
    let refusal = in_folder(&folder, "build shared -o notes.txt").exits(2).stderr;
    assert!(refusal.contains("is not a plugin"), "{refusal}");
    assert_eq!(fs::read_to_string(folder.path().join("notes.txt")).unwrap(), "my notes");

    fs::remove_dir_all(folder.path().join("shared")).unwrap();
    assert_eq!(figures(&mut in_folder(&folder, &format!("run {file} -n 5")))[0]["name"], "shared");
}

#[test]
fn a_crate_with_the_first_solver_api_is_told_to_update() {
    let folder = with_starter();
    let manifest = folder.path().join("shared/sdk/solver-api/Cargo.toml");
    let text = fs::read_to_string(&manifest).unwrap();
    write(manifest, &text.lines().filter(|line| !line.starts_with("[target.")).collect::<Vec<_>>().join("\n"));
    let refusal = in_folder(&folder, "build shared --portable").exits(2).stderr;
    assert!(refusal.contains("snake-arena update"), "{refusal}");
}

#[test]
fn what_cannot_be_built_is_refused_at_once() {
    let folder = tempdir().unwrap();
    in_folder(&folder, "new bot --lang python").exits(0);
    for (arguments, words) in [
        ("build bot", "only a solver in Rust"),
        ("build missing", "cannot build missing"),
        ("build bot -o mine.wasm", "add --portable"),
        ("build bot --portable -o libmine.so", "must end in .wasm"),
    ] {
        let refusal = in_folder(&folder, arguments).exits(2).stderr;
        assert!(refusal.contains(words), "{refusal}");
    }
}

#[cfg(not(feature = "portable"))]
#[test]
fn an_arena_without_the_feature_says_so() {
    let folder = tempdir().unwrap();
    write(folder.path().join("mine.wasm"), "\0asm\x01\0\0\0");
    assert!(in_folder(&folder, "run mine.wasm").exits(2).stderr.contains("built without the feature `portable`"));
}

//! `new`, and crate folders as arguments.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::path::{MAIN_SEPARATOR, Path};

use tempfile::tempdir;

use crate::fixtures::{cargo_in, pin_versions, share_builds, target_folder, write};
use crate::support::{Exits, arena, figures};

const BARE_CDYLIB: &str = "[package]\nname = \"bare\"\n[lib]\ncrate-type = [\"cdylib\"]";

fn new_in(folder: &Path, name: &str) -> String {
    arena(["new", name]).current_dir(folder).exits(0).stdout
}

/// What `run` says of a crate with no dependencies that cannot be a solver.
fn complaint(manifest_end: &str, source: &str) -> String {
    let folder = tempdir().unwrap();
    write(
        folder.path().join("Cargo.toml"),
        &format!("[package]\nname = \"unfit\"\nedition = \"2024\"\n{manifest_end}"),
    );
    write(folder.path().join("src/lib.rs"), source);
    let run = arena(["run"]).arg(folder.path()).env_remove("CARGO_TARGET_DIR").exits(2);
    assert_eq!(run.stdout, "");
    run.stderr
}

#[test]
fn a_new_solver_plays_and_passes_everything_even_when_moved_into_a_strange_workspace() {
    let (first, second) = (tempdir().unwrap(), tempdir().unwrap());
    let argument = if cfg!(windows) { r#"".\mine""# } else { "./mine" };
    assert!(new_in(first.path(), "mine").contains(&format!("snake-arena run {argument} shortest")));
    write(second.path().join("Cargo.toml"), "[workspace]\n");
    let folder = second.path().join("moved, with a comma");
    fs::rename(first.path().join("mine"), &folder).unwrap();
    pin_versions(&folder);

    let run = &mut arena(["run", ".", ".,straight=false", "shortest", "-n", "200"]);
    let solvers = figures(share_builds(run).current_dir(&folder));
    assert_eq!([&solvers[0]["name"], &solvers[1]["name"]], ["mine", "mine,straight=false"]);
    assert!(solvers[0]["avg_score"].as_f64().unwrap() > 20.0);
    assert_ne!(solvers[0]["avg_moves"], solvers[1]["avg_moves"]);
    // With the folder, stderr would also hold the warnings of whatever compiler this is.
    let library = target_folder().join(format!("release/{DLL_PREFIX}mine{DLL_SUFFIX}"));
    let check = arena(["check", "-n", "4"]).arg(&library).exits(0);
    let mut warnings = check.stderr.lines().filter(|line| line.contains("warning"));
    assert!(warnings.all(|line| line.contains("the sandbox exists on Linux only")), "{}", check.stderr);

    assert!(cargo_in(&folder, "test").exits(0).stdout.contains("1 passed"));

    let library = fs::read(library).unwrap();
    assert!(!String::from_utf8_lossy(&library).contains("pub trait Solver"), "the plugin holds its libraries' sources");
}

#[test]
fn oddly_named_solvers_join_a_workspace_that_claims_their_folders() {
    let root = tempdir().unwrap();
    let manifest = "[workspace]\nresolver = \"3\"\nmembers = [\"bots/*\"]\n\n[profile.release]\nlto = \"thin\"\n";
    write(root.path().join("Cargo.toml"), manifest);
    for name in ["My Solver", "my-solver", "2048", "fn", "test", "solver-api", "żmija"] {
        new_in(root.path(), &format!("bots/{name}"));
    }
    fs::create_dir(root.path().join("bots/here")).unwrap();
    new_in(&root.path().join("bots/here"), ".");
    pin_versions(root.path());

    cargo_in(root.path(), "build --workspace").exits(0);
    let solvers = figures(share_builds(&mut arena(["run", "bots/2048", "bots/żmija/", "-n", "9"])).current_dir(&root));
    assert_eq!([&solvers[0]["name"], &solvers[1]["name"]], ["2048", "zmija"]);
    assert!(arena(["run", "."]).current_dir(&root).exits(2).stderr.contains("name the folder of one solver crate"));
}

#[test]
fn a_workspace_that_does_not_claim_the_folder_is_left_as_it_was() {
    let root = tempdir().unwrap();
    write(root.path().join("Cargo.toml"), "[package]\nname = \"outer\"\nedition = \"2024\"\n\n[workspace]\n");
    write(root.path().join("src/lib.rs"), "");
    let members = |folder: &Path| {
        let workspace = cargo_in(folder, "metadata --no-deps --format-version=1").exits(0).json();
        workspace["packages"].as_array().unwrap().len()
    };
    for name in ["one", "two"] {
        new_in(root.path(), name);
        assert_eq!(members(&root.path().join(name)), 3);
    }
    assert_eq!(members(root.path()), 1);
}

#[test]
fn new_overwrites_nothing() {
    for (file, status) in
        [("Cargo.toml", 2), ("src/main.rs", 2), ("sdk/notes", 2), ("README.md", 0), (".gitignore", 0), ("notes", 0)]
    {
        let folder = tempdir().unwrap();
        write(folder.path().join(file), "precious");
        arena(["new"]).arg(folder.path()).exits(status);
        assert_eq!(fs::read_to_string(folder.path().join(file)).unwrap(), "precious");
        assert_eq!(folder.path().join("src/lib.rs").exists(), status == 0, "{file}");
        assert!(arena(["new"]).arg(folder.path().join(file)).exits(2).stderr.contains("not a folder"));
    }
}

#[test]
fn a_crate_that_is_not_a_cdylib_is_told_what_to_add() {
    assert!(complaint("", "").contains("[lib]\ncrate-type = [\"cdylib\"]"));
}

#[test]
fn a_crate_without_a_solver_is_told_of_the_macro() {
    assert!(complaint("[lib]\ncrate-type = [\"cdylib\"]", "").contains("export_solver!"));
}

#[test]
fn errors_of_cargo_and_the_compiler_are_shown_as_they_are() {
    let stderr = complaint("[lib]\ncrate-type = [\"cdylib\"]", "pub const N: u8 = \"text\";");
    let place = format!("src{MAIN_SEPARATOR}lib.rs:1:19");
    assert!(stderr.contains("E0308") && stderr.contains(&place) && stderr.contains("cannot build"), "{stderr}");
    assert!(complaint("[lib", "").contains("Cargo.toml:4"));
}

#[test]
fn a_relative_target_folder_is_taken_from_where_the_arena_runs() {
    let root = tempdir().unwrap();
    write(root.path().join("bare/Cargo.toml"), BARE_CDYLIB);
    write(root.path().join("bare/src/lib.rs"), "");
    arena(["run", "bare"]).current_dir(&root).env("CARGO_TARGET_DIR", "out").exits(2);
    assert!(root.path().join(format!("out/release/{DLL_PREFIX}bare{DLL_SUFFIX}")).is_file());
}

#[test]
fn the_folders_that_a_build_makes_are_tagged_as_caches_and_no_others_are() {
    let root = tempdir().unwrap();
    write(root.path().join("bare/Cargo.toml"), BARE_CDYLIB);
    write(root.path().join("bare/src/lib.rs"), "");
    write(root.path().join("precious/notes"), "");
    for [target, build] in [["one", "one"], ["two", "three"], ["precious", "precious"]] {
        let [target, build] = [target, build].map(|name| root.path().join(name));
        let variables = [("CARGO_TARGET_DIR", &target), ("CARGO_BUILD_BUILD_DIR", &build)];
        arena(["run", "bare"]).current_dir(&root).envs(variables).exits(2);
        for folder in [target, build] {
            let tag = fs::read_to_string(folder.join("CACHEDIR.TAG")).unwrap_or_default();
            let is_tagged = tag.starts_with("Signature: 8a477f597d28d172789f06886806bc55");
            assert_eq!(is_tagged, !folder.ends_with("precious"), "{folder:?}");
        }
    }
}

#[test]
fn copies_of_a_crate_that_share_a_target_folder_are_each_built() {
    let root = tempdir().unwrap();
    let odd_name = if cfg!(windows) { "new 'é'" } else { "new \"é\"" };
    let copies = [("old", "", "export_solver!"), (odd_name, "compile_error!(\"newer\");", "error: newer")];
    for (copy, source, _) in copies {
        write(root.path().join(copy).join("Cargo.toml"), BARE_CDYLIB);
        write(root.path().join(copy).join("src/lib.rs"), source);
    }
    for (copy, _, evidence) in copies {
        let stderr = arena(["run", copy]).current_dir(&root).env("CARGO_TARGET_DIR", "out").exits(2).stderr;
        assert!(stderr.contains(evidence), "{stderr}");
    }
}

#[test]
fn copies_of_a_dependency_that_share_a_target_folder_are_each_built() {
    let root = tempdir().unwrap();
    let manifest = format!("{BARE_CDYLIB}\n[workspace]\n[dependencies]\nengine.path = \"engine\"");
    let copies = [("old", "", "export_solver!"), ("new", "compile_error!(\"newer\");", "error: newer")];
    for (copy, source, _) in copies {
        write(root.path().join(copy).join("Cargo.toml"), &manifest);
        write(root.path().join(copy).join("src/lib.rs"), "");
        write(root.path().join(copy).join("engine/Cargo.toml"), "[package]\nname = \"engine\"");
        write(root.path().join(copy).join("engine/src/lib.rs"), source);
    }
    for (copy, _, evidence) in copies {
        let stderr = arena(["run", copy]).current_dir(&root).env("CARGO_TARGET_DIR", "out").exits(2).stderr;
        assert!(stderr.contains(evidence), "{stderr}");
    }
}

#[test]
fn without_cargo_a_crate_can_be_written_but_not_built() {
    let root = tempdir().unwrap();
    let arena =
        |command, status| arena([command, "mine"]).current_dir(&root).env("CARGO", "no-such-cargo").exits(status);
    arena("new", 0);
    assert!(arena("run", 2).stderr.contains("install Rust"));
}

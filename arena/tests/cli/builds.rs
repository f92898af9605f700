//! Building crates: that the right code is loaded, with all that it needs.

use std::path::Path;
use std::process::Command;
use std::thread;

use tempfile::tempdir;

use crate::fixtures::{pin_versions, write};
use crate::support::{Exits, arena};

/// Writes a cdylib that is quick to build, for it needs nothing from a registry. It exports two false solvers, so the
/// arena's refusal shows whose code it read: `own_TAG` is from the crate itself, and `engine_TAG` from its dependency.
fn write_tagged(folder: &Path, tag: &str, package: &str, manifest_end: &str) {
    let manifest = |name: &str| format!("[package]\nname = \"{name}\"\nedition = \"2021\"\n");
    let cdylib = "[lib]\nname = \"mine\"\ncrate-type = [\"cdylib\"]\n[dependencies]\nengine.path = \"engine\"\n";
    let export = |name: &str| format!("#[export_name = \"snake_solver_{name}_{tag}\"] pub static {name}: u8 = 0;");
    write(folder.join("Cargo.toml"), &[&manifest(package), cdylib, manifest_end].concat());
    write(folder.join("src/lib.rs"), &format!("#![allow(warnings)] extern crate engine; {}", export("own")));
    write(folder.join("engine/Cargo.toml"), &manifest("engine"));
    write(folder.join("engine/src/lib.rs"), &format!("#![allow(warnings)] {}", export("engine")));
}

/// `run FOLDER` from `root`, where `variable` alone sends cargo's output to a folder that all crates share.
fn run_sharing(variable: &str, root: &Path, folder: &str) -> Command {
    let mut run = arena(["run", folder]);
    run.current_dir(root).env_remove("CARGO_TARGET_DIR").env(variable, root.join("shared"));
    run
}

/// Gives the stderr of `run`, which must have read the code of the crate with this tag.
#[track_caller]
fn assert_reads(run: &mut Command, tag: &str) -> String {
    let stderr = run.exits(2).stderr;
    assert!(stderr.contains(&format!("own_{tag}")) && stderr.contains(&format!("engine_{tag}")), "{tag}: {stderr}");
    stderr
}

#[test]
fn namesakes_are_told_apart_in_a_shared_folder_and_built_only_when_they_must_be() {
    // Without `[workspace]` the dependency is no member. Packages of two names can still have one library name.
    for (variable, packages, manifest_end) in
        [("CARGO_BUILD_BUILD_DIR", ["mine", "mine"], ""), ("CARGO_TARGET_DIR", ["one", "two"], "[workspace]")]
    {
        let root = tempdir().unwrap();
        write_tagged(&root.path().join("a"), "a", packages[0], manifest_end);
        write_tagged(&root.path().join("b"), "b", packages[1], manifest_end);
        for tag in ["a", "b", "a"] {
            assert_reads(&mut run_sharing(variable, root.path(), tag), tag);
        }
        assert!(!assert_reads(&mut run_sharing(variable, root.path(), "a"), "a").contains("Compiling"));
    }
}

#[test]
fn namesakes_are_told_apart_in_runs_at_the_same_time() {
    let root = tempdir().unwrap();
    let tags = ["a", "b", "c"];
    for tag in tags {
        write_tagged(&root.path().join(tag), tag, "mine", "[workspace]");
    }
    thread::scope(|scope| {
        for tag in tags {
            let mut run = run_sharing("CARGO_TARGET_DIR", root.path(), tag);
            scope.spawn(move || (0..2).for_each(|_| drop(assert_reads(&mut run, tag))));
        }
    });
}

#[test]
fn what_cargo_builds_by_hand_in_a_shared_folder_is_never_played() {
    let root = tempdir().unwrap();
    for tag in ["a", "b"] {
        write_tagged(&root.path().join(tag), tag, "mine", "");
    }
    let mut by_hand = Command::new(env!("CARGO"));
    by_hand.args(["build", "--release", "--target-dir", "../shared"]).current_dir(root.path().join("b"));
    for _ in 0..2 {
        by_hand.exits(0);
        assert_reads(&mut run_sharing("CARGO_TARGET_DIR", root.path(), "a"), "a");
    }
}

#[test]
fn a_dependency_from_a_registry_is_built_once_for_all_crates_even_under_a_name_with_braces() {
    let root = tempfile::TempDir::with_prefix("{x}").unwrap();
    let compiles = ["a", "b"].map(|tag| {
        write_tagged(&root.path().join(tag), tag, "mine", "cfg-if = \"1\"");
        pin_versions(&root.path().join(tag));
        assert_reads(&mut run_sharing("CARGO_TARGET_DIR", root.path(), tag), tag).contains("Compiling cfg-if")
    });
    assert_eq!(compiles, [true, false]);
}

/// Stands in for rustup's `cargo`, so that the test needs no second toolchain.
#[cfg(unix)]
#[test]
fn a_crates_toolchain_file_counts_when_the_arena_was_started_by_cargo() {
    let root = tempdir().unwrap();
    write_tagged(&root.path().join("mine"), "a", "mine", "");
    std::os::unix::fs::symlink("/bin/sh", root.path().join("cargo")).unwrap();
    write(root.path().join("mine/metadata"), "echo \"toolchain: ${RUSTUP_TOOLCHAIN-its own}\" >&2; exit 1");
    let mut run = arena(["run", "mine"]);
    run.current_dir(&root).env("PATH", root.path()).env("CARGO", "/bin/sh").env("RUSTUP_TOOLCHAIN", "the arena's");
    assert!(run.exits(2).stderr.contains("toolchain: the arena's"));
    write(root.path().join("rust-toolchain.toml"), "");
    assert!(run.exits(2).stderr.contains("toolchain: its own"));
    assert!(run.env_remove("CARGO").env("RUSTUP_TOOLCHAIN", "the user's").exits(2).stderr.contains("the user's"));
}

#[cfg(all(target_os = "linux", not(feature = "test-generic-os")))]
#[test]
fn a_library_that_the_build_script_makes_is_loaded_and_is_part_of_the_identity() {
    use std::fs;

    use crate::fixtures::share_builds;

    let folder = tempdir().unwrap();
    let original = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/with-library");
    for file in ["build.rs", "src/lib.rs"] {
        write(folder.path().join(file), &fs::read_to_string(original.join(file)).unwrap());
    }
    let api = serde_json::Value::from(concat!(env!("CARGO_MANIFEST_DIR"), "/../solver-api"));
    let manifest = "[package]\nname = \"with-library\"\nedition = \"2024\"\n[lib]\ncrate-type = [\"cdylib\"]\n";
    let rest = format!("[dependencies]\nsolver-api.path = {api}\n[profile.release]\nlto = \"thin\"");
    write(folder.path().join("Cargo.toml"), &[manifest, &rest].concat());
    pin_versions(folder.path());

    let identities = [("2", None), ("3", Some("--sealed"))].map(|(moves, flag)| {
        let file = folder.path().join(format!("{moves}.jsonl"));
        let mut run = arena(["run", ".", "-n", "40", "-j", "2", "--format", "json", "--out"]);
        let report = share_builds(run.arg(&file).args(flag)).current_dir(&folder).env("MOVES", moves).exits(0).json();
        assert_eq!(report["solvers"][0]["avg_moves"].as_f64(), moves.parse().ok());
        let header = fs::read_to_string(file).unwrap();
        header.split_once("sha256:").unwrap().1[..64].to_owned()
    });
    assert_ne!(identities[0], identities[1]);
}

/// The variables are of the kind that jemalloc has. The false solver is seen only once the library has loaded.
#[cfg(all(target_os = "linux", target_arch = "x86_64", target_env = "gnu"))]
#[test]
fn there_is_room_for_a_plugins_static_thread_local_variables() {
    let root = tempdir().unwrap();
    write(root.path().join("mine/Cargo.toml"), "[package]\nname = \"mine\"\n[lib]\ncrate-type = [\"cdylib\"]");
    let source = r#"
        std::arch::global_asm!(".pushsection .tbss,\"awT\",@nobits", ".globl big", ".hidden big", "big: .zero 8192", ".popsection");
        #[no_mangle] pub unsafe extern "C" fn touch() { std::arch::asm!("mov rax, [rip + big@GOTTPOFF]", out("rax") _) }
        #[no_mangle] pub static snake_solver_mine: [u64; 64] = [0; 64];"#;
    write(root.path().join("mine/src/lib.rs"), source);
    let mut run = run_sharing("CARGO_TARGET_DIR", root.path(), "mine");
    let stderr = run.env_remove("GLIBC_TUNABLES").exits(2).stderr;
    assert!(stderr.contains("its ABI is unknown"), "{stderr}");
    let stderr = run.env("GLIBC_TUNABLES", "glibc.rtld.optional_static_tls=512").exits(2).stderr;
    assert!(stderr.contains("thread-local variables need more room"), "{stderr}");
}

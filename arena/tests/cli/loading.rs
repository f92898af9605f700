//! Naming solvers, and what happens when the name or the file is wrong.

use std::fs;
use std::path::Path;

use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::faults::BAD_ACCESS;
use crate::fixtures::plugin;
use crate::support::{Exits, arena, figures};

fn install(package: &str, path: &Path) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::copy(plugin(package), path).unwrap();
}

fn labels(report: &Value) -> Vec<&str> {
    report["solvers"].as_array().unwrap().iter().map(|solver| solver["name"].as_str().unwrap()).collect()
}

#[track_caller]
fn assert_refused(command: &mut std::process::Command, words: &[&str]) {
    let output = command.exits(2);
    assert_eq!(output.stdout, "");
    assert!(output.stderr.lines().count() <= 5 && output.stderr.len() < 600, "{output:#?}");
    assert!(words.iter().all(|word| output.stderr.contains(word)), "{words:?}: {output:#?}");
}

#[test]
fn plugins_with_one_file_name_play_as_themselves_under_any_path() {
    let folder = tempfile::tempdir().unwrap();
    install("solver-greedy", &folder.path().join("żmija, one/libmine.so"));
    install("solver-random", &folder.path().join("two,as=x/libmine.so"));
    install("solver-shortest", &folder.path().join("libmine.so"));
    let paths = ["żmija, one/libmine.so", "./two,as=x/libmine.so", "libmine.so,regen=fruit"];
    assert_eq!(
        figures(arena(["run", "-n", "100"]).args(paths).current_dir(&folder)),
        figures(&mut arena(["run", "-n", "100", "GREEDY", "random", "shortest,regen=fruit"]))
    );
}

#[test]
fn a_bare_stock_name_is_the_stock_solver_and_a_whole_file_name_is_that_file() {
    let folder = tempfile::tempdir().unwrap();
    install("solver-random", &folder.path().join("greedy"));
    install("solver-shortest", &folder.path().join("greedy,as=x"));
    let mut run = arena(["run", "-n", "1", "--format", "json", "greedy", "./greedy", "greedy,as=x", "greedy,as=y"]);
    assert_eq!(labels(&run.current_dir(&folder).exits(0).json()), ["greedy", "random", "shortest", "y"]);
}

#[test]
fn labels_show_options_and_never_clash() {
    let solvers = ["shortest,regen=fruit", "greedy", "random,as=greedy", "random,as=greedy#1"];
    let report = arena(["run", "-n", "1", "--format", "json"]).args(solvers).exits(0).json();
    assert_eq!(labels(&report), ["shortest,regen=fruit", "greedy#2", "greedy#3", "greedy#1"]);
}

#[test]
fn a_folder_gives_its_plugins_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    assert_refused(arena(["run"]).arg(folder.path()), &["holds no plugin"]);
    install("solver-random", &folder.path().join("b.so"));
    install("solver-greedy", &folder.path().join("a.so"));
    install("solver-shortest", &folder.path().join("deeper/c.so"));
    for other in ["README.md", "notes.so", "libmine.dll"] {
        fs::write(folder.path().join(other), "MZ, or some text").unwrap();
    }
    let output = arena(["list", "--format", "json"]).arg(folder.path()).exits(0);
    assert_eq!(labels(&output.json()), ["greedy", "random"]);
    assert!(output.stderr.contains("notes.so") && !output.stderr.contains("README"), "{output:#?}");
}

#[test]
fn list_shows_a_plugins_metadata_abi_and_hash_and_warns_of_a_debug_build() {
    let path = plugin("unruly");
    let hash = format!("sha256:{:x}", Sha256::digest(fs::read(&path).unwrap()));
    let output = arena(["list", &path]).exits(0);
    for expected in ["unruly 0.1.0", "Misbehaves as its options say", "do=nothing", "the misdeed", "ABI 1", &hash] {
        assert!(output.stdout.contains(expected), "{expected}: {output:#?}");
    }
    assert!(output.stderr.contains("debug build"));
    let json = &arena(["list", &path, "--format", "json"]).exits(0).json()["solvers"][0];
    assert_eq!((&json["hash"], &json["abi"], &json["options"][1]["default"]), (&hash.into(), &1.into(), &"3".into()));
}

#[test]
fn bad_arguments_are_refused_before_any_game() {
    for (arguments, words) in [
        ("./nowhere.so,x=1", &["no file or folder ./nowhere.so;"][..]),
        ("libc.so.6", &["no file or folder libc.so.6"]),
        ("greedy shortets", &["did you mean `shortest`?"]),
        ("shortest,serach=queue", &["no option `serach`", "search, regen"]),
        ("greedy,depth=1", &["no options"]),
        ("shortest,regen=often", &["regen=often", "tick, fruit, never"]),
        ("shortest,regen=tick,regen=never", &["given twice"]),
        ("greedy,shortest", &["spaces between solvers"]),
        ("greedy,as=", &["label"]),
        ("--size 1", &["2 to 128"]),
        ("--size 129", &["2 to 128"]),
        ("--size 10x", &["WIDTHxHEIGHT"]),
        ("-n 0", &["at least 1"]),
        ("-j 0", &["--jobs"]),
        ("--move-timeout 5", &["500ms"]),
    ] {
        assert_refused(arena(["run"]).args(arguments.split(' ')), words);
    }
}

#[test]
fn a_file_that_is_no_plugin_is_refused_with_its_name_and_the_cause() {
    let sound = fs::read(plugin("solver-greedy")).unwrap();
    let replacing = |old: &[u8], new: &[u8]| {
        let mut bytes = sound.clone();
        let places = sound.windows(old.len()).enumerate().filter(|(_, window)| *window == old);
        places.for_each(|(at, _)| bytes[at..at + new.len()].copy_from_slice(new));
        bytes
    };
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("libmine.so");
    for (bytes, cause) in [
        (b"hello".to_vec(), "not a shared library"),
        (Vec::new(), "empty"),
        (sound[..10].to_vec(), "truncated"),
        (sound[..sound.len() / 2].to_vec(), "truncated"),
        #[cfg(unix)]
        (sound[..sound.len() - 1].to_vec(), "truncated"),
        #[cfg(not(windows))]
        (b"MZ\x90\0".to_vec(), "Windows"),
        #[cfg(not(target_os = "macos"))]
        (b"\xcf\xfa\xed\xfe".to_vec(), "macOS"),
        #[cfg(not(target_os = "linux"))]
        (b"\x7fELF".to_vec(), "Linux"),
        #[cfg(target_os = "linux")]
        ([&sound[..18], &[243, 0], &sound[20..]].concat(), "Riscv64"),
        (replacing(b"snake_solver_", b"other_symbol_"), "not a snake-arena plugin"),
        #[cfg(target_os = "linux")]
        (replacing(b"libgcc_s.so", b"libabsent.s"), "libabsent"),
        #[cfg(target_os = "linux")]
        (
            replacing(if cfg!(target_arch = "x86_64") { b"GLIBC_2.14" } else { b"GLIBC_2.17" }, b"GLIBC_2.99"),
            "needs a newer glibc than this system has (GLIBC_2.99); build it",
        ),
        (fs::read(plugin("two-solvers")).unwrap(), "several solvers"),
    ] {
        fs::write(&path, bytes).unwrap();
        assert_refused(arena(["run", "greedy"]).arg(&path), &["libmine.so", cause]);
    }
    #[cfg(unix)]
    assert_refused(&mut arena(["run", "/dev/zero"]), &["not a shared library"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_plugin_without_section_headers_plays() {
    let mut bytes = fs::read(plugin("solver-greedy")).unwrap();
    // The table's offset, and then its entry size, its length and the index of its names, as `sstrip` leaves them.
    bytes[0x28..0x30].fill(0);
    bytes[0x3a..0x40].fill(0);
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("libmine.so"), bytes).unwrap();
    assert_eq!(
        figures(arena(["run", "-n", "20", "./libmine.so"]).current_dir(&folder)),
        figures(&mut arena(["run", "-n", "20", "greedy"]))
    );
}

#[test]
fn a_library_that_crashes_or_hangs_while_loading_is_refused() {
    for (deed, cause) in [("segfault", BAD_ACCESS), ("exit", "exited"), ("sleep", "took longer")] {
        let mut run = arena(["run", &plugin("unruly")]);
        assert_refused(run.env("UNRULY_ON_LOAD", deed), &["unruly", cause, "while loading"]);
    }
}

#[test]
fn keep_going_names_each_solver_that_cannot_play_and_plays_the_rest() {
    let folder = tempfile::tempdir().unwrap();
    let (empty, broken) = (folder.path().join("libempty.so"), folder.path().join("broken"));
    fs::write(&empty, "").unwrap();
    fs::create_dir(&broken).unwrap();
    fs::write(broken.join("Cargo.toml"), "[package").unwrap();
    let choosy = format!("{},flaw=choosy", plugin("misfit"));
    let unusable = [empty.to_str().unwrap(), broken.to_str().unwrap(), &choosy, "gready", "random,depth=2"];
    let run = || {
        let mut run = arena(["run", "-n", "20", "--size", "6", "--format", "json"]);
        run.args(unusable);
        run
    };
    assert_eq!(run().arg("greedy").exits(2).stdout, "");

    let report = run().args(["greedy", "greedy", "--keep-going"]).exits(1);
    assert_eq!(report.json()["ranking"], serde_json::json!(["greedy#1", "greedy#2"]));
    for named in ["libempty.so: the file is empty", "cannot build", "plays 10x10 only", "`gready`", "no option `depth`"]
    {
        assert!(report.stderr.contains(named), "{named}: {report:#?}");
    }
    assert!(run().arg("--keep-going").exits(2).stderr.contains("nothing to play"));
    arena(["run", "greedy", "-n", "20", "--keep-going"]).exits(0);
}

//! Games that no solver can see ahead in.

use std::fs;
use std::process::Command;

use serde_json::Value;

use crate::fixtures::{plugin, program};
use crate::support::{Exits, arena, played};

const SEED: u64 = 7_364_019_283_746_501;

/// The places where `peeker` finds the seed.
fn seed_found_by(peeker: &str, flags: &str) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let scrambled = SEED.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    // The shell becomes the arena, so `$$` is the arena's process.
    let script = format!(
        r#"exec "$0" run "$1,scrambled={scrambled},arena=$$,results=$2" -n 1 --seed {SEED} --out "$2" {flags}"#
    );
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_snake-arena"), peeker]).arg(folder.path().join("games.jsonl"));
    let stderr = shell.env("CONTEST_SEED", SEED.to_string()).exits(0).stderr;
    serde_json::from_str(stderr.lines().find_map(|line| line.strip_prefix("found in ")).unwrap()).unwrap()
}

#[test]
fn a_plugin_finds_the_seed_unless_it_is_sealed() {
    assert_eq!(seed_found_by(&plugin("peeker"), ""), ["memory", "command-line", "results", "environment"]);
    assert_eq!(seed_found_by(&plugin("peeker"), "--sealed"), [""; 0]);
}

#[test]
fn a_program_finds_the_seed_unless_it_is_sealed() {
    assert_eq!(seed_found_by(&program("peeking-program"), ""), ["command-line", "results", "environment"]);
    assert_eq!(seed_found_by(&program("peeking-program"), "--sealed"), [""; 0]);
}

#[test]
fn links_in_a_solvers_folder_open_nothing_to_it() {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("entry");
    fs::create_dir_all(folder.join("bin")).unwrap();
    fs::copy(program("peeking-program"), folder.join("bin/peeker")).unwrap();
    std::os::unix::fs::symlink("/proc", folder.join("lib")).unwrap();
    std::os::unix::fs::symlink(&folder, root.path().join("alias")).unwrap();
    fs::write(folder.join("solver.toml"), format!("run = [{:?}]", root.path().join("alias/bin/peeker"))).unwrap();
    assert_eq!(seed_found_by(folder.to_str().unwrap(), "--sealed"), [""; 0]);
}

/// The games of a sealed run, which must be those of an open one.
fn sealed_games(arguments: &[&str], status: i32) -> Vec<Value> {
    let (_, open) = played(arena(["run"]).args(arguments), status);
    let (_, sealed) = played(arena(["run", "--sealed"]).args(arguments), status);
    assert_eq!(sealed, open, "{arguments:?}");
    sealed
}

#[test]
fn sealed_games_are_those_of_an_open_run() {
    let solvers = ["random", "hamiltonian", "champion", &plugin("solver-shortest"), &program("errant")];
    let games = [["--size", "6"], ["--stall", "9"]]
        .map(|flags| sealed_games(&[&solvers[..], &flags, &["-n", "6"]].concat(), 0));
    for outcome in ["won", "died", "stalled"] {
        assert!(games.iter().flatten().any(|game| game["outcome"] == outcome), "{outcome}");
    }
}

#[test]
fn a_sealed_plugins_faults_are_those_of_an_open_run() {
    for deed in ["panic,at=new", "panic,at=3", "panic,at=drop", "segfault,at=new", "overflow,at=drop", "exit,at=new"] {
        let solver = format!("{},one-in=5,do={deed}", plugin("unruly"));
        sealed_games(&[&solver, "-n", "8"], 1);
    }
    for (deed, flags, words) in [
        ("panic", ["--memory", "2GiB"], "unruly/src/lib.rs:"),
        ("overflow", ["--memory", "2GiB"], "overflowed its stack"),
        ("loop", ["--move-timeout", "300ms"], "longer than 300ms"),
        ("hoard", ["--memory", "48MiB"], "more than 48 MiB"),
    ] {
        let report =
            arena(["run", &format!("{},do={deed}", plugin("unruly")), "-n", "1", "--sealed"]).args(flags).exits(1);
        assert!(report.stdout.contains(words), "{report:#?}");
    }
}

#[test]
fn a_sealed_plugin_is_watched_with_its_marks() {
    let page =
        |flags: &[&str]| arena(["watch", "astar", "--size", "6", "--format", "text"]).args(flags).exits(0).stdout;
    assert_eq!(page(&["--sealed"]), page(&[]));
}

#[test]
fn the_file_and_the_report_say_that_a_batch_was_sealed() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| arena(arguments.split(' ')).current_dir(&folder).exits(0);
    assert!(run("run greedy -n 4 --shard 0/2 --sealed --out sealed.jsonl").stdout.contains("sealed"));
    assert!(!run("run greedy -n 4 --shard 1/2 --out open.jsonl").stdout.contains("sealed"));
    assert_eq!(run("report --format json sealed.jsonl").json()["sealed"], true);
    assert_eq!(run("report --format json sealed.jsonl open.jsonl").json()["sealed"], false);
}

#[test]
fn a_results_file_among_a_solvers_files_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("solver.toml"), format!("run = [{:?}]", program("errant"))).unwrap();
    let refusal = arena(["run", ".", "--sealed", "--out", "games.jsonl"]).current_dir(&folder).exits(2).stderr;
    assert!(refusal.contains("could read games.jsonl"), "{refusal}");
    assert!(!folder.path().join("games.jsonl").exists());
    let refusal = arena(["watch", ".", "--sealed", "--out", "game.html"]).current_dir(&folder).exits(2).stderr;
    assert!(refusal.contains("could read game.html"), "{refusal}");
    let report = fs::File::create(folder.path().join("report.txt")).unwrap();
    let refusal = arena(["run", ".", "--sealed"]).current_dir(&folder).stdout(report).exits(2).stderr;
    assert!(refusal.contains("the file that stdout goes to"), "{refusal}");
    arena(["run", "greedy", "--sealed", "--no-sandbox"]).exits(2);
}

#[test]
fn a_random_seed_is_reported_and_draws_no_warning() {
    let run = |seed: &str| arena(["run", "greedy", "-n", "1", "--sealed", "--format", "json", "--seed", seed]).exits(0);
    assert!(run("20261225").stderr.contains("--seed random"));
    let [first, second] = ["random"; 2].map(run);
    let seed = first.json()["seed"].as_u64().unwrap();
    assert!(seed < 1 << 53 && second.json()["seed"] != seed);
    assert!(first.stderr.contains(&seed.to_string()) && !first.stderr.contains("warning"), "{first:#?}");
}

//! Every kind of solver meets every command, and the flags that change how a batch is played or printed.

use std::env::consts::DLL_SUFFIX;

use super::*;
use crate::fixtures::{plugin, program};
use crate::programs::folder_running;

const CAN_SEAL: bool = cfg!(all(target_os = "linux", not(feature = "test-generic-os")));
const GAMES: &str = "--size 6 --seed 1000000000000000";

#[test]
fn a_stock_solver() {
    cross(&Folder::new(), "shortest", "regen=tick,fruit");
}

#[test]
fn a_native_plugin() {
    let bytes = fs::read(plugin("solver-shortest")).unwrap();
    cross_entry(&format!("mine{DLL_SUFFIX}"), "regen=tick,fruit", |path| fs::write(path, bytes).unwrap());
}

#[cfg(feature = "portable")]
#[test]
fn a_portable_plugin() {
    let bytes = wat::parse_str(crate::portable::BEELINE).unwrap();
    cross_entry("mine.wasm", "turn=r,l", |path| fs::write(path, bytes).unwrap());
}

#[test]
fn an_executable() {
    let name = format!("mine{}", std::env::consts::EXE_SUFFIX);
    cross_entry(&name, "ahead=true,false", |path| _ = fs::copy(program("errant"), path).unwrap());
}

#[test]
fn a_folder_with_a_manifest() {
    cross_entry("mine", "ahead=true,false", |path| fs::rename(folder_running(&[]).keep(), path).unwrap());
}

/// Has `make` put a solver at `entries/NAME`, and takes it through a league as well.
fn cross_entry(name: &str, range: &str, make: impl FnOnce(PathBuf)) {
    let folder = Folder::new();
    fs::create_dir(folder.path("entries")).unwrap();
    make(folder.path("entries").join(name));
    cross(&folder, &format!("entries/{name}"), range);

    let league = format!("league entries --size 6 -n 4 {}", if CAN_SEAL { "--sealed" } else { "--no-sandbox" });
    let standings = folder.ok(&format!("{league} --site site --format json")).json();
    assert_eq!([&standings["entrants"][0]["name"], &standings["entrants"][0]["status"]], ["mine", "ranked"]);
    prints_in(&folder, &league, &["table", "md", "csv"], "mine");
}

/// `range` is one that `tune` can search.
fn cross(folder: &Folder, solver: &str, range: &str) {
    assert_eq!(folder.ok(&format!("list {solver} --format json")).json()["solvers"][0]["argument"], solver);
    folder.ok(&format!("list {solver}"));
    // A solver need not be good to be checked: the portable one walks into walls.
    let checked = folder.arena(&format!("check {solver} --size 6 -n 2")).output().unwrap();
    assert!(matches!(checked.status.code(), Some(0 | 1)), "{checked:?}");
    assert!(String::from_utf8(checked.stdout).unwrap().contains("repeatable"));

    let solver = &format!("{solver},as=labelled");
    every_way_to_run_plays_the_same_games(folder, solver);
    let reports = ["table", "md", "csv", "json", "html"];
    prints_in(folder, &format!("run {solver} greedy {GAMES} -n 4"), &reports, "labelled");
    prints_in(folder, "report whole --verify --why", &reports, "labelled");
    prints_in(folder, "replay whole", &["text", "json", "html"], "labelled");
    prints_in(folder, &format!("watch {solver} {GAMES}"), &["text", "json", "html"], "labelled");
    prints_in(folder, &format!("tune {solver} {range} {GAMES} --budget 50"), &["table", "json"], "labelled");

    let replayed = folder.ok("replay whole --game 3 --format json").stdout;
    for flag in [""].into_iter().chain(CAN_SEAL.then_some(" --sealed")) {
        assert_eq!(folder.ok(&format!("watch {solver} {GAMES} --game 3 --format json{flag}")).stdout, replayed);
    }
}

/// Leaves the games in the file `whole`.
fn every_way_to_run_plays_the_same_games(folder: &Folder, solver: &str) {
    let run = |flags: &str| folder.arena(&format!("run {solver} {GAMES} {flags}"));
    run("-n 8 -o whole").exits(0);
    let whole = folder.games(&["whole"]);
    assert_eq!(whole.len(), 8);

    run("-n 4 -o first --shard 0/2").exits(0);
    run("-n 8 -o first --shard 0/2 --resume").exits(0);
    run("-n 8 -o second --shard 1/2 --profile --game-timeout 1min").exits(0);
    assert_eq!(folder.games(&["first", "second"]), whole);

    assert!(run("-n 8 -o kept ./absent --keep-going").exits(1).stderr.contains("leaving out"));
    assert_eq!(folder.games(&["kept"]), whole);
    assert_eq!(run("--baseline whole --format json").exits(0).json()["gate"]["passed"], true);
    if CAN_SEAL {
        run("-n 4 -o sealed --sealed").exits(0);
        run("-n 8 -o sealed --sealed --resume").exits(0);
        assert_eq!(folder.games(&["sealed"]), whole);
        run("--baseline sealed --sealed").exits(0);
        assert!(run("--baseline whole --sealed").exits(2).stderr.contains("its games were not sealed"));
    }
    #[cfg(unix)]
    super::stopping::assert_signal_saves_the_games(folder, solver, rustix::process::Signal::INT);
}

fn prints_in(folder: &Folder, command: &str, formats: &[&str], word: &str) {
    for format in formats {
        let printed = folder.ok(&format!("{command} --format {format}")).stdout;
        assert!(printed.contains(word), "{command} --format {format}: {printed}");
    }
}

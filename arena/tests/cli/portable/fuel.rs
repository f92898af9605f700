//! Fuel ends a game at the same move every time, and reports say when it can be compared.

use std::fs;

use super::{BEELINE, Module};
use crate::support::{Exits, arena, figures, played};

#[test]
fn a_game_ends_at_the_same_move_however_it_is_played() {
    // Its marks are costly, and must not count.
    let costly = "(local $n i32) (loop $again (br_if $again (i32.ne (i32.const 999) \
                  (local.tee $n (i32.add (local.get $n) (i32.const 1))))))";
    let module = Module::edited("(result i32) (i32.const 0x50)", &format!("(result i32) {costly} (i32.const 0x50)"));
    let games = |flags: &[&str], status| played(arena(["run", &module.path, "-n", "8"]).args(flags), status);
    let (_, whole) = games(&[], 0);
    let (report, cut) = games(&["--fuel", "1000", "-j", "1"], 1);
    assert!(report.stdout.contains("--fuel 1000\n"), "{}", report.stdout);
    assert_eq!(games(&["--fuel", "1k", "-j", "8", "--sealed"], 1).1, cut);

    let (number, game) = cut.iter().enumerate().rfind(|(_, game)| game["cause"] == "timeout").unwrap();
    let [made, all] = [game, &whole[number]].map(|game| game["moves"].as_str().unwrap());
    assert!(!made.is_empty() && made.len() < all.len() && all.starts_with(made));
    let watch = ["watch", &module.path, "--game", &number.to_string(), "--fuel", "1000", "--format", "json"];
    assert_eq!(arena(watch).exits(1).json()["moves"], made);
}

#[test]
fn the_reported_fuel_is_enough_for_the_game() {
    let module = Module::of(BEELINE);
    let run = || arena(["run", &module.path, "-n", "1"]);
    let fuel = figures(&mut run())[0]["fuel_per_game"].as_f64().unwrap();
    run().args(["--fuel", &(fuel + 1.0).to_string()]).exits(0);
    run().args(["--fuel", &(fuel - 1.0).to_string()]).exits(1);
    let report = run().args(["--fuel", &(fuel - 100.0).to_string(), "--format", "json"]).exits(1).json();
    assert_eq!(report["solvers"][0]["fuel_per_game"], fuel - 100.0);
}

#[test]
fn only_a_portable_plugin_has_fuel() {
    let module = Module::of(BEELINE);
    let run = || arena(["run", &module.path, "greedy", "-n", "5", "--fuel", "1G"]);
    let report = run().exits(0);
    assert!(report.stdout.lines().next().unwrap().ends_with(" fuel"), "{}", report.stdout);
    assert_eq!(report.stderr, "warning: --fuel limits only portable plugins, so it has no effect on greedy\n");
    let solvers = figures(&mut run());
    assert!(solvers[0]["fuel_per_game"].is_number() && solvers[1]["fuel_per_game"].is_null());
    assert!(!arena(["run", "greedy", "-n", "5"]).exits(0).stdout.contains("fuel"));
}

#[test]
fn fuel_from_different_meters_is_not_mixed_in_silence() {
    let module = Module::of(BEELINE);
    let folder = tempfile::tempdir().unwrap();
    let command = |arguments: &[&str]| {
        let mut command = arena(arguments);
        command.current_dir(&folder);
        command
    };
    let left = module.with("turn=l");
    command(&["run", &module.path, "-n", "4", "--shard", "0/2", "-o", "ours"]).exits(0);
    command(&["run", &module.path, "-n", "4", "--shard", "1/2", "-o", "same"]).exits(0);
    command(&["run", &left, "-n", "4", "-o", "other"]).exits(0);
    let warns = |arguments: &[&str]| command(arguments).exits(0).stdout.contains("Fuel cannot be compared");
    assert!(!warns(&["report", "ours", "same", "other"]));

    for file in ["same", "other"].map(|name| folder.path().join(name)) {
        let text = fs::read_to_string(&file).unwrap();
        fs::write(file, text.replace(r#""fuel_meter":""#, r#""fuel_meter":"not "#)).unwrap();
    }
    assert!(warns(&["report", "ours", "other"]) && warns(&["report", "ours", "same"]));
    assert!(figures(&mut command(&["report", "ours", "same"]))[0]["fuel_per_game"].is_null());
    assert!(warns(&["run", &left, "-n", "6", "-o", "other", "--resume"]));
}

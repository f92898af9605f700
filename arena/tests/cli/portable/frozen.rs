//! Portable interface 1, as the frozen module uses it. If one of these tests fails, modules that people have shared break.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::{BEELINE, Module};
use crate::support::{Exits, arena, figures, played};

#[test]
fn it_is_listed() {
    let module = Module::of(BEELINE);
    let list = arena(["list", &module.path, "--format", "json"]).exits(0).json();
    let solver = &list["solvers"][0];
    let options = json!([
        {"name": "turn", "default": "r", "help": "r or l: the way to turn from a fruit behind"},
        {"name": "say", "default": "n", "help": ""},
    ]);
    assert_eq!(
        ["name", "version", "description", "debug_build", "portable", "options"].map(|key| solver[key].clone()),
        [json!("beeline"), json!("1.0"), json!("Walks straight at the fruit"), json!(false), json!(true), options]
    );
}

/// If only the fuel differs, as after an upgrade of wasmtime, the meter needs a new name and a recording of its own.
#[test]
fn it_plays_its_recorded_games_on_its_recorded_fuel() {
    let module = Module::of(BEELINE);
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("games.jsonl");
    let run = ["run", &module.path, &module.with("turn=l"), "--size", "9x7", "-n", "12", "-j", "1", "--out"];
    arena(run).arg(&file).exits(0);
    let recording = Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/portable-v1.jsonl"));
    let essentials = |file: &Path| {
        let text = fs::read_to_string(file).unwrap();
        let lines: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        let keys = ["solver", "game", "cause", "moves", "packed", "fuel"];
        let mut games: Vec<_> = lines[1..].iter().map(|line| keys.map(|key| line[key].to_string())).collect();
        games.sort();
        (lines[0]["solvers"][0]["fuel_meter"].clone(), games)
    };
    assert_eq!(essentials(&file), essentials(recording));
}

#[test]
fn it_refuses_prints_and_panics() {
    let module = Module::of(BEELINE);
    let refusal = arena(["run", &module.path, "--size", "4x5"]).exits(2).stderr;
    assert!(refusal.contains("beeline will not play: the board must be wider"), "{refusal}");

    // Admission makes one solver, and so does each game. The instance that gives the marks is not heard.
    let printed = arena(["watch", &module.with("say=y"), "--format", "text"]).exits(0).stderr;
    assert_eq!(printed, "begun\nended\n".repeat(2));

    let (_, games) = played(&mut arena(["run", &module.with("turn=x"), "-n", "9"]), 1);
    let panic = games.iter().find(|game| game["cause"] == "panic").unwrap();
    assert_eq!(panic["message"], "panicked at beeline.wat: no such turn");
}

#[test]
fn its_marks_are_shown() {
    let module = Module::of(BEELINE);
    let page = arena(["watch", &module.path, "--format", "html"]).exits(0).stdout;
    assert!(page.contains("żmija") && page.contains("-8589934592"));
}

#[test]
fn it_plays_in_a_folder_under_any_limits_and_in_a_check() {
    let module = Module::of(BEELINE);
    let games = |solver: &str, flags: &[&str]| figures(arena(["run", solver, "-n", "50"]).args(flags));
    let expected = games(&module.path, &[]);
    assert_eq!(games(Path::new(&module.path).parent().unwrap().to_str().unwrap(), &[]), expected);
    for flags in [&["--sealed"][..], &["--no-sandbox"], &["--game-timeout", "1m"], &["--move-timeout", "500ms"]] {
        assert_eq!(games(&module.path, flags), expected, "{flags:?}");
    }
    // It walks into things, which is all that `check` has against it.
    let report = arena(["check", &module.path, "-n", "10"]).exits(1).stdout;
    let failures: Vec<_> = report.lines().filter(|line| line.starts_with("failed")).collect();
    assert!(failures.len() == 1 && failures[0].contains("legal"), "{report}");
}

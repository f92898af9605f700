//! Portable interface 2, as its frozen module uses it, and what interface 1 does under other rules.

use std::fs;

use serde_json::Value;

use super::{BEELINE, Module};
use crate::rules::games;
use crate::support::{Exits, arena};

/// It reverses when that is the shortest way, and never collides if it has been told its true body.
const SHUTTLE: &str = include_str!("../../fixtures/portable-v2.wat");

#[test]
fn interface_2_plays_its_recorded_games_on_its_recorded_fuel() {
    let module = Module::of(SHUTTLE);
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("games.jsonl");
    let flags = "--size 9x7 -n 12 -j 1 --start-length 5 --reverse allowed --out";
    arena(["run", &module.path]).args(flags.split(' ')).arg(&file).exits(0);
    let essentials = |text: &str| -> Vec<_> {
        let games = text.lines().skip(1).map(|line| serde_json::from_str::<Value>(line).unwrap());
        games.map(|game| ["game", "cause", "moves", "packed", "fuel"].map(|key| game[key].clone())).collect()
    };
    assert_eq!(
        essentials(&fs::read_to_string(file).unwrap()),
        essentials(include_str!("../../fixtures/portable-v2.jsonl"))
    );
}

#[test]
fn interface_2_knows_its_body_and_may_reverse() {
    let module = Module::of(SHUTTLE);
    for length in 1..=5 {
        let games = games(&module.path, &format!("--start-length {length} --reverse allowed"));
        assert!(games.iter().all(|game| game["fatal"].is_null()), "{games:?}");
        let reverses =
            |game: &Value| ["UD", "DU", "LR", "RL"].iter().any(|pair| game["moves"].as_str().unwrap().contains(pair));
        assert!(length > 1 || games.iter().any(reverses));
    }
    assert!(games(&module.path, "").iter().any(|game| game["cause"] == "reversed"));
    assert!(games(&module.path, "--reverse ignored").iter().all(|game| game["cause"] != "reversed"));
}

#[test]
fn interface_1_is_refused_only_where_it_would_misread() {
    let module = Module::of(BEELINE);
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("long"), "R . .\n. . .\n\n> R .\n. . .").unwrap();
    fs::write(folder.path().join("short"), "R . .\n. . .\n\n. . R\n. * .").unwrap();
    let run = |flags: &str, status| {
        arena(["run", &module.path, "-n", "4"]).args(flags.split(' ')).current_dir(&folder).exits(status).stderr
    };
    for flags in ["--start-length 2", "--reverse allowed", "--start long"] {
        let refusal = run(flags, 2);
        assert!(refusal.contains("portable interface 1") && refusal.contains("build it again"), "{refusal}");
    }
    for flags in ["--start corner", "--reverse ignored --max-moves 9", "--start short"] {
        run(flags, 0);
    }
}

//! Other starts, rules for reversing and a cap on moves, in every command and for every kind of solver.

use serde_json::{Value, json};

use crate::fixtures::plugin;
use crate::programs::errant;
use crate::results::Folder;
use crate::support::{Exits, arena, played};

const FLAGS: &str = "--start corner --start-length 3 --reverse ignored --max-moves 40";
const WORDS: &str = "start corner, start length 3, reverse ignored, max moves 40";

/// Each game of a `run` on 6×5, less its solver's name.
pub fn games(solver: &str, flags: &str) -> Vec<Value> {
    let run = &mut arena(["run", &format!("{solver},as=x"), "--size", "6x5", "-n", "30"]);
    played(run.args(flags.split_whitespace()), 0).1
}

#[test]
fn a_start_is_laid_as_its_flags_say() {
    for (start, body) in [("corner", json!([[2, 0], [1, 0], [0, 0]])), ("Center", json!([[3, 2], [2, 2], [1, 2]]))] {
        for game in games("greedy", &format!("--start {start} --start-length 3")) {
            assert_eq!([&game["body"], &game["start"], &game["heading"]], [&body, &body[0], &json!("R")]);
            let eaten = game["fruits"].as_array().unwrap().len() - usize::from(game["outcome"] != "won");
            assert_eq!(game["score"], 2 + eaten);
        }
    }
}

#[test]
fn every_kind_of_solver_plays_the_same_games() {
    for flags in [FLAGS, "--start-length 4 --reverse allowed"] {
        let expected = games("greedy", flags);
        for solver in [plugin("solver-greedy"), errant("ahead=false"), errant("ahead=true")] {
            assert_eq!(games(&solver, flags), expected, "{solver} {flags}");
            if cfg!(all(target_os = "linux", not(feature = "test-generic-os"))) {
                assert_eq!(games(&solver, &format!("{flags} --sealed")), expected, "{solver} {flags}");
            }
        }
    }
}

#[test]
fn a_report_names_the_rules_and_counts_the_capped_games() {
    let folder = Folder::new();
    let report = folder.figures(&format!("run hamiltonian -n 5 {FLAGS} -o file"));
    assert_eq!(report["rules"], json!({"start": "corner", "start_length": 3, "reverse": "ignored", "max_moves": 40}));
    let solver = &report["solvers"][0];
    assert_eq!([&solver["capped"], &solver["died"], &solver["avg_moves"]], [&json!(5), &json!(0), &json!(40.0)]);
    let merit = 100.0 * (solver["avg_score"].as_f64().unwrap() - 2.0) / 97.0;
    assert!((solver["avg_merit"].as_f64().unwrap() - merit).abs() < 1e-9);
    assert_eq!(folder.figures("report file"), report);

    let solver_and_rules = format!("hamiltonian {FLAGS}");
    for command in [
        "report file --why",
        "report file --format md",
        "report file --format html",
        "replay file --format text",
        "replay file --format html",
        &format!("watch {solver_and_rules} --format text"),
        &format!("check {solver_and_rules} -n 1"),
        &format!("tune shortest regen=tick,fruit --budget 400 {FLAGS}"),
    ] {
        assert!(folder.ok(command).stdout.replace(" · ", ", ").contains(WORDS), "{command}");
    }
}

#[test]
fn a_printed_command_carries_the_rules() {
    let solver = plugin("unruly") + ",do=panic";
    for command in ["run -n 2", "check --size 5"] {
        let printed = arena(command.split(' ')).arg(&solver).args(FLAGS.split(' ')).exits(1).stdout;
        let commands: Vec<_> = printed.lines().filter(|line| line.contains("snake-arena ")).collect();
        assert!(!commands.is_empty() && commands.iter().all(|line| line.contains(FLAGS)), "{printed}");
    }
}

#[test]
fn rules_that_give_no_game_are_refused_before_any() {
    let folder = Folder::new();
    for (flags, words) in [
        ("--start-length 0", "at least 1"),
        ("--max-moves 0", "at least 1"),
        ("--start-length 6", "room for a length of 5"),
        ("--start centre --start-length 5", "room for a length of 4"),
        ("--start corner --start-length 18446744073709551615", "does not fit a 6x6 board"),
        ("--start centr", "random, centre, corner or a file"),
        ("--reverse maybe", "fatal, ignored or allowed"),
    ] {
        for command in ["run -o file", "watch greedy --format text", "check greedy", "tune shortest regen=tick,fruit"] {
            folder.refuses(&format!("{command} --size 6 {flags}"), &[words]);
        }
    }
    assert!(!folder.path("file").exists());
}

#[test]
fn files_of_different_rules_never_meet() {
    let folder = Folder::new();
    folder.ok("run greedy -n 2 --start random --reverse fatal --max-moves none --stall 9 -o classic");
    let header = &folder.lines("classic")[0];
    assert_eq!((&header["version"], header.get("rules")), (&json!(1), None));
    for flag in ["--start corner", "--start-length 2", "--reverse allowed", "--max-moves 7"] {
        folder.ok(&format!("run greedy -n 2 --stall 9 {flag} -o other --force"));
        assert_eq!(folder.lines("other")[0]["version"], 2);
        for command in
            ["report classic other", "run greedy --stall 9 -o other --resume", "run --stall 9 --baseline other"]
        {
            folder.refuses(command, &[flag]);
        }
    }
    for (old, new) in [(r#""version":2"#, r#""version":1"#), (r#""rules":{"#, r#""rules":{"walls":1,"#)] {
        folder.write("edited", &folder.read("other").replace(old, new));
        folder.arena("report edited").exits(2);
    }
}

/// If this fails, files that people have saved break.
#[test]
fn the_frozen_files_of_version_2_are_still_read_and_played() {
    let folder = Folder::new();
    folder.write("line", include_str!("../fixtures/results-v2.jsonl"));
    folder.write("suite", include_str!("../fixtures/results-v2-positions.jsonl"));
    for (file, wins_and_capped) in [("line", [0, 6]), ("suite", [6, 6])] {
        let solver = &folder.figures(&format!("report {file} --verify"))["solvers"][0];
        assert_eq!([&solver["wins"], &solver["capped"]], wins_and_capped);
    }
    // A game that differed from its frozen twin would make the merge fail.
    folder.ok("run greedy --size 4x3 --seed 7 -n 12 --start-length 3 --reverse allowed --max-moves 15 -o again");
    assert_eq!(folder.figures("report line again"), folder.figures("report line"));
}

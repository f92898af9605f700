//! Every JSON field and CSV column of the releases remains, with the same value for the same games.

use std::mem::discriminant;

use serde_json::Value;

use super::recorded::{self, Scratch, json_values};
use crate::support::Exits;

/// The fields that keep only their type: times, wording, and what depends on the build.
const MAY_VARY: [&str; 7] = ["time_ns", "description", "help", "reason", "debug_build", "hash", "argument"];

/// Asserts that `now` has all that `released` has. Its objects may have more keys, and more fields may vary.
fn assert_keeps(now: &Value, released: &Value, path: &str, also_vary: &[&str]) {
    match (now, released) {
        (Value::Object(now), Value::Object(released)) => {
            for (key, released) in released {
                let path = format!("{path}.{key}");
                let now = now.get(key).unwrap_or_else(|| panic!("{path} has gone"));
                if MAY_VARY.iter().chain(also_vary).any(|varying| varying == key) {
                    assert_eq!(discriminant(now), discriminant(released), "{path} was {released}, and is now {now}");
                } else {
                    assert_keeps(now, released, &path, also_vary);
                }
            }
        }
        (Value::Array(now), Value::Array(released)) => {
            assert_eq!(now.len(), released.len(), "{path} has another length");
            for (index, (now, released)) in now.iter().zip(released).enumerate() {
                assert_keeps(now, released, &format!("{path}[{index}]"), also_vary);
            }
        }
        // The last digits of an interval depend on the system's mathematics library.
        (Value::Number(now), Value::Number(released)) if released.is_f64() => {
            let [now, released] = [now, released].map(|number| number.as_f64().unwrap());
            assert!((now - released).abs() <= 1e-9 * released.abs(), "{path} was {released}, and is now {now}");
        }
        _ => assert_eq!(now, released, "{path}"),
    }
}

pub fn assert_prints(scratch: &Scratch, arguments: &str, status: i32, recording: &str, also_vary: &[&str]) {
    let printed = scratch.arena(arguments).exits(status).stdout;
    assert_keeps(&json_values(&printed).into(), &json_values(&recorded::read(recording)).into(), recording, also_vary);
}

#[test]
fn reports_and_games_in_json_keep_their_fields() {
    for (arguments, status, recording) in [
        ("report results.jsonl", 0, "release-1/report.json"),
        ("report shard.jsonl", 1, "release-1/report-shard.json"),
        ("replay shard.jsonl --game all", 0, "release-1/replay.jsonl"),
        ("watch greedy safe --size 6x5 --seed 3 --game 1", 0, "release-1/watch.jsonl"),
        ("report results.jsonl --why", 0, "release-2/report.json"),
        ("replay results.jsonl --solver greedy --game worst", 0, "release-2/replay.jsonl"),
    ] {
        assert_prints(&Scratch::new(), &format!("{arguments} --format json"), status, recording, &[]);
    }
}

#[test]
fn the_gate_keeps_its_fields() {
    let run = "run greedy hamiltonian shortest,regen=fruit --baseline shortest --size 6 -n 150 --format json";
    assert_prints(&Scratch::new(), run, 3, "release-2/gate.json", &["seconds_per_game", "time_ratio"]);
}

/// A better search may take other games to find the same answer.
#[test]
fn tune_keeps_its_fields() {
    let tune = "tune shortest,regen=never regen=tick,never --size 6 --budget 500 --format json";
    assert_prints(&Scratch::new(), tune, 0, "release-2/tune.json", &["games", "effects"]);
}

#[test]
fn a_program_hears_the_same_messages_and_its_marks_are_shown() {
    let heard = Scratch::new().arena("run PROGRAM,quits=3 --size 4 -n 2 -j 1").exits(0).stderr;
    let recording = "release-2/program-heard.jsonl";
    let [now, released] = [heard, recorded::read(recording)].map(|text| {
        // The arena may try the first game any number of times before it plays it.
        let mut messages = json_values(&text);
        messages.dedup();
        Value::from(messages)
    });
    assert_keeps(&now, &released, recording, &[]);

    let watched = Scratch::new().arena("watch PROGRAM --format html").exits(0);
    assert!(watched.stdout.contains("a note from old") && watched.stdout.contains("-7654321"));
    assert!(!watched.stderr.contains("mark"), "{}", watched.stderr);
}

#[test]
fn a_list_keeps_its_fields() {
    for (arguments, recording) in [
        ("list", "release-1/list.json"),
        ("list UNRULY", "release-1/list-plugin.json"),
        ("list", "release-2/list.json"),
    ] {
        let mut now = Scratch::new().arena(&format!("{arguments} --format json")).exits(0).json();
        let released = json_values(&recorded::read(recording)).remove(0);

        // More solvers and options may be added.
        keep_names_of(&mut now["solvers"], &released["solvers"]);
        for (now, released) in now["solvers"].as_array_mut().unwrap().iter_mut().zip(items(&released["solvers"])) {
            keep_names_of(&mut now["options"], &released["options"]);
        }
        assert_keeps(&now, &released, recording, &[]);
    }
}

fn items(array: &Value) -> &[Value] {
    array.as_array().unwrap()
}

fn keep_names_of(now: &mut Value, released: &Value) {
    now.as_array_mut().unwrap().retain(|item| items(released).iter().any(|old| old["name"] == item["name"]));
}

/// The header, then the games in an order that does not depend on which finished first.
fn sorted_lines(results: &str) -> Value {
    let mut lines = json_values(results);
    lines.sort_by_key(|line| (line["game"].as_u64(), line["solver"].to_string()));
    lines.into()
}

pub fn assert_saves(scratch: &Scratch, run: &str, recording: &str) {
    scratch.arena(&format!("{run} --out new.jsonl")).exits(0);
    let [now, released] = [scratch.read("new.jsonl"), recorded::read(recording)].map(|text| sorted_lines(&text));
    assert_keeps(&now, &released, recording, &[]);
}

/// Each release's results file, the solvers and games in it, and the rest of its run. The second has every stock
/// solver, and so pins their identities.
const RECORDED_RUNS: [(&str, usize, usize, &str); 2] = [
    ("release-1/results.jsonl", 4, 12, "greedy shortest,regen=fruit,as=lazy hamiltonian shortcut --size 5x4 --seed 3"),
    (
        "release-2/results.jsonl",
        11,
        2,
        "random longest greedy shortest astar safe hamiltonian shortcut cell-tree champion grandmaster --size 4 \
         --game-timeout 1h",
    ),
];

#[test]
fn a_results_file_keeps_its_fields() {
    for (recording, _, games, run) in RECORDED_RUNS {
        assert_saves(&Scratch::new(), &format!("run {run} -n {games}"), recording);
    }
}

#[test]
fn a_results_file_of_a_release_can_be_resumed() {
    for (recording, solvers, games, run) in RECORDED_RUNS {
        let scratch = Scratch::new();
        scratch.write("old.jsonl", &recorded::read(recording));
        scratch.arena(&format!("run {run} -n {} --out old.jsonl --resume", games + 2)).exits(0);
        let lines = json_values(&scratch.read("old.jsonl"));
        assert_eq!(lines.iter().filter(|line| line.get("packed").is_some()).count(), solvers * (games + 2));
    }
}

/// A script may take a column by its position, so new columns go at the end.
pub fn assert_keeps_columns(csv: &str, recording: &str) {
    let released = recorded::read(recording);
    let names: Vec<_> = released.lines().next().unwrap().split(',').collect();
    assert_eq!(csv.split([',', '\n']).take(names.len()).collect::<Vec<_>>(), names, "{recording}");
    let table = |text: &str| -> Value {
        let cell = |cell: &str| serde_json::from_str(cell).unwrap_or_else(|_| Value::from(cell));
        let rows = csv::Reader::from_reader(text.as_bytes()).into_records().map(Result::unwrap);
        rows.map(|row| names.iter().copied().zip(row.iter().map(cell)).collect::<Value>()).collect()
    };
    assert_keeps(&table(csv), &table(&released), recording, &[]);
}

#[test]
fn a_csv_report_keeps_its_columns_in_their_order() {
    let csv = Scratch::new().arena("report results.jsonl --format csv").exits(0).stdout;
    assert_keeps_columns(&csv, "release-1/report.csv");
    assert_keeps_columns(&csv, "release-2/report.csv");
}

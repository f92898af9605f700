//! Every JSON field and CSV column of the release remains, with the same value for the same games.

use std::mem::discriminant;

use serde_json::Value;

use super::recorded::{self, Scratch, json_values};
use crate::support::Exits;

/// The fields that keep only their type: times, wording, and what depends on the build.
const MAY_VARY: [&str; 6] = ["time_ns", "description", "help", "debug_build", "hash", "argument"];

/// Asserts that `now` has all that `released` has. Its objects may have more keys.
fn assert_keeps(now: &Value, released: &Value, path: &str) {
    match (now, released) {
        (Value::Object(now), Value::Object(released)) => {
            for (key, released) in released {
                let path = format!("{path}.{key}");
                let now = now.get(key).unwrap_or_else(|| panic!("{path} has gone"));
                if MAY_VARY.contains(&key.as_str()) {
                    assert_eq!(discriminant(now), discriminant(released), "{path} was {released}, and is now {now}");
                } else {
                    assert_keeps(now, released, &path);
                }
            }
        }
        (Value::Array(now), Value::Array(released)) => {
            assert_eq!(now.len(), released.len(), "{path} has another length");
            for (index, (now, released)) in now.iter().zip(released).enumerate() {
                assert_keeps(now, released, &format!("{path}[{index}]"));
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

fn assert_prints(arguments: &str, status: i32, recording: &str) {
    let printed = Scratch::new().arena(arguments).exits(status).stdout;
    assert_keeps(&json_values(&printed).into(), &json_values(&recorded::read(recording)).into(), recording);
}

#[test]
fn a_json_report_keeps_its_fields() {
    assert_prints("report results.jsonl --format json", 0, "report.json");
    assert_prints("report shard.jsonl --format json", 1, "report-shard.json");
}

#[test]
fn a_list_keeps_its_fields() {
    for (arguments, recording) in [("list", "list.json"), ("list UNRULY", "list-plugin.json")] {
        let mut now = Scratch::new().arena(&format!("{arguments} --format json")).exits(0).json();
        let released = json_values(&recorded::read(recording)).remove(0);

        // More solvers and options may be added.
        keep_names_of(&mut now["solvers"], &released["solvers"]);
        for (now, released) in now["solvers"].as_array_mut().unwrap().iter_mut().zip(items(&released["solvers"])) {
            keep_names_of(&mut now["options"], &released["options"]);
        }
        assert_keeps(&now, &released, recording);
    }
}

fn items(array: &Value) -> &[Value] {
    array.as_array().unwrap()
}

fn keep_names_of(now: &mut Value, released: &Value) {
    now.as_array_mut().unwrap().retain(|item| items(released).iter().any(|old| old["name"] == item["name"]));
}

#[test]
fn a_replayed_or_watched_game_keeps_its_fields() {
    assert_prints("replay shard.jsonl --game all --format json", 0, "replay.jsonl");
    assert_prints("watch greedy safe --size 6x5 --seed 3 --game 1 --format json", 0, "watch.jsonl");
}

/// The header, then the games in an order that does not depend on which finished first.
fn sorted_lines(results: &str) -> Value {
    let mut lines = json_values(results);
    lines.sort_by_key(|line| (line["game"].as_u64(), line["solver"].to_string()));
    lines.into()
}

const RECORDED_RUN: &str = "run greedy shortest,regen=fruit,as=lazy hamiltonian shortcut --size 5x4 --seed 3";

#[test]
fn a_results_file_keeps_its_fields() {
    let scratch = Scratch::new();
    scratch.arena(&format!("{RECORDED_RUN} -n 12 --out new.jsonl")).exits(0);
    let [now, released] = ["new.jsonl", "results.jsonl"].map(|name| sorted_lines(&scratch.read(name)));
    assert_keeps(&now, &released, "results.jsonl");
}

#[test]
fn a_results_file_of_the_release_can_be_resumed() {
    let scratch = Scratch::new();
    scratch.arena(&format!("{RECORDED_RUN} -n 14 --out results.jsonl --resume")).exits(0);
    let lines = json_values(&scratch.read("results.jsonl"));
    assert_eq!(lines.iter().filter(|line| line.get("packed").is_some()).count(), 4 * 14);
}

/// A script may take a column by its position, so new columns go at the end.
#[test]
fn a_csv_report_keeps_its_columns_in_their_order() {
    let table = |text: &str, columns: usize| -> Value {
        let cell = |cell: &str| serde_json::from_str(cell).unwrap_or_else(|_| Value::from(cell));
        text.lines().map(|row| row.split(',').take(columns).map(cell).collect::<Value>()).collect()
    };
    let released = recorded::read("report.csv");
    let columns = released.lines().next().unwrap().split(',').count();
    let now = Scratch::new().arena("report results.jsonl --format csv").exits(0).stdout;
    assert_keeps(&table(&now, columns), &table(&released, columns), "report.csv");
}

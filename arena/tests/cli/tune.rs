//! `tune`, on real solvers. The search's own tests are in its crate.

use std::collections::BTreeMap;
use std::process::Command;

use serde_json::{Value, json};

use crate::fixtures::plugin;
use crate::support::{Exits, arena};

/// Tunes the fixture, which has these `options` fixed.
fn tune(options: &str, arguments: &str) -> Command {
    let mut command = arena(["tune", &(plugin("tunable") + options), "--size", "6"]);
    command.args(arguments.split(' '));
    command
}

fn number(value: &Value) -> f64 {
    value.as_f64().or_else(|| value.as_str()?.parse().ok()).unwrap_or_else(|| panic!("{value} is no number"))
}

#[test]
fn a_planted_optimum_is_found_and_confirmed_on_any_number_of_jobs() {
    let arguments = "hug=0.0..2.0 depth=-1..9 mode=a,b,c,flaky,refused --budget 4000 --format json";
    let [one, three] = ["-j1", "-j3"].map(|jobs| tune(",luck=7,as=my bot", arguments).arg(jobs).exits(0));
    assert_eq!(one.stdout, three.stdout);
    assert!(one.stderr.contains("settings were refused or faulted, and lost"), "{one:#?}");

    let result = one.json();
    let best = &result["best"];
    assert!((number(&best["hug"]) - 0.6).abs() < 0.3 && (number(&best["depth"]) - 5.0).abs() <= 1.0, "{result}");
    assert_eq!([&result["version"], &best["mode"]], [&json!(1), &json!("b")]);
    assert!(number(&result["games"]) <= 4000.0);
    let [depth, hug] = ["depth", "hug"].map(|name| number(&best[name]));
    let argument = format!("{},depth={depth},hug={hug},luck=7,mode=b,as=my bot", plugin("tunable"));
    assert_eq!(result["argument"], argument);

    // The optimum is 14 fruit ahead of the defaults, out of 35.
    let confirmation = &result["confirmation"];
    assert_eq!([&confirmation["metric"], &confirmation["verdict"]], ["merit", "a"]);
    let [low, difference, high] = ["low", "difference", "high"].map(|key| number(&confirmation[key]));
    assert!(33.0 < low && low < difference && difference < high && high < 43.0, "{confirmation}");
}

#[test]
fn the_last_line_can_be_pasted_and_the_option_that_matters_comes_first() {
    let printed = tune(",as=my bot", "luck=0..9 depth=1..8 --budget 600").exits(0).stdout;
    let lines: Vec<_> = printed.lines().collect();
    assert!(lines[1].starts_with("depth") && printed.contains("The gain is confirmed"), "{printed}");
    let pasted = shlex::split(lines.last().unwrap()).unwrap();
    let report = arena(["run", "-n", "1", "--format", "json"]).args(pasted).exits(0).json();
    assert_eq!(report["solvers"][0]["name"], "my bot");
}

#[test]
fn every_game_is_counted_and_those_of_the_confirmation_are_fresh() {
    let finished = tune(",log=true", "hug=0.0..1.0 --budget 500 --format json").exits(0);
    // The first is from admission, which makes a solver and plays no game.
    let seeds: Vec<_> = finished.stderr.lines().filter(|line| line.starts_with("seed")).skip(1).collect();
    let result = finished.json();
    assert!(result["games"] == seeds.len() && seeds.len() <= 500, "{} games: {result}", seeds.len());

    let mut plays = BTreeMap::new();
    seeds.iter().for_each(|seed| *plays.entry(seed).or_insert(0) += 1);
    assert_eq!(result["confirmation"]["games"], 50);
    assert_eq!(plays.values().filter(|&&count| count == 2).count(), 50, "each game of the search has more players");
}

#[test]
fn no_gain_is_said_plainly() {
    let given_is_best = tune(",mode=b", "mode=a,b,c --budget 1000").exits(0).stdout;
    assert!(given_is_best.contains("No gain: the best setting is the one given"), "{given_is_best}");
    let given_is_better = tune(",depth=5", "depth=1..3 --budget 300").exits(0).stdout;
    assert!(given_is_better.contains("No gain: keep the solver as given"), "{given_is_better}");
    let same_games = arena(["tune", "shortest,regen=tick", "search=queue,unknown", "--budget", "100"]).exits(0).stdout;
    assert!(same_games.contains("No gain was shown"), "{same_games}");
}

#[test]
fn faults_in_every_setting_or_in_the_confirmation_are_failures() {
    let all = tune(",mode=flaky", "depth=1..2 --budget 5000").exits(1);
    assert!(all.stderr.contains("every setting was refused or faulted") && all.stderr.contains("flaked"), "{all:#?}");
    let given = tune(",mode=flaky", "mode=a,b --budget 300 --format json").exits(1);
    assert!(given.stderr.contains("in the confirmation") && given.stderr.contains("To reproduce"), "{given:#?}");
    assert_eq!(given.json()["best"]["mode"], "b");
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    for (arguments, cause) in [
        ("depth", "like depth=1..8"),
        ("depth=8..1", "the lower end must come first"),
        ("depth=1..8,hug=0.0..1.0", "put spaces between the ranges"),
        ("depth=1..2 depth=3..4", "has one already"),
        ("dept=1..8", "did you mean `depth`?"),
        ("as=a,b", "sets the label"),
        ("depth=1..8 --budget 49", "--budget"),
        ("depth=300..400 --budget 50", "every setting was refused"),
    ] {
        let finished = tune("", arguments).exits(2);
        assert!(finished.stderr.contains(cause) && finished.stdout.is_empty(), "{arguments}: {finished:#?}");
    }
}

#[test]
fn whole_numbers_for_a_real_option_get_a_warning() {
    assert!(tune("", "hug=0..2 --budget 50").exits(0).stderr.contains("for reals, write hug=0.0..2.0"));
}

#[cfg(unix)]
#[test]
fn an_interrupt_reports_the_best_so_far() {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;

    use rustix::process::{Pid, Signal, kill_process};

    let mut command = tune(",log=true", "depth=1..5 --budget 100000000 -j 1 --format json");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // One task has at most 4,096 games, so by then each of the five settings has finished some.
    let mut log = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(log.nth(25_000).is_some());
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    log.for_each(drop);

    let output = child.wait_with_output().unwrap();
    let result: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert_eq!([&result["best"], &result["confirmation"]], [&json!({"depth": "5"}), &Value::Null]);
}

#[test]
fn a_best_value_at_the_end_of_its_range_is_pointed_out() {
    let hint = "`depth` is at an end of its range";
    assert!(tune("", "depth=0..2 --budget 600").exits(0).stdout.contains(hint));
    assert!(!tune("", "depth=2..8 --budget 600").exits(0).stdout.contains(hint));
}

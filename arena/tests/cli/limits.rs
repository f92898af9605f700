//! The limits mean what they say, and a solver is blamed only for what it did.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use crate::faults::{start, unruly};
use crate::fixtures::plugin;
use crate::support::{Exits, arena, played};

#[test]
fn a_call_a_little_over_a_short_limit_is_a_timeout() {
    for deed in ["think-5ms", "nap-5ms"] {
        for (at, call) in [("new", "`new`"), ("3", "`next_move`"), ("drop", "`drop`")] {
            let solver = unruly(&format!("do={deed},at={at}"));
            let (_, games) = played(&mut arena(["run", &solver, "-n", "4", "--move-timeout", "4ms"]), 1);
            let messages: Vec<_> = games.iter().map(|game| game["message"].as_str()).collect();
            assert_eq!(messages, [Some(&*format!("took longer than 4ms in {call}")); 4], "{deed}");
        }
    }
    let report = arena(["check", &unruly("do=think-5ms"), "--move-timeout", "1ms"]).exits(1).stdout;
    assert!(report.contains("does not conform"), "{report}");
}

#[test]
fn a_call_within_a_short_limit_passes_while_it_waits_for_a_core() {
    arena(["run", &unruly("do=think-5ms"), "-n", "128", "-j", "32", "--move-timeout", "25ms"]).exits(0);
}

#[test]
fn threads_that_could_run_side_by_side_are_charged_once() {
    let run = |limit| arena(["run", &unruly("do=two-threads-130ms"), "-n", "4", "-j", "4", "--move-timeout", limit]);
    run("200ms").exits(0);
    assert_eq!(run("100ms").args(["--format", "json"]).exits(1).json()["solvers"][0]["causes"]["timeout"], 4);
}

#[test]
fn a_game_ends_once_its_calls_together_pass_the_game_timeout() {
    // The watchdog ends a call that never returns, and the worker ends a game of many quick ones.
    for (solver, size) in [(unruly("do=loop"), "10"), ("champion".into(), "60")] {
        let run = ["run", &solver, "-n", "2", "--size", size, "--game-timeout", "50ms", "--move-timeout", "off"];
        let (report, games) = played(&mut arena(run), 1);
        assert!(report.stdout.contains("--game-timeout 50ms"), "{}", report.stdout);
        for game in games {
            assert_eq!(game["cause"], "timeout");
            assert!(game["message"].as_str().unwrap().starts_with("ran out of its 50ms for the game"), "{game}");
        }
    }
}

#[test]
fn each_game_has_the_whole_game_timeout_however_long_it_waits_for_a_core() {
    arena(["run", &unruly("do=think-5ms"), "-n", "256", "-j", "32", "--game-timeout", "25ms"]).exits(0);
}

fn process_of(line: &str) -> Option<String> {
    Some(line.split_once("playing in process ")?.1.into())
}

#[test]
fn a_game_whose_worker_is_killed_from_outside_is_played_again() {
    for (kills, status) in [(1, 0), (2, 1)] {
        let folder = tempfile::tempdir().unwrap();
        let go_on = folder.path().join("go-on");
        let mut run = arena(["run", &unruly("do=linger"), "-n", "3", "-j", "1", "--move-timeout", "off"]);
        let (child, lines) = start(run.env("UNRULY_WAITS_FOR", &go_on));
        let mut warnings = 0;
        let lines = lines.inspect(|line| warnings += usize::from(line.starts_with("warning: playing game 0 of")));
        let mut workers = lines.filter_map(|line| process_of(&line));
        for worker in workers.by_ref().take(kills) {
            Command::new("sh").args(["-c", "kill -KILL $0", &worker]).exits(0);
        }
        workers.next().unwrap();
        fs::write(go_on, "").unwrap();
        workers.for_each(drop);
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), warnings), (Some(status), 1), "{output:?}");
        assert_eq!(
            String::from_utf8_lossy(&output.stdout).contains("crash in game 0: was killed by SIGKILL"),
            kills == 2
        );
    }
}

#[test]
fn time_spent_suspended_is_not_charged() {
    let (child, mut lines) =
        start(&mut arena(["run", &unruly("do=think-aloud"), "-n", "1", "--move-timeout", "500ms"]));
    let both = [child.id().to_string(), lines.find_map(|line| process_of(&line)).unwrap()];
    Command::new("sh").args(["-c", "kill -STOP $0 $1; sleep 0.7; kill -CONT $0 $1"]).args(both).exits(0);
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(0), "{output:?}");
}

#[test]
fn a_plugin_that_damages_its_earlier_games_is_blamed_and_the_run_ends() {
    let report = arena(["run", &unruly("do=scribble"), "-n", "12", "-j", "1", "--size", "4"]).exits(1).stdout;
    assert!(report.contains("overwrote the arena's memory"), "{report}");
}

#[test]
fn a_worker_is_kept_however_long_it_waits_for_a_slow_opponent() {
    let quick = unruly("do=say-process");
    let run = ["run", &quick, &unruly("do=sleep"), "-n", "2", "-j", "1", "--move-timeout", "3.5s"];
    let workers: Vec<_> = arena(run).exits(1).stderr.lines().filter_map(process_of).collect();
    assert_eq!((workers.len(), BTreeSet::from_iter(&workers).len()), (2, 1));
}

#[test]
fn a_huge_stall_limit_works_until_a_game_reaches_the_arena_s_own() {
    let huge = u64::MAX.to_string();
    arena(["run", "greedy", "-n", "20", "--stall", &huge]).exits(0);
    let circles = format!("{},flaw=circles", plugin("misfit"));
    let refusal = arena(["run", &circles, "-n", "1", "--stall", &huge]).exits(2).stderr;
    assert!(
        refusal.contains("game 0 of misfit")
            && refusal.contains("100000000 moves without a fruit")
            && refusal.contains("--stall"),
        "{refusal}"
    );
}

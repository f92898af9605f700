//! The limits mean what they say, and a solver is blamed only for what it did.

use std::collections::BTreeSet;

use crate::faults::unruly;
use crate::fixtures::plugin;
use crate::support::{Exits, arena, played};

#[test]
fn a_call_that_sleeps_through_a_short_limit_is_a_timeout() {
    let (_, games) =
        played(&mut arena(["run", &unruly("do=nap-105ms,at=new"), "-n", "1", "--move-timeout", "100ms"]), 1);
    assert_eq!(games[0]["message"], "took longer than 100ms in `new`");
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

pub fn process_of(line: &str) -> Option<String> {
    Some(line.split_once("playing in process ")?.1.into())
}

#[cfg(unix)]
#[test]
fn a_plugin_that_could_have_killed_its_worker_gets_no_second_try() {
    use std::fs;
    use std::process::Command;

    use crate::faults::start;

    let folder = tempfile::tempdir().unwrap();
    let go_on = folder.path().join("go-on");
    let mut run = arena(["run", &unruly("do=linger"), "-n", "3", "-j", "1", "--move-timeout", "off"]);
    let (child, lines) = start(run.env("UNRULY_WAITS_FOR", &go_on));
    let mut workers = lines.filter_map(|line| process_of(&line));
    Command::new("sh").args(["-c", "kill -KILL $0", &workers.next().unwrap()]).exits(0);
    workers.next().unwrap();
    fs::write(go_on, "").unwrap();
    workers.for_each(drop);
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(1), "{output:?}");
    assert!(String::from_utf8_lossy(&output.stdout).contains("crash in game 0: was killed by SIGKILL"), "{output:?}");
}

#[cfg(target_os = "linux")]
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

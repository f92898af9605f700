//! A solver is charged for the time that it would have needed on an idle machine.

use std::process::Command;

use crate::faults::{start, unruly};
use crate::limits::process_of;
use crate::programs::{costs_one_game, errant, folder_running};
use crate::support::{Exits, arena, played};

#[test]
fn waiting_for_a_core_is_no_timeout() {
    for solver in [unruly("do=work"), unruly("do=delegate")] {
        let run = ["run", &solver, "-n", "64", "-j", "32", "--move-timeout", "300ms", "--format", "json"];
        assert_eq!(arena(run).exits(0).json()["solvers"][0]["died"], 64);
    }
}

/// The calls are over the limit by less than the supervisor's samples can tell. The limit is long enough that a busy
/// machine cannot push an innocent call over it.
#[test]
fn a_call_a_little_over_a_short_limit_is_a_timeout() {
    for deed in ["think-105ms", "nap-105ms"] {
        for (at, call) in [("new", "`new`"), ("3", "`next_move`"), ("drop", "`drop`")] {
            let solver = unruly(&format!("do={deed},at={at}"));
            let (_, games) = played(&mut arena(["run", &solver, "-n", "2", "--move-timeout", "100ms"]), 1);
            let messages: Vec<_> = games.iter().map(|game| game["message"].as_str()).collect();
            assert_eq!(messages, [Some(&*format!("took longer than 100ms in {call}")); 2], "{deed}");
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
fn time_spent_suspended_is_not_charged() {
    let (child, mut lines) =
        start(&mut arena(["run", &unruly("do=think-aloud"), "-n", "1", "--move-timeout", "500ms"]));
    let both = [child.id().to_string(), lines.find_map(|line| process_of(&line)).unwrap()];
    Command::new("sh").args(["-c", "kill -STOP $0 $1; sleep 0.7; kill -CONT $0 $1"]).args(both).exits(0);
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(0), "{output:?}");
}

#[test]
fn a_short_limit_counts_a_programs_sleep_but_not_waiting_for_a_core() {
    costs_one_game("nap", &["--move-timeout", "55ms"], "timeout", "longer than 55ms");
    arena(["run", &errant("do=work"), "-n", "48", "-j", "24", "--move-timeout", "200ms"]).exits(0);
}

#[test]
fn a_program_that_waits_for_input_is_told_to_flush() {
    costs_one_game("forget-to-flush", &["--move-timeout", "300ms"], "timeout", "flush stdout");
    let message = arena(["run"]).arg(folder_running(&["forget-to-flush"]).path()).exits(2).stderr;
    assert!(message.contains("flush stdout"), "{message}");
}

#[test]
fn each_game_has_the_whole_game_timeout_however_long_it_waits_for_a_core() {
    arena(["run", &unruly("do=think-5ms"), "-n", "256", "-j", "32", "--game-timeout", "25ms"]).exits(0);
}

#[test]
fn a_thread_that_starts_after_many_quick_turns_gets_every_core() {
    let solver = errant("do=await-cores-in-thread,one-in=20");
    arena(["run", &solver, "-n", "200", "-j", "1", "--move-timeout", "20s"]).exits(0);
}

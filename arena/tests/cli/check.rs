//! `check`: every stock solver passes, and every property has a fixture that fails it.

use std::process::Command;

use crate::fixtures::plugin;
use crate::support::{Exits, Finished, arena};

const PROPERTIES: usize = 9;

fn check(solver: &str) -> Command {
    arena(["check", solver, "--games", "4"])
}

fn misfit(flaw: &str) -> String {
    format!("{},flaw={flaw}", plugin("misfit"))
}

/// The properties with this verdict.
fn properties<'a>(report: &'a Finished, verdict: &str) -> Vec<&'a str> {
    let findings = report.stdout.lines().filter_map(|line| line.strip_prefix(verdict));
    findings.map(|finding| finding.trim_start().split("  ").next().unwrap()).collect()
}

/// Asserts that exactly `failed` fail, and gives the report.
#[track_caller]
fn fails(check: &mut Command, failed: &[&str]) -> Finished {
    let report = check.exits(1);
    assert_eq!(properties(&report, "failed"), failed, "{}", report.stdout);
    assert_eq!(report.stdout.matches("reproduce: ").count(), failed.len(), "{}", report.stdout);
    report
}

/// The report's first reproducing command, read as a shell would.
fn reproduction(report: &Finished) -> Command {
    let command = report.stdout.lines().find_map(|line| line.trim().strip_prefix("reproduce: snake-arena ")).unwrap();
    arena(shlex::split(command).unwrap())
}

#[test]
fn every_stock_solver_passes_every_property() {
    let stock = arena(["list", "--format", "json"]).exits(0).json();
    let stock = stock["solvers"].as_array().unwrap();
    assert!(stock.len() >= 3);
    for solver in stock {
        let report = check(solver["name"].as_str().unwrap()).exits(0);
        assert_eq!(properties(&report, "passed").len(), PROPERTIES, "{}", report.stdout);
    }
}

#[test]
fn giving_up_dying_in_a_trap_and_refusing_boards_all_conform() {
    for flaw in ["quits", "crashes-when-trapped"] {
        assert_eq!(properties(&check(&misfit(flaw)).exits(0), "passed").len(), PROPERTIES);
    }
    let report = check(&misfit("choosy")).exits(0).stdout;
    assert!(report.contains("2x2  refused: plays 10x10 only") && report.contains("plays 1 of the 8"), "{report}");
}

#[test]
fn a_refusal_of_the_board_that_the_user_chose_is_bad_input() {
    let refusal = check(&misfit("choosy")).args(["--size", "4"]).exits(2);
    assert!(refusal.stderr.contains("plays 10x10 only"), "{refusal:#?}");
}

#[test]
fn a_file_that_does_not_load_is_bad_input() {
    let file = tempfile::NamedTempFile::new().unwrap();
    assert!(check(file.path().to_str().unwrap()).exits(2).stderr.contains("cannot load"));
}

#[test]
fn the_solvers_after_one_that_fails_are_still_checked() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let unusable = [file.path().to_str().unwrap(), "gready", "shortest,regen=sometimes"];
    let report = check(&misfit("reverses")).args(unusable).arg("greedy").exits(2);
    assert!(report.stdout.contains("does not conform") && report.stdout.ends_with("greedy conforms.\n"), "{report:#?}");
    assert_eq!(report.stderr.matches("error: ").count(), unusable.len(), "{report:#?}");
}

#[test]
fn bad_metadata_and_refusing_every_board_fail() {
    let report = fails(&mut check(&plugin("nameless")), &["metadata", "boards"]);
    for flaw in ["name is empty", r"`1\u{1b}[2J`", "`as`", "`a,b`", "`depth` is declared twice", "depth=deep"] {
        assert!(report.stdout.contains(flaw), "{flaw}: {}", report.stdout);
    }
    assert_eq!(properties(&report, "passed"), ["loads"]);
    assert!(reproduction(&report).exits(0).stdout.contains("a,b"));
}

#[test]
fn an_avoidable_fatal_move_fails() {
    let report = fails(&mut check(&misfit("reverses")), &["legal moves"]);
    assert!(report.stdout.contains("game 0 on 7x4, tick 2") && report.stdout.contains("backwards"), "{report:#?}");
    let again = reproduction(&report).args(["--format", "json"]).exits(0).json();
    assert_eq!((again["solvers"][0]["died"].as_u64(), again["solvers"][0]["avg_moves"].as_f64()), (Some(1), Some(2.0)));
}

#[test]
fn a_panic_on_a_large_board_fails() {
    let report = fails(&mut check(&misfit("small-table")), &["no faults"]);
    assert!(report.stdout.contains("game 0 on 128x128: panic"), "{}", report.stdout);
    assert!(report.stdout.contains("check it on that alone with --size"), "{}", report.stdout);
    assert!(reproduction(&report).exits(1).stdout.contains("the table is too small"));
}

#[test]
fn a_fault_that_needs_the_games_before_it_is_reproduced_with_them() {
    let report = fails(check(&misfit("wears-out")).args(["--size", "6"]), &["no faults", "fresh state"]);
    assert!(reproduction(&report).exits(1).stdout.contains("worn out"));
}

#[test]
fn outside_randomness_and_leaking_state_are_told_apart() {
    for (flaw, property) in [("entropy", "repeatable"), ("leak", "fresh state")] {
        let report = fails(check(&misfit(flaw)).args(["--size", "12"]), &[property]);
        fails(&mut reproduction(&report), &[property]);
    }
}

#[test]
fn marks_that_panic_or_change_a_move_fail() {
    for (flaw, evidence) in [("bad-marks", "out of ink"), ("stage-fright", "moves differently")] {
        let report = fails(&mut check(&misfit(flaw)), &["marks"]);
        assert!(report.stdout.contains(evidence) && report.stdout.contains("snake-arena watch "), "{}", report.stdout);
    }
}

#[test]
fn a_hang_fails_once_and_is_not_waited_for_again() {
    let sleeper = format!("{},do=sleep,at=0", plugin("unruly"));
    let report = fails(check(&sleeper).args(["--move-timeout", "200ms"]), &["time per move"]);
    assert!(!report.stdout.contains("5x5"), "{}", report.stdout);
    assert!(report.stdout.contains("--move-timeout 200ms"), "{}", report.stdout);
    assert!(reproduction(&report).exits(1).stdout.contains("timeout"));
}

#[test]
fn a_slow_solver_plays_enough_games_on_the_usual_board_to_show_a_rare_flaw() {
    let report = fails(&mut arena(["check", &misfit("slow-and-rarely-reverses"), "--time", "off"]), &["legal moves"]);
    assert!(report.stdout.contains("game 40 on 10x10") && !report.stdout.contains("one board"), "{}", report.stdout);
}

#[test]
fn a_solver_that_there_was_no_time_to_try_does_not_pass() {
    let sleeper = format!("{},do=sleep,at=0", plugin("unruly"));
    let report = fails(&mut arena(["check", &sleeper, "--time", "300ms", "--move-timeout", "off"]), &[]).stdout;
    assert!(report.contains("no time for 10x10, 2x2,") && report.contains("played 0 of the 29 games"), "{report}");
}

//! A broken plugin costs one game.

use std::collections::BTreeSet;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::fixtures::plugin;
use crate::lifeline::Lifeline;
use crate::support::{Exits, arena, played};

const ABORTED: &str = if cfg!(unix) { "aborted (SIGABRT)" } else { "aborted" };
pub const BAD_ACCESS: &str = if cfg!(unix) { "bad memory access (SIGSEGV)" } else { "bad memory access" };

pub fn unruly(options: &str) -> String {
    format!("{},{options}", plugin("unruly"))
}

fn letters(game: &Value) -> &str {
    game["moves"].as_str().unwrap()
}

/// Plays `deed` at each point of a game's life, beside the same solver behaving itself.
fn costs_one_game(deed: &str, cause: &str, words: &str) {
    let flags = ["-n", "12", "-j", "2", "--move-timeout", "300ms", "--memory", "48MiB"];
    let flags = if cause == "timeout" { &flags[..] } else { &[&flags[..4], &flags[6..]].concat() };
    let (_, sound) = played(arena(["run", &unruly("do=nothing")]).args(&flags[..4]), 0);
    for at in ["new", "3", "drop"] {
        let (report, games) = played(arena(["run", &unruly(&format!("do={deed},at={at},one-in=5"))]).args(flags), 1);
        assert!(report.stdout.contains(words), "{deed} at {at}: {report:#?}");
        assert_eq!(games.len(), sound.len());
        let faults = games.iter().filter(|game| game["outcome"] == "fault").count();
        assert!((1..6).contains(&faults), "{faults} faults");
        for (game, sound) in games.iter().zip(&sound) {
            let faulted = game["outcome"] == "fault";
            let made = match at {
                "new" if faulted => 0,
                "3" if faulted => 3,
                _ => letters(sound).len(),
            };
            assert_eq!(letters(game), &letters(sound)[..made]);
            assert_eq!(game["cause"], if faulted { cause.into() } else { sound["cause"].clone() });
            assert!(made < letters(sound).len() || game["score"] == sound["score"]);
        }
    }
}

#[test]
fn a_panic_is_reported_with_its_place_and_its_text_made_harmless() {
    costs_one_game("panic", "panic", &Path::new("unruly").join("src").join("lib.rs:").to_string_lossy());
    let report = arena(["run", &unruly("do=panic"), "-n", "1"]).exits(1);
    assert!(report.stdout.contains(r"out of \u{1b}[31mideas"), "{report:#?}");
}

#[test]
fn an_abort_costs_one_game() {
    costs_one_game("abort", "crash", ABORTED);
}

#[test]
fn a_clean_exit_costs_one_game() {
    costs_one_game("exit", "crash", "exited with status 0");
}

#[test]
fn a_segfault_costs_one_game() {
    costs_one_game("segfault", "crash", BAD_ACCESS);
}

#[test]
fn a_stack_overflow_costs_one_game() {
    costs_one_game("overflow", "crash", "overflowed its stack");
}

#[test]
fn a_plugin_has_a_large_stack_on_every_system() {
    arena(["run", &format!("{},do=fill-3MiB-of-stack", plugin("unruly")), "-n", "1"]).exits(0);
}

#[test]
fn an_endless_loop_costs_one_game() {
    costs_one_game("loop", "timeout", "longer than 300ms");
}

#[test]
fn an_endless_sleep_costs_one_game() {
    costs_one_game("sleep", "timeout", "longer than 300ms");
}

#[test]
fn runaway_memory_costs_one_game() {
    costs_one_game("hoard", "memory", "more than 48 MiB");
    costs_one_game("overreach", "memory", "failed to allocate");
}

#[test]
fn a_panic_that_the_plugin_catches_is_no_fault_and_explains_no_later_one() {
    let mut run = arena(["run", &unruly("do=abort,one-in=5"), "-n", "12"]);
    let (_, games) = played(run.env("UNRULY_CATCHES_A_PANIC", "1"), 1);
    let causes: BTreeSet<_> = games.iter().map(|game| game["cause"].as_str().unwrap()).collect();
    assert!(causes.into_iter().eq(["crash", "gave-up"]));
}

#[test]
fn the_printed_command_reproduces_the_first_fault() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("it's, mine.so");
    fs::copy(plugin("unruly"), &path).unwrap();
    let solver = format!("{},do=panic,one-in=9", path.display());
    let (report, games) = played(&mut arena(["run", &solver, "-n", "40", "--size", "7x9", "--seed", "5"]), 1);
    let first = games.iter().find(|game| game["outcome"] == "fault").unwrap();

    let command = &report.stdout[report.stdout.find("snake-arena run").unwrap()..].lines().next().unwrap();
    let (again, games) = played(&mut arena(&shlex::split(command).unwrap()[1..]), 1);
    assert_eq!((games.len(), &games[0]["game"], &games[0]["start"]), (1, &first["game"], &first["start"]));
    assert!(again.stderr.contains("panicked at"), "one game also prints the usual panic message: {again:#?}");
}

#[test]
fn ten_faults_in_a_row_withdraw_a_solver_and_no_other() {
    let run =
        |format| arena(["run", &unruly("do=abort"), "greedy", "-n", "500", "-j", "1", "--format", format]).exits(1);
    let solvers = &run("json").json()["solvers"];
    assert_eq!([&solvers[0]["games"], &solvers[0]["faults"], &solvers[1]["games"]], [10, 10, 500]);
    assert!(solvers[0]["seconds_per_game"].as_f64().unwrap() > 0.0);
    assert!(run("table").stdout.contains("withdrawn"));
}

#[test]
fn floods_of_output_and_reading_stdin_change_nothing() {
    let run = |deed: &str| {
        let mut command = arena(["run", &unruly(&format!("do={deed},as=x")), "-n", "20"]);
        let (report, games) = played(command.stdin(fs::File::open(plugin("unruly")).unwrap()), 0);
        assert!(!report.stdout.contains("xxx") && !report.stderr.contains('\x1b'));
        (games, report.stderr)
    };
    let ((quiet, _), (flooding, noise), (reading, _)) = (run("nothing"), run("flood"), run("read"));
    assert!(quiet == flooding && quiet == reading);
    assert!(noise.contains("xxx") && noise.contains("the rest is dropped") && noise.len() < 5 << 20);
}

#[test]
fn text_after_the_last_line_break_is_not_lost() {
    let printed = arena(["run", &unruly("do=mumble"), "-n", "3", "-j", "1"]).exits(0).stderr;
    assert_eq!(["from Rust, ", "from C, "].map(|text| printed.matches(text).count()), [3, 3], "{printed}");
}

#[test]
fn a_fault_in_mark_is_blamed_on_mark() {
    let folder = tempfile::tempdir().unwrap();
    let mut watch = arena(["watch", &unruly("do=abort,at=mark"), "--format", "text"]);
    assert!(!watch.exits(0).stdout.contains("Crashed"), "text needs no marks");
    let shown = watch.arg("--out").arg(folder.path().join("game.html")).exits(1).stdout;
    assert!(shown.contains(&format!("{ABORTED} in `mark`")), "{shown}");
}

#[test]
fn a_flood_on_a_stderr_that_nobody_reads_does_not_block_the_run() {
    let (_unread, writer) = std::io::pipe().unwrap();
    let mut run = arena(["run", &unruly("do=flood,at=new"), &unruly("do=nothing"), "-n", "2", "--format", "json"]);
    assert_eq!(run.stderr(writer).exits(0).json()["solvers"][0]["died"], 2);
}

/// Starts `command`, and gives its lines of stderr as they come.
pub fn start(command: &mut Command) -> (std::process::Child, impl Iterator<Item = String> + use<>) {
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    (child, lines)
}

#[test]
fn no_worker_outlives_a_killed_arena() {
    let lifeline = Lifeline::new();
    let mut run = arena(["run", &unruly("do=hang-aloud"), "-j", "3", "--move-timeout", "off"]);
    let (mut child, mut lines) = start(run.env("LIFELINE", lifeline.0.path()));
    lines.by_ref().filter(|line| line.contains("hanging")).nth(2).unwrap();
    assert!(lifeline.is_held());
    child.kill().unwrap();
    child.wait().unwrap();
    lifeline.wait_until_free();
}

#[test]
fn overwriting_a_plugin_during_a_batch_does_not_reach_restarted_workers() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("libmine.so");
    fs::copy(plugin("unruly"), &path).unwrap();
    let solver = format!("{},do=hang-aloud", path.display());
    let (child, mut lines) = start(&mut arena(["run", &solver, "-n", "4", "-j", "1", "--move-timeout", "300ms"]));
    let is_hanging = |line: &String| line.contains("hanging");
    lines.find(is_hanging).unwrap();
    fs::copy(plugin("solver-greedy"), &path).unwrap();
    lines.find(is_hanging).unwrap();
    fs::remove_file(&path).unwrap();
    assert_eq!(lines.filter(is_hanging).count(), 2);
    assert_eq!(child.wait_with_output().unwrap().status.code(), Some(1));
}

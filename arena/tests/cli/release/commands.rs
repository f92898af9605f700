//! Every command, flag, default and exit status of the releases remains.

use super::recorded::{self, Scratch};
use crate::fixtures::pin_versions;
use crate::support::Exits;

/// Status 130 needs a signal, so `results/stopping.rs` tests it.
pub fn assert_exits_as_recorded(scratch: &Scratch, recording: &str) {
    for (status, arguments) in recorded::rows(&recorded::read(recording)) {
        if let Some(folder) = arguments.strip_prefix("build ").map(|folder| scratch.path().join(folder))
            && folder.join("Cargo.toml").is_file()
        {
            pin_versions(&folder);
        }
        scratch.arena(arguments).exits(status.parse().unwrap());
    }
}

#[test]
fn the_commands_of_release_1_exit_as_they_did() {
    let scratch = Scratch::new();
    scratch.write("false.jsonl", &scratch.read("results.jsonl").replace(r#""seed":3"#, r#""seed":4"#));
    assert_exits_as_recorded(&scratch, "release-1/statuses.txt");
}

#[test]
fn the_commands_of_release_2_exit_as_they_did() {
    assert_exits_as_recorded(&Scratch::new(), "release-2/statuses.txt");
}

#[test]
fn every_flag_keeps_its_spellings_and_its_default() {
    let scratch = Scratch::new();
    let flags = recorded::read("release-1/flags.txt") + &recorded::read("release-2/flags.txt");
    for (command, flag) in recorded::rows(&flags) {
        let (spellings, default) = flag.split_once(" = ").map_or((flag, None), |(flag, value)| (flag, Some(value)));
        let help = scratch.arena(&format!("{command} -h")).exits(0).stdout;
        let entry = help_entry(&help, spellings).unwrap_or_else(|| panic!("{command} has lost {spellings}:\n{help}"));
        if let Some(default) = default {
            assert!(entry.contains(&format!("[default: {default}]")), "{command} {flag}, but now: {entry}");
        }
    }
}

/// What `help` says of a flag, on one line, however it is wrapped.
fn help_entry(help: &str, spellings: &str) -> Option<String> {
    let is_flag = |line: &&str| line.starts_with('-');
    let mut lines = help.lines().map(str::trim);
    let first = lines.find(|line| is_flag(line) && format!(" {line} ").contains(&format!(" {spellings} ")))?;
    let entry: Vec<_> = [first].into_iter().chain(lines.take_while(|line| !is_flag(line))).collect();
    Some(entry.join(" "))
}

#[test]
fn run_without_solvers_plays_the_same_three() {
    let report = Scratch::new().arena("run -n 1 --format json").exits(0).json();
    let names: Vec<_> = report["solvers"].as_array().unwrap().iter().map(|solver| &solver["name"]).collect();
    assert_eq!(names, ["random", "greedy", "shortest"]);
}

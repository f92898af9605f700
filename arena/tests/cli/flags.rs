//! Flags that are mistyped or have no effect, and readers that leave early.

use std::io;

use crate::fixtures::plugin;
use crate::support::{Exits, arena};

#[test]
fn a_negative_value_is_refused_as_the_value_of_its_flag() {
    for (command, flag, value) in [
        ("run", "--seed", "-1"),
        ("run", "--games", "-5"),
        ("run", "--game", "-1"),
        ("run", "--jobs", "-1"),
        ("run", "--stall", "-1"),
        ("run", "--size", "-4x4"),
        ("run", "--shard", "-1/2"),
        ("run", "--move-timeout", "-1s"),
        ("run", "--memory", "-1GiB"),
        ("check", "--seed", "-1"),
        ("watch", "--game", "-1"),
    ] {
        let message = arena([command, "greedy", flag, value]).exits(2).stderr;
        assert!(message.contains(&format!("invalid value '{value}' for '{flag} ")), "{message}");
        assert!(!message.contains("invalid digit"), "{message}");
    }
}

#[test]
fn a_flag_is_under_the_same_heading_in_the_help_of_every_command() {
    for command in ["run", "watch", "check", "tune"] {
        let help = arena([command, "-h"]).exits(0).stdout;
        let group = |heading| help.split("\n\n").find(|group| group.starts_with(heading)).expect(heading);
        assert!(group("Games:").contains("--seed <S>") && group("Limits").contains("--memory <SIZE>"), "{help}");
    }
}

#[test]
fn a_flag_that_one_game_overrides_gets_a_warning() {
    for flag in ["--shard 0/2", "--games 2000", "--until-decided"] {
        let warning = arena(format!("run greedy --game 3 {flag}").split(' ')).exits(0).stderr;
        let name = flag.split(' ').next().unwrap();
        assert!(warning.contains(&format!("{name} has no effect with --game")), "{warning}");
    }
    assert_eq!(arena(["run", "greedy", "--game", "3"]).exits(0).stderr, "");
}

#[test]
fn a_failure_keeps_its_status_when_nobody_reads_the_output() {
    let solver = plugin("unruly") + ",do=panic";
    for command in ["check --size 5", "run -n 2", "watch --format text", "watch --format json"] {
        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        arena(command.split(' ')).arg(&solver).stdout(writer).exits(1);
    }
}

//! Solvers whose games depend on more than their identity, or that are one solver under two spellings.

use super::*;
use crate::fixtures::plugin;

fn folder_with_plugin() -> Folder {
    let folder = Folder::new();
    fs::copy(plugin("changeable"), folder.path("mine.so")).unwrap();
    folder
}

#[test]
fn a_solver_that_has_changed_is_not_resumed() {
    for first_run in ["-n 1", "-n 40", "-n 40 --shard 2/3", "--game 7"] {
        let folder = folder_with_plugin();
        folder.ok(&format!("run ./mine.so {first_run} -o file"));
        let torn = folder.read("file") + "{\"solver\":\"cha";
        folder.write("file", &torn);

        let resume = "run ./mine.so -n 50 -o file --resume";
        let refusal = folder.arena(resume).env("CHANGEABLE", "5").exits(2).stderr;
        assert!(refusal.contains("`changeable` has changed"), "{first_run}: {refusal}");
        assert_eq!(folder.read("file"), torn);
        assert!(!folder.ok(resume).stderr.contains("changed"));
        assert_eq!(folder.games(&["file"]).len(), 50);
    }
}

#[test]
fn a_solver_that_never_repeats_a_game_is_resumed_with_a_warning() {
    for by in ["chance", "history"] {
        let folder = folder_with_plugin();
        // Each shard starts a new process, so no process plays these games one after the other.
        (0..2).for_each(|shard| {
            drop(folder.ok(&format!("run ./mine.so,by={by} -n 4 --shard {shard}/2 -o file --resume")))
        });
        let warning = folder.ok(&format!("run ./mine.so,by={by} -n 9 -o file --resume")).stderr;
        assert!(warning.contains("does not play the same game twice"), "{by}: {warning}");
        assert_eq!(folder.games(&["file"]).len(), 9);
    }
}

#[test]
fn the_printed_command_reproduces_a_fault_that_needs_earlier_games() {
    let folder = folder_with_plugin();
    for (flags, game) in [("-n 4", 2), ("-n 9 --shard 1/3", 7)] {
        let printed = folder.arena(&format!("run ./mine.so,lasts=2 -j 1 {flags} -o file --force")).exits(1).stdout;
        let command = printed.split_once("To reproduce: snake-arena ").unwrap().1.lines().next().unwrap();
        let again = folder.arena(command).exits(1).stdout;
        assert!(again.contains(&format!("panic in game {game}")) && again.contains("worn out"), "{again}");

        let hint = folder.arena("report file").exits(1).stderr;
        assert!(hint.contains("depends on earlier games"), "{hint}");
    }
}

#[test]
fn an_option_at_its_default_makes_no_other_solver() {
    for (first, second) in [("shortest", "shortest,regen=tick"), ("shortest,regen=tick", "shortest")] {
        for is_from_the_release in [false, true] {
            let folder = Folder::new();
            folder.ok(&format!("run {first} -n 5 -o file"));
            if is_from_the_release {
                let mut lines = folder.lines("file");
                lines[0]["solvers"][0] = without(lines[0]["solvers"][0].take(), "defaults");
                folder.write("file", &lines.iter().map(|line| format!("{line}\n")).collect::<String>());
            }
            folder.ok(&format!("run {second} -n 7 -o other"));
            for files in ["file other", "other file"] {
                assert_eq!(folder.figures(&format!("report {files}"))["solvers"].as_array().unwrap().len(), 1);
            }
            folder.ok(&format!("run {second} -n 8 -o file --resume"));
            assert_eq!(folder.games(&["file"]).len(), 8);
            assert_eq!(folder.figures("report file"), folder.figures(&format!("run {second} -n 8")));
        }
    }
}

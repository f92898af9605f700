use std::io::Write;
use std::process::Stdio;

use super::*;

const VERSION_1: &str = include_str!("../../fixtures/results-v1.jsonl");

#[test]
fn a_file_reports_as_its_run_did() {
    let folder = Folder::new();
    let formats = ["table", "md", "csv", "json", "html"].map(|format| format!("-n 30 --format {format}"));
    let batches = ["greedy greedy -n 9", "--until-decided", "--shard 1/3 -n 30", "--shard 5/8 -n 2", "--game 99999"];
    for arguments in formats.iter().map(String::as_str).chain(batches) {
        let run = folder.ok(&format!("run {arguments} --size 7x5 --seed 18446744073709551615 -o file --force"));
        let format = arguments.split_once("--format ").map_or("table", |(_, format)| format);
        assert_eq!(folder.ok(&format!("report file --verify --format {format}")).stdout, run.stdout, "{arguments}");
    }
}

#[test]
fn merged_shards_equal_the_unsharded_run() {
    let folder = Folder::new();
    let report = folder.figures("run -n 50 -o whole");
    (0..3).for_each(|shard| drop(folder.ok(&format!("run -n 50 --shard {shard}/3 -o {shard}"))));
    assert_eq!(folder.games(&["0", "1", "2"]), folder.games(&["whole"]));
    folder.write("joined", &["2", "0", "1"].map(|shard| folder.read(shard)).concat());
    for files in ["0 1 2", "joined", "1 whole joined 1"] {
        assert_eq!(folder.figures(&format!("report {files} --verify")), report);
        assert!(!folder.ok(&format!("report {files}")).stdout.contains("Missing"));
    }
}

#[test]
fn missing_games_and_shards_are_named() {
    let folder = Folder::new();
    folder.ok("run greedy -n 8 --shard 0/3 -o 0");
    folder.ok("run greedy -n 8 --shard 2/3 -o 2");
    folder.write("1", "");
    let printed = unwrapped(&folder.ok("report 0 1 2").stdout);
    assert!(printed.contains("Missing for greedy: 3 of 8 games (1, 4, 7). Shards not included: 1/3."), "{printed}");
}

#[test]
fn files_of_different_solvers_are_compared_game_by_game() {
    let folder = Folder::new();
    folder.ok("run shortest -n 40 -o a");
    folder.ok("run greedy random -n 40 -o b");
    assert_eq!(folder.figures("report a b"), folder.figures("run shortest greedy random -n 40"));
    folder.ok("run greedy -n 40 --seed 2 -o c");
    folder.refuses("report a c", &["c: line 1", "seed 2, not 1"]);
}

#[test]
fn a_label_does_not_vanish_without_a_word() {
    let folder = Folder::new();
    folder.ok("run greedy,as=old -n 5 -o a");
    folder.ok("run greedy,as=new -n 5 -o b");
    folder.ok("run random,as=new -n 5 -o c");
    assert!(folder.ok("report a b").stderr.contains("`old` is the same solver as `new`"));
    assert_eq!(folder.ok("report b c").stderr, "");
}

#[test]
fn conflicting_files_are_refused() {
    let folder = Folder::new();
    folder.ok("run greedy -n 5 -j 1 -o a");
    folder.write("b", &folder.read("a"));
    folder.edit_game("b", 3, |game| game["score"] = 99.into());
    folder.refuses("report a b", &["game 3 of `greedy`", "conflict", "a: line 5", "b: line 5"]);
}

#[test]
fn verify_names_each_false_game_and_still_reports() {
    let folder = Folder::new();
    folder.ok("run greedy -n 9 -o file");
    folder.edit_game("file", 1, |game| game["score"] = 99.into());
    folder.edit_game("file", 3, |game| game["score"] = 100.into());
    folder.edit_game("file", 5, |game| game["moves"] = 9999.into());
    folder.edit_game("file", 7, |game| (game["outcome"], game["cause"]) = ("won".into(), Value::Null));
    for format in ["table", "html"] {
        let Finished { stdout, stderr } = folder.arena(&format!("report file --verify --format {format}")).exits(1);
        let named: Vec<_> = (0..9).filter(|game| stderr.contains(&format!("game {game} of `greedy`"))).collect();
        assert_eq!(named, [1, 3, 5, 7]);
        assert!(stdout.contains("avg score") && stdout.contains("4 games failed verification"), "{stdout}");
    }
}

#[test]
fn a_pipe_reads_like_a_file() {
    let folder = Folder::new();
    folder.ok("run greedy -n 20 -o file");
    let mut report = folder
        .arena("report - --verify")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    report.stdin.take().unwrap().write_all(folder.read("file").as_bytes()).unwrap();
    let output = report.wait_with_output().unwrap();
    assert!(output.status.success());
    assert_eq!(output.stdout, folder.ok("report file").stdout.as_bytes());
}

#[test]
fn what_holds_no_results_is_refused() {
    let folder = Folder::new();
    folder.refuses("report absent", &["cannot read absent"]);
    folder.write("empty", "\n");
    folder.refuses("report empty", &["empty is empty"]);
    folder.refuses("report .", &["is a folder"]);
    #[cfg(unix)]
    folder.refuses("report /dev/zero", &["line 1", "not a JSON object"]);
}

/// The fixture is never written again: it stands for the files that users hold.
#[test]
fn a_version_1_file_opens_and_verifies() {
    let folder = Folder::new();
    folder.write("file", VERSION_1);
    let finished = folder.arena("report file --verify --format json").exits(1);
    assert!(finished.stderr.contains("verified 36 games"), "{finished:?}");
    let report = finished.json();
    let keys = ["name", "games", "wins", "died", "stalled", "faults", "best", "worst"];
    let solvers = report["solvers"].as_array().unwrap().iter();
    let figures: Vec<_> = solvers.map(|solver| keys.map(|key| solver[key].to_string()).join(" ")).collect();
    assert_eq!(
        figures,
        [r#""greedy" 12 2 9 0 1 15 6"#, r#""hamiltonian" 12 6 0 6 0 15 0"#, r#""blind" 12 0 0 12 0 3 1"#]
    );
    assert!(finished.stderr.contains(r#"no "legal" move"#), "{finished:?}");
}

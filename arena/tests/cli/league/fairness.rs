//! No entry gains by cheating, and none loses by the organiser's machine.
//!
//! A sealed entry can see that a file exists, so the file `package` stands for something that the organiser installs.

use std::fs;
use std::process::Stdio;

use rustix::process::{Pid, Signal};
use serde_json::json;

use super::{League, assert_reason, entrant, names, read, wait_until};
use crate::fixtures::write;
use crate::support::Exits;

const HAS_PACKAGE: &str = "[ -e ../../package ]";

impl League {
    /// Enters a folder whose program runs `prelude` in a shell before it loads.
    fn with_prelude(&self, entry: &str, prelude: &str, each_turn: &str) {
        self.folder(entry, each_turn);
        self.write(&format!("{entry}/solver.toml"), &format!("run = ['sh', '-c', '''{prelude}; exec ./play''']"));
    }

    /// Enters three programs that need the package: to load, to accept a board, and to move.
    fn with_needy_entries(&self) {
        self.with_prelude("imports", &format!("{HAS_PACKAGE} || exit 1"), ":");
        self.folder("crashes", &format!("{HAS_PACKAGE} || exit 1"));
        self.folder("refuses", ":");
        let refusal = format!(r#"game=$line; {HAS_PACKAGE} || {{ echo '{{"refuse": "no package"}}'; continue; }};"#);
        self.write("refuses/play", &read(&self.path("entries/refuses/play")).replace("game=$line;", &refusal));
    }
}

#[test]
fn an_entry_that_kills_itself_gets_no_second_try() {
    let league = League::new();
    league.script("always", "1", "echo last words >&2; kill -9 $$");
    league.call("--size 2 -n 3 --final --site site");
    // Only a program's own end is recorded with its last words. A worker's would have been played again.
    let games = read(&league.path("site/results/2x2/always.jsonl"));
    assert_eq!(games.matches("was killed by SIGKILL after printing: last words").count(), 3, "{games}");
    let alone = league.arena("run entries/always --size 2 -n 2").exits(1);
    assert!(!alone.stderr.contains("again"), "{alone:#?}");
}

#[test]
fn a_game_is_played_again_if_a_sealed_solvers_worker_is_killed() {
    let league = League::new();
    league.folder("mine", &format!("echo $PPID >&2; until {HAS_PACKAGE}; do sleep 0.05; done"));
    let mut run = league.arena("run entries/mine --size 2 -n 1 --sealed --seed random --move-timeout off");
    let (run, mut lines) = crate::faults::start(&mut run);
    let worker = lines.find_map(|line| Pid::from_raw(line.parse().ok()?)).unwrap();
    rustix::process::kill_process(worker, Signal::KILL).unwrap();
    assert!(lines.any(|line| line.starts_with("warning: playing game 0 of mine again")));
    write(league.path("package"), "");
    lines.for_each(drop);
    assert!(run.wait_with_output().unwrap().status.success());
}

#[test]
fn every_file_that_an_entry_can_read_is_part_of_its_identity() {
    let league = League::new();
    let files = [".weights", "a.out", "a.log", "node_modules/a", "venv/a", "cache/a", ".git/a", "__pycache__/a"];
    league.folder("mine", ":");
    league.write("mine/venv/pyvenv.cfg", "home = /usr/bin");
    league.write("mine/cache/CACHEDIR.TAG", "Signature: 8a477f597d28d172789f06886806bc55");
    files.iter().for_each(|file| league.write(&format!("mine/{file}"), "old"));
    let mut identity = entrant(&league.call("--size 2 -n 1"), "mine")["identity"].clone();
    for (file, text) in files.map(|file| (file, "new")).into_iter().chain([("empty", "")]) {
        league.write(&format!("mine/{file}"), text);
        let standings = league.call("");
        assert!(standings["played"] == 1 && entrant(&standings, "mine")["identity"] != identity, "{file}");
        identity = entrant(&standings, "mine")["identity"].clone();
    }
    league.write("mine/.weights", "new");
    assert_eq!(league.call("")["played"], 0);
    assert!(league.arena("list entries/mine").exits(0).stdout.contains(identity.as_str().unwrap()));
}

#[test]
fn a_hidden_file_cannot_change_in_the_middle_of_a_final() {
    let league = League::new();
    league.folder("mine", "[ -s .weights ] && exit 1; sleep 0.05");
    league.write("mine/.weights", "");
    let mut call = league.command("--size 2 -n 9999 --final -j 1").stdout(Stdio::null()).spawn().unwrap();
    wait_until(|| league.stored_games("mine") > 0);
    league.write("mine/.weights", "new");
    assert_eq!(call.wait().unwrap().code(), Some(1));
    assert_reason(&league.call("--end-anyway"), "mine", "it changed after the final was drawn");
    assert!(league.stored_lines("mine").iter().all(|line| line["outcome"] != "fault"));
}

#[test]
fn a_stray_file_in_a_finalists_folder_holds_the_final_until_it_is_removed() {
    let league = League::new();
    league.folder("mine", ":");
    league.call("--size 2 -n 2 --final --shard 0/2");
    league.write("mine/.DS_Store", "icons");
    let held = league.command("--format json").exits(1).json();
    assert_reason(&held, "mine", "its newest file is mine/.DS_Store");
    assert!(held["final"] == false && held["played"] == 0);

    fs::remove_file(league.path("entries/mine/.DS_Store")).unwrap();
    let ended = league.call("");
    assert!(ended["final"] == true && names(&ended, "ranked") == "mine");
}

#[test]
fn an_entry_of_release_2_keeps_its_games_though_its_hidden_files_now_count() {
    let league = League::new();
    league.folder("mine", ":");
    let before = league.call("--size 2 -n 2");
    let file = league.path("entries/.league/state.json");
    let mut state: serde_json::Value = serde_json::from_str(&read(&file)).unwrap();
    state["entries"][0].as_object_mut().unwrap().remove("hashes").unwrap();
    fs::write(file, state.to_string()).unwrap();
    league.write("mine/.weights", "old");
    let after = league.call("");
    assert_eq!(
        [&after["played"], &after["entrants"], &after["history"]],
        [&json!(0), &before["entrants"], &before["history"]]
    );
    league.write("mine/.weights", "new");
    assert_eq!(league.call("")["played"], 2);
}

#[test]
fn a_package_that_is_installed_later_undoes_refusals_and_withdrawals() {
    let league = League::new();
    league.with_needy_entries();
    league.script("hopeless", "1", "exit 1");
    let before = league.call("--size 2 -n 12");
    assert_reason(&before, "refuses", "no package");
    assert_reason(&before, "crashes", "withdrawn");
    assert_eq!(league.call("")["played"], 0);

    write(league.path("package"), "");
    let after = league.call("");
    assert_eq!(after["played"], 3 * 12);
    assert_eq!(["imports", "crashes", "refuses"].map(|name| entrant(&after, name)["rank"].clone()), [1; 3]);
}

#[test]
fn a_withdrawal_that_is_undone_rids_an_entry_of_no_earlier_game() {
    let league = League::new();
    league.folder("mine", &format!("{HAS_PACKAGE} || exit 1"));
    write(league.path("package"), "");
    league.call("--size 2 -n 2 --shard 0/2");
    league.call("");
    let earlier: Vec<_> = league.stored_lines("mine").into_iter().filter(|line| line["outcome"].is_string()).collect();
    fs::remove_file(league.path("package")).unwrap();
    assert_reason(&league.call("-n 15"), "mine", "withdrawn");

    write(league.path("package"), "");
    let after = league.call("");
    assert_eq!([&after["played"], &entrant(&after, "mine")["reason"]], [&json!(15 - 2), &json!(null)]);
    let lines = league.stored_lines("mine");
    assert!(earlier.len() == 2 && earlier.iter().all(|game| lines.contains(game)), "{lines:#?}");
    assert_eq!(league.stored_games("mine"), 15);
}

#[test]
fn an_entry_that_breaks_off_its_games_keeps_the_first_and_plays_the_rest_again_only_once() {
    let league = League::new();
    league.folder("mine", &format!(r#"case $line in *'"tick":0,'*) ;; *) {HAS_PACKAGE} || exit 1 ;; esac"#));
    assert_reason(&league.call("--size 2 -n 15"), "mine", "withdrawn");

    write(league.path("package"), "");
    assert_eq!(league.call("")["played"], 15 - 1);
    let crashes = league.stored_lines("mine").into_iter().filter(|line| line["cause"] == "crash");
    assert_eq!(crashes.map(|line| line["game"].clone()).collect::<Vec<_>>(), [0]);

    fs::remove_file(league.path("package")).unwrap();
    // Without their file the show games are played anew, and fault too.
    let shows = league.files("entries/.league").into_iter().find(|file| file.ends_with("2x2.show"));
    fs::remove_file(shows.unwrap()).unwrap();
    assert_reason(&league.call("-n 30"), "mine", "withdrawn");
    write(league.path("package"), "");
    assert_eq!(league.call("")["played"], 0);
}

#[test]
fn a_final_stays_open_while_an_entry_that_was_ranked_cannot_start() {
    let league = League::new();
    league.with_needy_entries();
    league.with_prelude("never", "exit 1", ":");
    write(league.path("package"), "");
    league.call("--size 2 -n 12");
    let without_package = || {
        fs::remove_file(league.path("package")).unwrap();
        let held = league.command("--reopen --final --site site --format json").exits(1);
        assert!(held.stderr.contains("since crashes, imports, refuses cannot start"), "{held:#?}");
        assert!(held.stderr.contains("--end-anyway") && held.json()["seed"].is_null() && held.json()["played"] == 0);
        assert!(!league.path("site/results").exists());
    };

    without_package();
    write(league.path("package"), "");
    let mended = league.call("");
    assert!(mended["final"] == true && names(&mended, "ranked") == "crashes imports refuses");
    assert_eq!(entrant(&mended, "crashes")["reason"], json!(null));

    without_package();
    let ended = league.call("--end-anyway");
    assert!(ended["final"] == true && names(&ended, "failed") == "imports never");
    assert!(league.refusal("--reopen --end-anyway").contains("no final"));
}

#[test]
fn a_final_that_is_resumed_without_an_interpreter_stays_open() {
    let league = League::new();
    league.with_prelude("mine", ":", ":");
    league.call("--size 2 -n 2 --final --shard 0/2");
    let held = league.command("--format json").env("PATH", "/nowhere").exits(1).json();
    assert_reason(&held, "mine", "not on the PATH");
    assert_eq!([&held["final"], &league.call("")["final"]], [false, true]);
}

#[test]
fn an_entry_that_is_killed_as_it_loads_holds_the_final_open() {
    let league = League::new();
    league.with_prelude("mine", &format!("{HAS_PACKAGE} || kill -9 $$"), ":");
    assert_reason(&league.command("--size 2 -n 2 --final --format json").exits(1).json(), "mine", "SIGKILL");
    write(league.path("package"), "");
    assert_eq!(names(&league.call(""), "ranked"), "mine");
}

#[test]
fn an_interrupt_that_kills_an_entry_as_it_loads_is_not_held_against_it() {
    let league = League::new();
    league.with_prelude("mine", "exec sleep 1000", ":");
    league.script("quick", "1", ":");
    let mut command = league.command("--size 2 -n 1 -j 2 --final --format json");
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let call = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    wait_until(|| league.stored_games("quick") > 0);
    rustix::process::kill_process_group(Pid::from_child(&call), Signal::INT).unwrap();
    let standings = serde_json::from_slice(&call.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(names(&standings, "unfinished"), "mine");
}

#[test]
fn an_entry_that_keeps_restarting_runs_out_of_time() {
    let league = League::new();
    // Each process plays one game, and crashes in the next.
    let each_turn = r#"case $line in *'"tick":0,'*) [ "$done" ] && exit 1; done=1 ;; esac"#;
    league.with_prelude("slow", "echo >> ../../loads; sleep 1.6", each_turn);
    let standings = league.call("--size 2 -n 20 --game-timeout 150ms -j 1 --no-sandbox");
    // Its 3 s pay for two restarts. It is also loaded to greet, to accept the board, and for ranked and show games.
    assert!(read(&league.path("loads")).len() <= 2 + 4);
    assert_reason(&standings, "slow", "withdrawn");
    let lines = league.stored_lines("slow");
    assert!(lines.iter().filter(|line| line["message"].to_string().contains("time for loading")).count() >= 10);
}

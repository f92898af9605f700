//! What is an entry, and what becomes of one that does not build, load or finish.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;

use serde_json::json;

use super::{League, assert_reason, entrant, names, read};
use crate::fixtures::{pin_versions, plugin, program, share_builds};
use crate::support::Exits;

#[test]
fn whatever_is_no_document_is_listed_and_stops_nobody() {
    let league = League::new();
    league.script("sound", "1", ":");
    league.copy("wrapped/libmine.so", &plugin("solver-random"));
    league.folder("utf16", ":");
    let utf16: Vec<_> = "\u{feff}run = ['./play']\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    fs::write(league.path("entries/utf16/solver.toml"), utf16).unwrap();
    for document in ["README", "#sound#", "sound.orig", "rules.pdf", ".hidden.py", ".git/config"] {
        league.write(document, "text");
    }
    let failures = [
        ("archive.zip", "PK", "archive", "unpack it"),
        ("empty.so", "", "empty", "the file is empty"),
        ("Main.rb", "puts 1", "Main", "nor any other solver"),
        ("loose/main.py", "pass", "loose", "only wraps `main.py`"),
        ("nested/inner/solver.toml", "", "nested", "only wraps `inner`"),
        ("notepad/solver.toml.txt", "", "notepad", "must be named exactly `solver.toml`"),
        ("capital/Solver.toml", "", "capital", "must be named exactly `solver.toml`"),
        ("hello/solver.toml", r#"run = ["echo", "hello"]"#, "hello", "must greet the arena"),
        ("plain.sh", "#!/bin/sh\n", "plain", "chmod +x"),
        ("quits/solver.toml", r#"run = ["sh", "-c", "echo no way >&2; exit 3"]"#, "quits", "no way"),
        ("typo/solver.toml", "rnu = []", "typo", "unknown field `rnu`"),
        ("windows.dll", "MZ..", "windows", "built for another platform, Windows"),
    ];
    failures.iter().for_each(|(file, text, ..)| league.write(file, text));
    fs::write(league.path("entries").join(OsStr::from_bytes(b"caf\xe9")), "").unwrap();

    // The site and the state may lie among the entries.
    let flags = "--size 2 -n 3 --state entries/state";
    league.call(&format!("{flags} --site entries/site"));
    let standings = league.call(flags);
    assert_eq!(names(&standings, "ranked"), "sound utf16 wrapped");
    assert_eq!(
        names(&standings, "failed"),
        r#""caf\xE9" Main archive capital empty hello loose nested notepad plain quits typo windows"#
    );
    failures.iter().for_each(|(.., name, words)| assert_reason(&standings, name, words));
    assert!(!standings.to_string().contains(league.0.path().to_str().unwrap()), "{standings:#}");
    assert_eq!(entrant(&standings, "typo")["rank"], json!(null));
}

#[test]
fn a_refused_board_and_the_games_after_a_withdrawal_have_no_merit() {
    let league = League::new();
    league.copy("picky", &program("errant"));
    // It eats one fruit of the three, and then crashes.
    league.script("crashes", "1", "case $line in *'],['*) exit 1 ;; esac");
    let standings = league.call("--size 2,3 -n 40");
    let on = |name, board: &str, key: &str| entrant(&standings, name)["by_board"][board][key].as_f64().unwrap();
    assert_eq!(names(&standings, "ranked"), "crashes picky");
    assert_eq!(on("crashes", "2x2", "games"), 10.0);
    assert!((on("crashes", "2x2", "merit") - 100.0 / 3.0 * 10.0 / 40.0).abs() < 1e-9);
    assert_reason(&standings, "crashes", "withdrawn");

    assert!(on("picky", "3x3", "merit") == 0.0 && on("picky", "2x2", "merit") > 100.0);
    assert!((entrant(&standings, "picky")["merit"].as_f64().unwrap() - on("picky", "2x2", "merit") / 2.0).abs() < 1e-9);
    assert_reason(&standings, "picky", "it refuses 3x3: too narrow");
    assert_eq!(league.call("")["played"], 0);
}

#[test]
fn a_game_is_limited_even_if_no_flag_says_so() {
    let league = League::new();
    league.script("quick", "1", ":");
    league.call("--size 2 -n 1");
    assert_eq!(league.stored_lines("quick")[0]["game_timeout_ns"], 10_000_000_000u64);

    league.script("endless", "1", "sleep 1000");
    let standings = league.call("--move-timeout off --game-timeout 300ms");
    assert_reason(&standings, "endless", "faulted in 1 game on 2x2 (timeout)");
    assert_eq!(standings["played"], 2, "games under other limits must be played again");
}

#[test]
fn nothing_is_built_unless_the_call_says_so() {
    let league = League::new();
    let builds = || fs::read_to_string(league.path("builds")).unwrap_or_default().lines().count();
    league.script("made/source", "1", ":");
    league.write(
        "made/solver.toml",
        "run = ['./play']\nbuild = ['sh', '-c', 'echo made | tee -a ../../builds; cp source play']",
    );
    league.write("fails/solver.toml", "run = ['./play']\nbuild = ['sh', '-c', 'echo no compiler; false']");
    league.write("crate/Cargo.toml", "not a manifest");
    let standings = league.call("--size 2 -n 2");
    ["made", "fails", "crate"].iter().for_each(|name| assert_reason(&standings, name, "not built"));
    assert_eq!(builds(), 0);

    league.call("--build");
    let standings = league.call("");
    assert_eq!(names(&standings, "ranked"), "made");
    assert_reason(&standings, "fails", "its build failed");
    assert_eq!(read(&league.path("entries/.league/builds/fails.log")), "no compiler\n");
    assert_eq!(league.call("--build")["played"], 0);

    league.write("made/.DS_Store", "junk");
    league.script("made/source", "1", ":");
    assert_eq!(names(&league.call(""), "ranked"), "made", "the same files need no new build");

    league.script("made/source", "2", ":");
    assert_reason(&league.call(""), "made", "not built");
    assert_eq!(builds(), 1);
    assert_eq!(entrant(&league.call("--build --final"), "made")["version"], "2");
    assert_eq!(builds(), 2);
}

#[test]
fn a_crate_that_was_built_once_plays_the_final_without_another_build() {
    let league = League::new();
    league.arena("new entries/leaguer").exits(0);
    pin_versions(&league.path("entries/leaguer"));
    let built = share_builds(&mut league.command("--size 4 -n 3 --build --format json")).exits(0).json();
    let last = league.command("--final --format json").env("CARGO", "false").env("PATH", "").exits(0).json();
    assert_eq!([names(&built, "ranked"), names(&last, "ranked")], ["leaguer"; 2]);
    assert_eq!(entrant(&last, "leaguer")["identity"], entrant(&built, "leaguer")["identity"]);
}

#[test]
fn a_final_is_not_drawn_while_the_organisers_machine_keeps_an_entry_out() {
    let league = League::new();
    league.script("sound", "1", ":");
    league.script("needy/play", "1", ":");
    league.write("needy/solver.toml", r#"run = ["sh", "play"]"#);
    league.call("--size 2 -n 2");
    let refusal = league.command("--final").env("PATH", "/nowhere").exits(2).stderr;
    assert!(refusal.contains("needy has not changed") && refusal.contains("not on the PATH"), "{refusal}");
    let last = league.command("--final").exits(0).stdout;
    assert!(last.contains("Final standings") && !last.contains("final number 2"), "{last}");
}

#[test]
fn a_name_stays_text_in_every_format() {
    let league = League::new();
    league.script("=<b>|\x1b[2J,as=x", "<i>", ":");
    league.call("--size 2 -n 2 --site site");
    let printed = |format| league.command(&format!("--format {format}")).exits(0).stdout;
    assert!(printed("table").contains(r"=<b>|\u{1b}[2J,as=x"));
    assert!(printed("md").contains(r"| \=&lt;b&gt;\|\\u{1b}\[2J,as=x | 1 |"), "{}", printed("md"));
    let csv = printed("csv");
    assert!(
        csv.starts_with("name,status,rank,merit,low,high,") && csv.contains("\n\"'=<b>|\\u{1b}[2J,as=x\",ranked,1,")
    );
    assert!(printed("json").contains(r"=<b>|\u001b[2J,as=x"));
    for page in league.files("site").iter().filter(|file| file.extension().is_some_and(|ending| ending == "html")) {
        assert!(["=<b>", "<i>", "\x1b"].iter().all(|markup| !read(page).contains(markup)), "{page:?}");
    }
}

//! The state and the site as folders: what later calls make of them, and of damage.

use std::fs;
use std::io::Write;
use std::path::Path;

use serde_json::json;
use walkdir::WalkDir;

use super::{League, entrant, read};
use crate::fixtures::write;
use crate::support::Exits;

#[test]
fn more_games_or_boards_play_only_what_is_lacking() {
    let league = League::new();
    let played = |flags| league.call(flags)["played"].clone();
    let first = league.call("--size 4 -n 5 --with greedy");
    assert_eq!([played("-n 8"), played("--size 4,6,6x6"), played("--with greedy,random")], [3, 8, 16]);
    let fewer = league.call("--size 4 -n 5 --with greedy");
    assert_eq!([&fewer["played"], &fewer["entrants"]], [&json!(0), &first["entrants"]]);
    assert_eq!(league.call("--with none")["entrants"], json!([]));
    assert_eq!(read(&league.path("entries/.league/.gitignore")), "*\n");
}

#[test]
fn a_torn_line_is_played_again_and_worse_damage_is_named_without_the_seed() {
    let league = League::new();
    let first = league.call("--size 4 -n 5 --with greedy");
    let seed = league.stored_lines("")[0]["seed"].to_string();
    let games = league.files("entries/.league").into_iter().find(|file| file.ends_with("4x4.jsonl")).unwrap();
    league.arena("report --verify").arg(&games).exits(0);
    let text = read(&games);
    fs::write(&games, &text[..text.len() - 20]).unwrap();
    let again = league.call("");
    assert_eq!([&again["played"], &again["entrants"][0]["merit"]], [&json!(1), &first["entrants"][0]["merit"]]);

    write!(fs::File::options().append(true).open(&games).unwrap(), "{}", text.replace(&seed, "7")).unwrap();
    let state = league.path("entries/.league/state.json");
    let damaged_games = league.refusal("");
    fs::write(&state, read(&state).replace(&seed, &format!("\"{seed}\""))).unwrap();
    let damaged_state = league.refusal("");
    fs::remove_file(&state).unwrap();
    for (refusal, words) in [(damaged_games, "are damaged"), (damaged_state, "line"), (league.refusal(""), "missing")] {
        assert!(refusal.contains(words) && !refusal.contains(&seed), "{refusal}");
    }
}

#[test]
fn other_files_are_neither_replaced_nor_removed() {
    let league = League::new();
    write(league.path("mine/index.html"), "mine");
    assert!(league.refusal("--site mine").contains("index.html was not written by a league"));
    assert!(league.refusal("--state mine").contains("holds other files"));
    assert_eq!(league.files("mine").len(), 1);

    write(league.path("site/entries/greedy.html"), "mine");
    assert!(league.refusal("-n 1 --with greedy --site site").contains("greedy.html was not written by a league"));
    league.call("--with random --site site");
    league.call("--with none --site site");
    assert_eq!(league.files("site/entries"), [league.path("site/entries/greedy.html")]);
    assert_eq!(read(&league.path("site/entries/greedy.html")), "mine");
}

#[test]
fn a_published_final_is_not_replaced_by_another_leagues_pages() {
    let league = League::new();
    league.call("-n 1 --with greedy --state state --final --site site");
    let site = league.site();
    assert!(league.refusal("--site site").contains("shows the final of another league"));
    assert_eq!(league.site(), site);
}

#[test]
fn the_history_keeps_a_hand_in_that_was_no_solver() {
    let league = League::new();
    for _ in 0..2 {
        league.write("mine.so", "junk");
        league.call("--size 2 -n 1");
    }
    fs::remove_file(league.path("entries/mine.so")).unwrap();
    league.script("mine", "1", ":");
    let standings = league.call("--site site");
    let [junk, mended] = &standings["history"].as_array().unwrap()[..] else { panic!("{standings:#}") };
    assert!(junk["identity"] == "" && junk["until"].is_string() && mended["merit"].is_number());
    for page in ["site/history.html", "site/entries/mine.html"] {
        assert!(read(&league.path(page)).contains("It could not play: it is not a shared library"), "{page}");
    }
}

#[test]
fn the_history_has_the_merit_of_a_version_that_only_shards_played() {
    let league = League::new();
    league.script("mine", "1", ":");
    league.call("--size 2 -n 2 --shard 0/2");
    let merit = entrant(&league.call("--shard 1/2"), "mine")["merit"].clone();
    league.script("mine", "2", ":");
    let first = &league.call("")["history"][0];
    assert!(merit.is_f64() && first["merit"] == merit && first["version"] == "1", "{first}");
}

#[test]
fn bad_flags_are_refused_with_their_cause() {
    let league = League::new();
    for (flags, words) in [
        ("--with gredy", "greedy"),
        ("--size 6,1", "--size"),
        ("-n 1000001", "1000000"),
        ("--state entries", "--state must not be"),
        ("--final", "no entry can play a final"),
    ] {
        assert!(league.refusal(flags).contains(words), "{flags}");
    }
    assert!(league.arena("league nowhere").exits(2).stderr.contains("there is no folder nowhere"));
}

#[test]
fn the_states_of_versions_1_and_2_are_still_read() {
    assert_is_read("league-v1");
    assert_is_read("league-v2");
}

fn assert_is_read(fixture: &str) {
    let league = League::new();
    let frozen = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(fixture);
    for file in WalkDir::new(&frozen).into_iter().flatten().filter(|file| file.path().is_file()) {
        write(league.path("state").join(file.path().strip_prefix(&frozen).unwrap()), &read(file.path()));
    }
    let standings = league.call("--state state");
    let expected: serde_json::Value = serde_json::from_str(&read(&frozen.with_extension("json"))).unwrap();
    for (key, value) in expected.as_object().unwrap().iter().filter(|(key, _)| *key != "entrants") {
        assert_eq!(&standings[key], value, "{key}");
    }
    for (key, value) in entrant(&expected, "greedy").as_object().unwrap() {
        assert_eq!(&entrant(&standings, "greedy")[key], value, "{key}");
    }
}

//! `verify` passes what is honest, whatever faults it has, and names each forgery.

use std::fs;

use super::{League, read};
use crate::support::Exits;

fn with_final() -> League {
    let league = League::new();
    league.script("sound", "1", ":");
    league.script("withdrawn", "1", "exit 3");
    league.folder("dotted", ":");
    league.write("dotted/.gitignore", "*.log");
    league.copy("picky", &crate::fixtures::program("errant"));
    league.write("broken.so", "no library");
    league.call("--size 2,3 -n 12 --with greedy --final --site site");
    league
}

fn without_line(text: &str, number: usize) -> String {
    text.split_inclusive('\n').enumerate().filter(|&(place, _)| place != number).map(|(_, line)| line).collect()
}

#[test]
fn an_honest_final_is_verified_and_each_forgery_is_named() {
    let league = with_final();
    for path in ["site", "site/site.tar", "site/index.html", "site/results"] {
        let printed = league.arena(&format!("verify {path}")).exits(0).stdout;
        assert!(printed.starts_with("Verified: 104 games") && printed.contains("does not prove"), "{printed}");
    }

    let forge = |file: &str, change: &dyn Fn(&str) -> Option<String>, words: &str| {
        let path = league.path("site").join(file);
        let honest = read(&path);
        change(&honest).map_or_else(|| fs::remove_file(&path), |forged| fs::write(&path, forged)).unwrap();
        let printed = league.arena("verify site").exits(1).stdout;
        assert!(printed.contains(words) && printed.contains("Not verified"), "{file}: no {words:?} in {printed}");
        fs::write(path, honest).unwrap();
    };
    let replace = |file, old: &str, new: &str, words| forge(file, &|text| Some(text.replacen(old, new, 1)), words);
    let games = "results/2x2/sound.jsonl";
    replace(games, r#""score":3"#, r#""score":2"#, "game 0 of `sound` is false");
    replace(games, r#""sealed":true"#, r#""sealed":false"#, "were not sealed");
    replace(games, r#""memory_bytes":"#, r#""memory_bytes":1"#, "other limits");
    forge(games, &|text| Some(without_line(text, 4)), "Missing for sound: 1 of 12 games (3)");
    forge(games, &|text| Some(without_line(text, 12).replace(r#""games":12"#, r#""games":11"#)), "league's 12 games");
    forge(games, &|_| Some(read(&league.path("site/results/2x2/greedy.jsonl"))), "is not the sound of the standings");
    forge(games, &|_| Some("nonsense\n".into()), "sound.jsonl");
    forge(games, &|_| None, "the games of sound are missing");
    forge("results/2x2/withdrawn.jsonl", &|text| Some(without_line(text, 10)), "Missing for withdrawn");
    replace("league.json", r#""rank": 1,"#, r#""rank": 9,"#, "has `rank` 9, but the games give 1");
    replace("league.json", r#""refused": false"#, r#""refused": true"#, "the standings do not count these games");
    replace("league.json", r#""other_files": "sha256:"#, r#""other_files": "sha256:0"#, "is not the dotted");
    replace("league.json", r#""seed": "#, r#""seed": 1"#, "it has seed");
    replace("league.json", "{", "", "league.json");
    replace("index.html", r#""merit"><b>"#, r#""merit"><b>1"#, "index.html: it does not show");
    replace("board-3x3.html", r#""rank"><b>1"#, r#""rank"><b>2"#, "board-3x3.html: it does not show");
    forge(
        "index.html",
        &|text| Some(text.replace("is</small>", "is<bdi>me</bdi>").replace("are</small>", "<bdi>me")),
        "winner",
    );
}

#[test]
fn a_provisional_site_has_nothing_to_verify() {
    let league = League::new();
    league.call("--size 4 -n 1 --with greedy --site site");
    assert!(league.arena("verify site").exits(1).stdout.contains("the final is not over"));
    assert!(league.arena("verify .").exits(2).stderr.contains("name ./site itself"));
    assert!(league.arena("verify nowhere").exits(2).stderr.contains("cannot verify nowhere"));
}

#[test]
fn shards_are_merged_and_other_boards_are_checked_beside_them() {
    let league = League::new();
    for flags in ["--shard 0/2 --out a.jsonl", "--shard 1/2 --out b.jsonl", "--size 5 --max-moves 9 --out c.jsonl"] {
        league.arena(&format!("run greedy -n 6 {flags}")).exits(0);
    }
    assert!(league.arena("verify a.jsonl c.jsonl b.jsonl").exits(0).stdout.starts_with("Verified: 12 games"));
    assert!(league.arena("verify a.jsonl c.jsonl").exits(1).stdout.contains("Shards not included: 1/2"));
}

/// The fixture has the files that `verify` reads, as release 2 published them.
#[test]
fn a_site_of_release_2_is_verified() {
    let site = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/league-site-v1");
    assert!(crate::support::arena(["verify", site]).exits(0).stdout.contains("The final was won by safe."));
}

//! A released stock solver keeps its moves, and so does a program that was written against a release.

use sha2::{Digest, Sha256};

use super::recorded::{self, Scratch, json_values};
use crate::support::Exits;

/// Plays the games, and gives their digest as `games.txt` defines it.
fn digest(arguments: &str) -> String {
    let scratch = Scratch::new();
    scratch.arena(&format!("run {arguments} --move-timeout off --out games.jsonl")).exits(0);
    let mut games = json_values(&scratch.read("games.jsonl"));
    games.retain(|line| line.get("packed").is_some());
    games.sort_by_key(|game| game["game"].as_u64());

    let mut hasher = Sha256::new();
    for game in &games {
        let fields = ["game", "outcome", "cause", "score", "moves", "fatal", "packed"].map(|key| &game[key]);
        hasher.update(serde_json::to_string(&fields).unwrap());
    }
    hasher.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

fn assert_plays(recording: &str) {
    let recording = recorded::read(recording);
    let mut changed = recorded::rows(&recording);
    changed.retain(|(recorded, arguments)| digest(arguments) != *recorded);
    assert!(changed.is_empty(), "these runs no longer play the release's games: {changed:#?}");
}

#[test]
fn the_solvers_of_release_1_play_the_recorded_games() {
    assert_plays("release-1/games.txt");
}

#[test]
fn the_solvers_of_release_2_play_the_recorded_games() {
    assert_plays("release-2/games.txt");
}

//! What release 2 did where the system can seal: sealed runs, and leagues.

use std::fs;

use walkdir::WalkDir;

use super::commands::assert_exits_as_recorded;
use super::formats::{assert_keeps_columns, assert_prints, assert_saves};
use super::recorded::{self, Scratch};
use crate::support::Exits;

/// Holds `entries`, and their league's state twice: while it was `provisional`, and after its `final`.
fn with_league() -> Scratch {
    let (scratch, league) = (Scratch::new(), recorded::path("release-2/league"));
    for found in WalkDir::new(&league).min_depth(1).into_iter().map(Result::unwrap) {
        let copy = scratch.path().join(found.path().strip_prefix(&league).unwrap());
        if found.path().is_dir() { fs::create_dir(copy) } else { fs::copy(found.path(), copy).map(drop) }.unwrap();
    }
    scratch
}

#[test]
fn the_recorded_commands_exit_as_they_did() {
    let scratch = with_league();
    scratch.write("empty/README", "");
    assert_exits_as_recorded(&scratch, "release-2/statuses-sealed.txt");
}

#[test]
fn a_sealed_report_keeps_its_fields() {
    let run = "run greedy PROGRAM --sealed --seed 123456789012345 -n 5 --format json";
    assert_prints(&Scratch::new(), run, 0, "release-2/sealed.json", &["identity", "seconds_per_game"]);
}

/// The recordings say that no game was played.
#[test]
fn a_league_keeps_its_standings_and_plays_nothing_again() {
    let scratch = with_league();
    for state in ["provisional", "final"] {
        let league = format!("league entries --state {state} --format json");
        assert_prints(&scratch, &league, 0, &format!("release-2/league-{state}.json"), &[]);
    }
    let csv = scratch.arena("league entries --state final --format csv").exits(0).stdout;
    assert_keeps_columns(&csv, "release-2/league.csv");
}

/// It is the stock solver `safe`, as that release's `build --portable` made it.
#[test]
fn a_portable_plugin_plays_the_same_games_on_the_same_fuel() {
    assert_saves(
        &with_league(),
        "run entries/safe.wasm --size 5x4 -n 4 --fuel 20M --sealed",
        "release-2/portable.jsonl",
    );
}

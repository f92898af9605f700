//! Leagues under other rules than the classic ones.

use serde_json::{Value, json};

use super::{League, read};
use crate::fixtures::write;
use crate::support::Exits;

fn state_version(league: &League) -> Value {
    serde_json::from_str::<Value>(&read(&league.path("entries/.league/state.json"))).unwrap()["version"].take()
}

#[test]
fn other_rules_are_remembered_and_play_everybody_again() {
    let league = League::new();
    let classic = league.call("--size 4,6 -n 5 --with greedy");
    assert_eq!(state_version(&league), 1);
    assert!(league.refusal("--start-length 4").contains("does not fit a 4x4 board"));

    assert_eq!(league.call("--start corner --start-length 3 --stall 9")["played"], 10);
    assert_eq!(state_version(&league), 2);
    let standings = league.call("--max-moves 30 --site site");
    assert_eq!(standings["rules"], json!({"start": "corner", "start_length": 3, "reverse": "fatal", "max_moves": 30}));
    assert_eq!(standings["stall"], 9);
    assert!(league.site().contains("--stall 9 --start corner --start-length 3 --max-moves 30"));

    let back = league.call("--start random --start-length 1 --stall default --max-moves none");
    assert_eq!([&back["played"], &back["entrants"]], [&json!(0), &classic["entrants"]]);
    league.call("--final");
    assert!(league.refusal("--reverse allowed").contains("cannot change"));
}

#[test]
fn a_league_keeps_its_positions_and_publishes_them() {
    let league = League::new();
    let positions = "# first\n> R . .\n. . * .\n\n# second\n. . . .\nL < < .\n\n";
    write(league.path("mine.txt"), positions);
    assert!(league.refusal("--start mine.txt --size 4x2,6").contains("contradicts the size 6x6"));
    assert_eq!(league.call("--start mine.txt -n 4 --with greedy")["boards"], json!(["4x2"]));

    write(league.path("mine.txt"), "spoilt");
    assert_eq!(league.call("-n 6 --site site")["played"], 2);
    assert_eq!(read(&league.path("site/positions.txt")), positions);
    assert!(league.site().contains("--start positions.txt") && !league.site().contains("mine.txt"));
    league.call("--final --site site");
    league.arena("verify site").exits(0);
}

#[test]
fn a_new_league_plays_every_position_and_one_that_does_not_says_so() {
    let league = League::new();
    write(league.path("long.txt"), &"R .\n. .\n\n".repeat(2001));
    assert_eq!(league.call("--start long.txt --site site")["games"], 2001);
    assert!(!league.site().contains("cannot play all"));

    let note = "5 games cannot play all 2,001 positions, as --games 2001 would";
    assert!(league.command("-n 5 --site site").exits(0).stdout.contains(note));
    assert!(league.site().contains(note));
}

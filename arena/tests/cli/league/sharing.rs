//! Calls that run at once, in shards or not, and one that is interrupted.

use std::process::{Child, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use super::{League, assert_reason, names, read, wait_until};
use crate::support::Exits;

fn start(league: &League, flags: &str) -> Child {
    league.command(flags).args(["--format", "json"]).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap()
}

fn finish(call: Child, status: i32) -> Value {
    let output = call.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(status));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn calls_at_once_play_each_game_once() {
    let league = League::new();
    league.script("one", "1", ":");
    league.script("two", "1", "sleep 0.002");
    let shards = ["", "", "--shard 0/2", "--shard 0/2", "--shard 1/2", "--shard 1/3"];
    let calls = shards.map(|shard| start(&league, &format!("--size 2 -n 30 --site site {shard}")));
    let played = calls.map(|call| finish(call, 0)["played"].as_u64().unwrap());
    assert_eq!([played.iter().sum(), league.stored_games("")], [60, 60]);
    assert_eq!(names(&serde_json::from_str(&read(&league.path("site/league.json"))).unwrap(), "ranked"), "one two");
}

#[test]
fn shards_share_a_final_and_a_last_call_publishes_it() {
    let league = League::new();
    let flags = "--size 4,6 -n 10 --with greedy --final";
    let calls = [0, 1, 2].map(|shard| start(&league, &format!("{flags} --shard {shard}/3")));
    let shards = calls.map(|call| finish(call, 0));
    assert_eq!(shards.each_ref().map(|shard| shard["played"].clone()), [8, 6, 6]);
    assert!(shards.iter().all(|shard| shard["seed"].is_null()));

    let last = league.call("--site site");
    assert!(last["played"] == 0 && last["final"] == true);
    league.arena(&format!("run greedy --size 6 -n 10 --seed {} --out whole.jsonl", last["seed"])).exits(0);
    let merged = league.arena("report --verify site/results/6x6/greedy.jsonl whole.jsonl").exits(0);
    assert!(merged.stderr.contains("verified 10 games"));
    assert_eq!(read(&league.path("site/results/6x6/greedy.jsonl")).lines().count(), 11);
}

#[test]
fn the_site_shows_the_others_and_newcomers_while_a_slow_entry_plays_on() {
    let league = League::new();
    league.script("quick", "1", ":");
    league.script("slow", "1", "sleep 0.5");
    let call = start(&league, "--size 2 -n 500 --move-timeout 1m --game-timeout 1h --site site");
    wait_until(|| league.path("site/league.json").exists() && league.path("site/index.html").exists());
    league.script(".upload", "1", ":");
    std::fs::rename(league.path("entries/.upload"), league.path("entries/late")).unwrap();
    let published = || serde_json::from_str(&read(&league.path("site/league.json"))).unwrap();
    wait_until(|| names(&published(), "ranked") == "late quick");
    kill_process(Pid::from_child(&call), Signal::TERM).unwrap();
    for standings in [published(), finish(call, 130)] {
        assert_eq!([names(&standings, "ranked"), names(&standings, "unfinished")], ["late quick", "slow"]);
        assert_reason(&standings, "slow", "of 500 games");
    }
}

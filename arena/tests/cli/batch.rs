//! A game depends on the seed and the solver alone.

use std::process::Stdio;

use serde_json::json;

use crate::support::{Exits, arena, figures, played};

#[test]
fn the_first_three_solvers_play_as_published() {
    let solvers = ["random", "greedy", "shortest", "shortest,search=queue"];
    let published = [(6.32, 805.0), (22.52, 184.0), (28.19, 227.0), (28.19, 227.0)];
    // At this size the sampling error is under a quarter of the tolerance.
    let measured = figures(arena(["run", "-n", "15000"]).args(solvers));
    for (solver, (score, moves)) in measured.iter().zip(published) {
        let is_near = |field: &str, expected: f64| (solver[field].as_f64().unwrap() / expected - 1.0).abs() < 0.015;
        assert!(is_near("avg_score", score) && is_near("avg_moves", moves), "{solver}");
        assert_eq!(solver["wins"], 0);
    }
}

#[test]
fn figures_depend_on_neither_the_job_count_nor_the_company() {
    let run = |arguments: &str| figures(arena(["run", "-n", "700", "--size", "9x6"]).args(arguments.split(' ')));
    let together = run("-j 1");
    assert_eq!(run("-j 8"), together);
    assert_eq!(run("-j 3 shortest"), together[2..]);
    assert_eq!(run("greedy random"), [together[1].clone(), together[0].clone()]);
    assert_ne!(run("--seed 2"), together);
}

#[test]
fn a_recorded_game_pins_the_random_streams() {
    let (_, games) = played(&mut arena(["run", "random", "--size", "4x3", "--seed", "2026", "--game", "7"]), 0);
    let pinned = ["start", "heading", "fruits", "moves"].map(|field| games[0][field].clone());
    let fruits = json!([[2, 2], [3, 0], [2, 1], [1, 2], [0, 2], [0, 0], [2, 0], [3, 1], [2, 2]]);
    assert_eq!(pinned, [json!([1, 0]), json!("D"), fruits, json!("RRDLURDDLLLUURRRDDLULDLUURRDRU")]);
}

#[test]
fn solvers_share_each_start_and_first_fruit() {
    let (_, games) = played(&mut arena(["run", "random", "shortest", "-n", "50"]), 0);
    let of = |solver: &str| -> Vec<_> {
        let own = games.iter().filter(|game| game["solver"] == solver);
        own.map(|game| [&game["game"], &game["start"], &game["heading"], &game["fruits"][0]]).collect()
    };
    assert_eq!((of("random").len(), of("random")), (50, of("shortest")));
}

#[test]
fn a_game_stalls_at_exactly_the_limit() {
    let solver = &figures(&mut arena(["run", "random", "--size", "128", "--stall", "7", "-n", "20"]))[0];
    assert_eq!((&solver["stalled"], &solver["avg_moves"]), (&json!(20), &json!(7.0)));
}

#[test]
fn a_game_longer_than_the_journal_arrives_whole() {
    let folder = tempfile::tempdir().unwrap();
    let run = arena(["run", "hamiltonian", "--size", "60", "-n", "2", "-j", "1", "-o", "long.jsonl"]);
    let solver = &figures({ run }.current_dir(&folder))[0];
    assert!(solver["wins"] == 2 && solver["avg_moves"].as_f64().unwrap() > 2.5e6, "{solver}");
    arena(["report", "--verify", "long.jsonl"]).current_dir(&folder).exits(0);
}

#[test]
fn a_closed_stdout_is_no_error() {
    for arguments in [&["run", "-n", "10"][..], &["list"], &["completions", "bash"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(arena(arguments).stdout(Stdio::from(writer)).exits(0).stderr, "");
    }
}

#[test]
fn completions_offer_the_commands_and_flags() {
    for shell in ["bash", "zsh", "fish"] {
        let script = arena(["completions", shell]).exits(0).stdout;
        assert!(script.contains("replay") && script.contains("move-timeout"), "{shell}");
    }
}

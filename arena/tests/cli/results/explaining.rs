//! Merit, `report --why` and `run --profile`.

use super::*;
use crate::fixtures::plugin;

#[test]
fn the_average_merit_is_that_of_the_games() {
    let folder = Folder::new();
    let report = folder.figures("run safe --size 6x4 -n 40 -o file");
    let merit = |game: &Value| {
        let speed = if game["outcome"] == "won" { 23.0 * 10.0 / 3.0 / game["moves"].as_f64().unwrap() } else { 0.0 };
        100.0 * (game["score"].as_f64().unwrap() / 23.0 + speed)
    };
    let expected = folder.lines("file")[1..].iter().map(merit).sum::<f64>() / 40.0;
    assert!(report["solvers"][0]["wins"].as_u64().unwrap() > 0);
    assert!((report["solvers"][0]["avg_merit"].as_f64().unwrap() - expected).abs() < 1e-9);
}

#[test]
fn giving_up_is_told_from_being_trapped() {
    let folder = Folder::new();
    let table = folder.ok("run greedy -n 30 -o file").stdout;
    assert!(table.contains("trapped") && !table.contains("gave up"), "{table}");
    assert!(folder.read("file").contains(r#""cause":"gave-up""#));

    folder
        .edit_game("file", 4, |game| (game["score"], game["moves"], game["packed"]) = (0.into(), 0.into(), "".into()));
    folder.write("reversed", &folder.read("file").lines().rev().map(|line| format!("{line}\n")).collect::<String>());
    for arguments in ["report file", "report reversed file", "run greedy -n 30 -o file --resume"] {
        let solver = &folder.figures(arguments)["solvers"][0];
        assert_eq!([&solver["trapped"], &solver["causes"]["gave-up"]], [29, 30], "{arguments}");
    }
    assert!(folder.ok("report file").stdout.contains("trapped  gave up"));
    assert!(folder.ok("replay file --game 4 --format text").stdout.contains("Gave up after 0 moves"));
    assert!(folder.ok("replay file --game 5 --format text").stdout.contains("Trapped after"));
    assert_eq!(folder.figures("report file --why")["solvers"][0]["why"]["gave_up"]["worst"][0]["game"], 4);
}

#[test]
fn why_gives_the_lengths_of_each_kind_of_loss_and_its_worst_games() {
    let folder = Folder::new();
    folder.ok("run shortest hamiltonian -n 41 -o file");
    let games = folder.lines("file").into_iter().filter(|line| line["solver"] == "shortest");
    let mut lengths: Vec<_> = games.map(|game| game["score"].as_u64().unwrap() + 1).collect();
    lengths.sort_unstable();

    let report = folder.figures("report file --why");
    let trapped = &report["solvers"][0]["why"]["trapped"];
    let figures = ["games", "shortest", "median", "longest"].map(|key| trapped[key].as_u64().unwrap());
    assert_eq!(figures, [41, lengths[0], lengths[20], lengths[40]]);
    assert!(report["solvers"][1]["why"].as_object().unwrap().values().all(|kind| kind["games"] == 0));

    let command = trapped["worst"][0]["command"].as_str().unwrap().strip_prefix("snake-arena ").unwrap();
    let worst = folder.ok(&format!("{command} --format json")).json();
    assert_eq!(worst["score"], lengths[0] - 1);
    let last_in_reach = format!("last in reach at move {}.", worst["tail_in_reach"].as_u64().unwrap() + 1);
    assert!(folder.ok(&format!("{command} --format text")).stdout.contains(&last_in_reach));
    for format in ["table", "md", "html"] {
        let printed = folder.ok(&format!("report file --why --format {format}")).stdout;
        for words in ["Why shortest lost 41 of 41 games", "trapped with no legal move", "lost none", command] {
            assert!(printed.contains(words), "{words}: {printed}");
        }
    }
}

#[test]
fn a_profile_counts_every_call_and_places_the_longest() {
    let folder = Folder::new();
    fs::copy(plugin("unruly"), folder.path("unruly.so")).unwrap();
    let report = folder.figures("run ./unruly.so hamiltonian --size 4 -n 20 --profile -o file");
    for solver in report["solvers"].as_array().unwrap() {
        let games: Vec<_> = folder.lines("file").into_iter().filter(|line| line["solver"] == solver["name"]).collect();
        let calls = |game: &Value| game["moves"].as_u64().unwrap() + u64::from(game["outcome"] == "died");
        let profile = &solver["profile"];
        assert_eq!(profile["calls"], games.iter().map(calls).sum::<u64>());
        let times = ["median_seconds", "p99_seconds", "longest_seconds"].map(|key| profile[key].as_f64().unwrap());
        assert!(times.is_sorted(), "{profile}");
        let longest = games.iter().find(|game| game["game"] == profile["longest_game"]).unwrap();
        assert!((1..=calls(longest)).contains(&profile["longest_move"].as_u64().unwrap()), "{profile}");
    }
    for format in ["table", "md", "html"] {
        assert!(folder.ok(&format!("run greedy -n 2 --profile --format {format}")).stdout.contains("99th percentile"));
    }
    assert_eq!(folder.figures("run greedy -n 2")["solvers"][0].get("profile"), None);
}

//! `run --baseline`.

use super::*;
use crate::fixtures::plugin;

/// The gate of a run that exits with `status`, less the times.
#[track_caller]
fn gate(folder: &Folder, arguments: &str, status: i32) -> Value {
    let mut gate = folder.arena(&format!("run {arguments} --format json")).exits(status).json()["gate"].take();
    for solver in gate["solvers"].as_array_mut().unwrap() {
        *solver = without(solver.take(), "time_ratio");
    }
    gate
}

#[test]
fn a_better_solver_passes_and_a_worse_one_fails_as_soon_as_that_is_known() {
    let folder = Folder::new();
    let one_job = gate(&folder, "shortest random --baseline greedy -j 1", 3);
    assert_eq!(gate(&folder, "shortest random --baseline greedy -j 4", 3), one_job);
    for (solver, verdict) in one_job["solvers"].as_array().unwrap().iter().zip(["passed", "worse"]) {
        assert!(solver["verdict"] == verdict && solver["games"].as_u64().unwrap() < 200, "{solver}");
    }
    assert_eq!(gate(&folder, "shortest --baseline greedy", 0)["passed"], true);
    assert_eq!(gate(&folder, "greedy --baseline shortest --margin 10", 0)["passed"], true);
}

#[test]
fn a_pair_that_the_gate_has_answered_is_not_called_undecided() {
    let folder = Folder::new();
    let alone = folder.ok("run safe --baseline greedy").stdout;
    assert!(alone.contains("Gate passed") && !alone.contains("Ranking") && !alone.contains("undecided"), "{alone}");
    let among = folder.ok("run safe hamiltonian --baseline greedy").stdout;
    assert!(among.contains("Ranking") && among.contains("safe against greedy is left to the gate"), "{among}");
}

#[test]
fn a_build_that_plays_the_same_games_passes_with_as_many_as_it_is_told_to_play() {
    let folder = Folder::new();
    fs::copy(plugin("solver-greedy"), folder.path("new.so")).unwrap();
    let printed = folder.arena("run ./new.so --baseline greedy -n 20").exits(3).stdout;
    assert!(printed.contains("greedy#1 is ./new.so"), "{printed}");
    let games = printed.split_once("(--games ").unwrap().1.split_once(')').unwrap().0;
    assert!(folder.ok(&format!("run ./new.so --baseline greedy -n {games}")).stdout.contains("Gate passed"));
    folder.ok("run ./new.so --baseline ./new.so -n 20 --margin 0");
}

#[test]
fn a_solver_that_is_well_behind_is_told_how_few_games_would_prove_it() {
    let folder = Folder::new();
    folder.ok("run shortest -n 40 -o main");
    let printed = folder.arena("run greedy --baseline main").exits(3).stdout;
    assert!(printed.contains("That is more than the margin") && !printed.contains("too few"), "{printed}");
    let games = gate(&folder, "greedy --baseline main", 3)["solvers"][0]["games_to_fail"].as_u64().unwrap();
    assert!(games < 500 && printed.contains(&format!("(--games {games})")), "{printed}");
    assert_eq!(gate(&folder, &format!("greedy --baseline shortest -n {games}"), 3)["solvers"][0]["verdict"], "worse");
}

#[test]
fn a_results_file_is_as_good_a_baseline_as_its_solver() {
    let folder = Folder::new();
    folder.ok("run shortest -n 400 -o main");
    let live = gate(&folder, "greedy --baseline shortest -n 400 -o games", 3);
    let games = folder.games(&["games"]);
    for flag in ["--force", "--resume"] {
        assert_eq!(gate(&folder, &format!("greedy --baseline main -o games {flag}"), 3), live);
        assert_eq!(folder.games(&["games"]), games);
    }
    assert_eq!(folder.figures("report games --verify")["missing"], 0);

    folder.ok("run shortest -n 5 -o few");
    assert!(folder.arena("run astar --baseline few --margin 9").exits(3).stdout.contains("file has only 5"));
    folder.refuses("run greedy --baseline main --seed 2", &["--seed 1"]);
    folder.refuses("run greedy --baseline games", &["2 solvers"]);
    folder.refuses("run greedy --baseline main -o ./main --force", &["also --out"]);
    assert_eq!(folder.games(&["main"]).len(), 400);
}

#[test]
fn the_games_that_lost_most_come_with_commands_that_show_them() {
    let folder = Folder::new();
    folder.ok("run shortest -n 300 -o main");
    for flags in ["--baseline shortest", "--baseline shortest -o file", "--baseline main -o other"] {
        let worst = gate(&folder, &format!("greedy,as=-new {flags}"), 3)["solvers"][0]["worst"].take();
        assert!(worst[0]["loss"].as_f64() >= worst[2]["loss"].as_f64());
        let command = worst[0]["command"].as_str().unwrap().strip_prefix("snake-arena ").unwrap();
        let shown = folder.ok(&format!("{command} --format json")).stdout;
        let score = |line| serde_json::from_str::<Value>(line).unwrap()["score"].as_f64().unwrap();
        let scores: Vec<_> = shown.lines().map(score).collect();
        assert!(((scores[1] - scores[0]) / 0.99 - worst[0]["loss"].as_f64().unwrap()).abs() < 1e-9, "{worst}");
    }
    for format in ["table", "md", "html"] {
        let printed = folder.arena(&format!("run greedy --baseline main --format {format}")).exits(3).stdout;
        assert!(printed.contains("Gate failed") && printed.contains("times as long"), "{printed}");
    }
}

#[test]
fn only_the_baseline_may_fault() {
    let folder = Folder::new();
    fs::copy(plugin("unruly"), folder.path("unruly.so")).unwrap();
    folder.ok("run greedy --baseline ./unruly.so,do=panic,one-in=9");
    folder.arena("run ./unruly.so,do=panic,one-in=3 --baseline random --margin 20").exits(1);
    assert!(folder.arena("run ./unruly.so,do=panic --baseline random").exits(3).stdout.contains("withdrawn for"));
}

#[test]
fn games_cut_from_the_end_of_one_gated_solver_are_missing() {
    let folder = Folder::new();
    let games = gate(&folder, "greedy --baseline shortest -o games", 3)["solvers"][0]["games"].as_u64().unwrap();
    let is_kept = |line: &&str| {
        let line: Value = serde_json::from_str(line).unwrap();
        line["solver"] != "greedy" || line["game"].as_u64() < Some(3)
    };
    let text = fs::read_to_string(folder.path("games")).unwrap();
    fs::write(folder.path("cut"), text.lines().filter(is_kept).collect::<Vec<_>>().join("\n")).unwrap();
    assert_eq!(folder.figures("report cut --verify")["missing"], games - 3);
}

#[test]
fn a_resumed_gate_refuses_another_recording_of_its_baseline() {
    let folder = Folder::new();
    fs::copy(plugin("changeable"), folder.path("mine.so")).unwrap();
    folder.ok("run ./mine.so -n 30 -o before");
    folder.arena("run ./mine.so -n 30 -o after").env("CHANGEABLE", "9").exits(0);
    folder.arena("run random --baseline before -n 3 -o games").exits(3);
    folder.refuses("run random --baseline after -o games --resume", &["cannot resume", "baseline"]);
    assert_eq!(folder.games(&["games"]).len(), 6);
}

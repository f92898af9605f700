//! `report --per-game` and `--by-board`, and the medians and deviations.

use std::process::Stdio;

use super::*;
use crate::fixtures::plugin;

fn two_boards() -> Folder {
    let folder = Folder::new();
    folder.ok("run greedy hamiltonian --size 6 -n 9 --shard 0/2 -o a");
    folder.ok("run greedy hamiltonian --size 6 -n 9 --shard 1/2 -o b");
    folder.ok("run hamiltonian random,as==1+1 --size 4x2 -n 4 --seed 7 -o small");
    folder
}

fn cells(csv: &str) -> Vec<Vec<&str>> {
    csv.lines().map(|line| line.split(',').collect()).collect()
}

#[test]
fn the_games_rows_add_up_to_the_reports_figures() {
    let folder = two_boards();
    let csv = folder.ok("report a small b a --per-game").stdout;
    assert!(csv.starts_with("solver,width,height,seed,game,outcome,cause,score,moves,merit,seconds\n"));
    let rows = cells(&csv);
    assert_eq!(rows.len(), 1 + 2 * 4 + 2 * 9);
    assert_eq!(rows[1][..8], ["hamiltonian", "4", "2", "7", "0", "won", "", "7"]);
    assert_eq!(rows[5][0], "'=1+1");

    let report = folder.figures("report a b");
    for (solver, column, name) in [(0, 7, "score"), (1, 8, "moves_per_win"), (1, 9, "merit")] {
        let figures = &report["solvers"][solver];
        let own = rows.iter().filter(|row| figures["name"] == row[0] && row[1] == "6");
        let mut values: Vec<f64> = own.map(|row| row[column].parse().unwrap()).collect();
        values.sort_by(f64::total_cmp);
        let mean = values.iter().sum::<f64>() / 9.0;
        let deviation = (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / 8.0).sqrt();
        let expected =
            if name == "merit" { vec![("avg", mean)] } else { vec![("median", values[4]), ("sd", deviation)] };
        for (kind, value) in expected {
            assert!((figures[format!("{kind}_{name}")].as_f64().unwrap() - value).abs() < 1e-9, "{kind}_{name}");
        }
    }
    assert_eq!(report["solvers"][0]["median_moves_per_win"], Value::Null);
}

#[test]
fn games_come_as_json_lines_and_from_a_pipe_and_any_seed() {
    let folder = two_boards();
    folder.ok("run greedy --size 6 -n 2 --seed 2 -o other");
    let mut command = folder.arena("report - other --per-game --verify --format json");
    let printed = command.stdin(fs::File::open(folder.path("a")).unwrap()).exits(0);
    let seeds = printed.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["seed"].take());
    assert_eq!(seeds.collect::<Vec<_>>(), [vec![1; 10], vec![2; 2]].concat());
    assert!(printed.stderr.contains("verified 12 games") && printed.stderr.contains("6×6: Missing"), "{printed:?}");
    folder.refuses("report a other --by-board", &["other", "seed 2"]);
    folder.refuses("report a --per-game --format md", &["csv or json"]);
    folder.refuses("report a --by-board --format html", &["one board"]);
}

#[test]
fn a_reader_may_leave_before_the_last_game() {
    let folder = Folder::new();
    folder.ok("run greedy --size 2 -n 5000 -o games");
    let mut report = folder.arena("report games --per-game").stdout(Stdio::piped()).spawn().unwrap();
    drop(report.stdout.take());
    assert!(report.wait().unwrap().success());
}

#[test]
fn one_table_holds_every_board_in_each_format() {
    let folder = two_boards();
    let by_board = |format: &str| folder.ok(&format!("report a small b --by-board --format {format}"));
    let json = by_board("json").json();
    assert_eq!([&json["boards"][0]["seed"], &json["boards"][1]["width"]], [7, 6]);
    let mut greedy = json["solvers"][2]["boards"].clone();
    assert_eq!(greedy.get("4x2"), None);
    assert_eq!(without(greedy["6x6"].take(), "seconds_per_game"), folder.figures("report a b")["solvers"][0]);

    let csv = by_board("csv").stdout;
    let rows = cells(&csv);
    for (row, solver) in rows[1..].iter().zip(json["solvers"].as_array().unwrap()) {
        for (heading, cell) in rows[0].iter().zip(row).skip(1) {
            let (figure, board) = heading.rsplit_once('_').unwrap();
            let expected = solver["boards"][board][figure].as_f64();
            assert_eq!(cell.parse::<f64>().ok().map(|it| it as f32), expected.map(|it| it as f32), "{heading}");
        }
    }

    let score = json["solvers"][2]["boards"]["6x6"]["avg_score"].as_f64().unwrap();
    assert!(by_board("md").stdout.contains(&format!("| greedy | - | - | - | {score:.1} | 0% |")));
    let table = unwrapped(&by_board("table").stdout);
    assert!(table.contains("hamiltonian 7.0 100%") && table.ends_with("4×2: 4 games, seed 7. 6×6: 9 games, seed 1."));
}

#[test]
fn different_solvers_of_one_name_keep_their_own_rows() {
    let folder = Folder::new();
    folder.ok("run greedy,as=mine --size 4 -n 2 -o a");
    folder.ok("run random,as=mine --size 6 -n 2 -o b");
    for flags in ["--per-game", "--by-board"] {
        let printed = folder.ok(&format!("report a b {flags}")).stdout;
        assert!(printed.contains("mine#1") && printed.contains("mine#2"), "{printed}");
    }
}

#[test]
fn a_withdrawn_solver_is_named_and_has_only_its_counted_games() {
    let folder = Folder::new();
    fs::copy(plugin("unruly"), folder.path("unruly.so")).unwrap();
    for shard in [0, 1] {
        folder.arena(&format!("run ./unruly.so,do=panic -n 40 --shard {shard}/2 -o {shard}")).exits(1);
    }
    assert_eq!(folder.arena("report 0 1 --per-game").exits(1).stdout.lines().count(), 11);
    assert!(folder.arena("report 0 1 --by-board").exits(1).stdout.contains("withdrawn after game 9"));
}

//! `--start FILE` and the `positions` command.

use std::fs;

use serde_json::{Value, json};
use solver_api::Position;

use crate::fixtures::plugin;
use crate::programs::errant;
use crate::results::Folder;
use crate::support::Exits;

/// A fruit in a dead end, a position without a fruit, a snake that faces the wall, and one that is trapped.
const SUITE: &str = "\
# <b>dead end\u{1b}[2J
* U . .
> ^ . .
^ < < .

. . . .
> > R .
. . . .

# wall
. . . R
. . . .
* . . .

# trapped
L < . .
> ^ . .
^ < * .
";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("suite", SUITE);
    folder
}

fn games(folder: &Folder, file: &str) -> Vec<Value> {
    let lines = folder.ok(&format!("replay {file} --game all --format json")).stdout;
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The name and the position of each diagram that `positions` wrote.
fn parts(text: &str) -> Vec<(&str, Position)> {
    let parts = text.split_terminator("\n\n").map(|part| part.split_once('\n').unwrap());
    parts.map(|(comment, diagram)| (&comment[2..], diagram.parse().unwrap())).collect()
}

#[test]
fn the_games_take_the_positions_in_turn_and_the_results_need_no_other_file() {
    let folder = folder();
    let report = folder.figures("run shortest -n 40 --start suite -o file");
    fs::remove_file(folder.path("suite")).unwrap();
    assert_eq!(folder.figures("report file --verify"), report);
    assert_eq!(report["rules"], json!({"start": "suite", "start_length": null, "reverse": "fatal", "max_moves": null}));
    assert_eq!(folder.ok("report file --by-board --format json").json()["boards"][0]["rules"], report["rules"]);

    let games = games(&folder, "file");
    let solver = &report["solvers"][0];
    let mut all_merit = 0.0;
    let expected = [
        ("<b>dead end\u{1b}[2J", 6, Some([0, 0])),
        ("1", 3, None),
        ("wall", 1, Some([0, 2])),
        ("trapped", 6, Some([2, 2])),
    ];
    for (number, (name, length, fruit)) in expected.into_iter().enumerate() {
        let own: Vec<_> = games.iter().skip(number).step_by(4).collect();
        assert!(own.iter().all(|game| game["position"] == name && game["body"].as_array().unwrap().len() == length));
        assert_eq!(own.iter().all(|game| game["fruits"][0] == own[0]["fruits"][0]), fruit.is_some());
        assert!(fruit.is_none_or(|fruit| own[0]["fruits"][0] == json!(fruit)));

        let to_eat = (12 - length) as f64;
        let merit = |game: &&Value| {
            let moves = game["moves"].as_str().unwrap().len() as f64;
            let bonus = if game["outcome"] == "won" { to_eat * 7.0 / 3.0 / moves } else { 0.0 };
            100.0 * ((game["score"].as_f64().unwrap() + 1.0 - length as f64) / to_eat + bonus)
        };
        let merit = own.iter().map(merit).sum::<f64>() / 10.0;
        let wins = own.iter().filter(|game| game["outcome"] == "won").count();
        let figures = &solver["by_position"][number];
        assert_eq!([&figures["name"], &figures["games"], &figures["wins"]], [&json!(name), &json!(10), &json!(wins)]);
        assert!((figures["avg_merit"].as_f64().unwrap() - merit).abs() < 1e-9, "{figures} {merit}");
        all_merit += merit / 4.0;
    }
    assert!((solver["avg_merit"].as_f64().unwrap() - all_merit).abs() < 1e-9);
}

#[test]
fn every_kind_of_solver_and_every_command_plays_them() {
    let folder = folder();
    let play = |solver: &str, flags: &str| {
        folder.arena(&format!("run -n 12 --start suite -o file --force{flags}")).arg(format!("{solver},as=x")).exits(0);
        games(&folder, "file")
    };
    let expected = play("greedy", "");
    for solver in [plugin("solver-greedy"), errant("ahead=false"), errant("ahead=true")] {
        assert_eq!(play(&solver, ""), expected, "{solver}");
        if cfg!(all(target_os = "linux", not(feature = "test-generic-os"))) {
            assert_eq!(play(&solver, " --sealed"), expected, "{solver}");
        }
    }
    assert_eq!(folder.ok("watch greedy,as=x --start suite --game 6 --format json").json(), expected[6]);
    assert!(folder.ok("check greedy --start suite").stdout.contains("plays 1 of the 1 tried"));
    assert!(folder.ok("tune shortest regen=tick,fruit --start suite --budget 400").stdout.contains("from 4 positions"));
    let gate = folder.arena("run random --baseline safe --start suite --format json").exits(3).json();
    assert_eq!(gate["gate"]["solvers"][0]["games"].as_u64().unwrap() % 4, 0);
}

#[test]
fn a_report_shows_the_hardest_positions_and_their_names_stay_text() {
    let folder = folder();
    folder.ok("run safe shortest -n 40 --start suite -o file");
    let text = folder.ok("report file").stdout;
    let (_, hardest) = text.split_once("The hardest positions\n").unwrap();
    assert!(hardest.starts_with("  “trapped”: "), "{text}");
    assert!(hardest.lines().nth(1).unwrap().ends_with("--game 3"), "{text}");
    assert!(text.contains("safe has more merit than shortest from") && text.contains("about these positions alone"));
    for format in ["table", "md", "html"] {
        let shown = folder.ok(&format!("report file --format {format}")).stdout;
        assert!(shown.contains("dead end") && !shown.contains('\u{1b}'), "{shown}");
        assert!(format == "table" || !shown.contains("<b>dead"));
    }
    assert!(folder.ok("run safe -n 4 --start suite").stdout.contains("watch safe --game 3 --size 4x3 --start suite"));
    assert!(folder.ok("run safe -n 6 --start suite").stdout.contains("as --games 8 would"));
}

#[test]
fn too_few_games_for_the_positions_are_pointed_out() {
    let folder = folder();
    let report = folder.ok("run safe -n 3 --start suite").stdout;
    assert!(report.contains("3 games cannot play all 4 positions, as --games 4 would"), "{report}");

    folder.write("long", &[SUITE; 2].join("\n"));
    let tune = |budget| folder.ok(&format!("tune shortest regen=tick,fruit --start long --budget {budget}")).stderr;
    assert!(tune(79).contains("only 7 of the 8 positions; --budget 80 would play all"));
    assert!(!tune(80).contains("positions"));
}

#[test]
fn tune_names_its_games_in_json() {
    let result = folder().ok("tune shortest regen=tick,fruit --start suite --seed 7 --budget 50 --format json").json();
    assert_eq!(["width", "height", "seed", "stall"].map(|field| result[field].as_u64()), [4, 3, 7, 600].map(Some));
    assert_eq!(result["rules"], json!({"start": "suite", "start_length": null, "reverse": "fatal", "max_moves": null}));
}

#[test]
fn a_file_that_is_bad_or_contradicted_is_refused() {
    let folder = folder();
    folder.ok("run greedy -n 4 --start suite --size 4x3 -o file");
    folder.write("ragged", &SUITE.replace("> > R .", "> > R"));
    folder.write("huge", &"#".repeat(9 << 20));
    fs::write(folder.path("latin"), b"R .\n. .\n# caf\xe9").unwrap();
    for (flags, words) in [
        ("ragged", "line 7: bad diagram"),
        ("huge", "at most 8 MiB"),
        ("latin", "line 3 is not text"),
        ("file", "it is a results file"),
        ("suite --size 10", "on a 4x3 board, which contradicts the size 10x10"),
        ("suite --start-length 6", "`1` of suite has length 3"),
    ] {
        folder.refuses(&format!("run greedy --start {flags}"), &[words]);
    }
    folder.write("suite", &SUITE.replace("> > R", ". > R"));
    folder.refuses("run greedy --start suite -o file --resume", &["other positions"]);
}

#[test]
fn a_file_in_utf_16_gives_the_same_games() {
    let folder = folder();
    folder.ok("run greedy -n 4 --start suite -o file");
    let windows = format!("\u{feff}{}", SUITE.replace('\n', "\r\n"));
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        fs::write(folder.path("resaved"), windows.encode_utf16().flat_map(order).collect::<Vec<_>>()).unwrap();
        folder.ok("run greedy -n 4 --start resaved -o again --force");
        assert_eq!(games(&folder, "again"), games(&folder, "file"));
    }
}

#[test]
fn positions_are_those_of_the_post_mortem_worst_first_and_once_each() {
    let folder = Folder::new();
    folder.ok("run shortest safe --size 5x4 -n 80 -o file");
    for (solver, back) in [("shortest", 0), ("safe", 0), ("shortest", 3)] {
        let games = games(&folder, &format!("file --solver {solver}"));
        let text = folder.ok(&format!("positions file --solver {solver} --back {back}")).stdout;
        let (mut scores, mut diagrams) = (Vec::new(), Vec::new());
        for (name, position) in parts(&text) {
            let numbers: Vec<u64> = name.split([' ', ',']).flat_map(str::parse).collect();
            let (game, made) = (&games[numbers[0] as usize], numbers[1] - 1);
            let points = [&game["tail_in_reach"], &game["escape"]["at"], &game["loop"]["at"]];
            let point = points.into_iter().filter_map(Value::as_u64).min();
            assert!(name.starts_with(solver) && point.is_none_or(|point| made == point.saturating_sub(back)), "{name}");
            assert_eq!(position.to_string(), crate::replay::position_after(game, made as usize).to_string());
            scores.push(game["score"].as_u64());
            diagrams.push(position.to_string());
        }
        diagrams.sort();
        assert!(scores.len() > 2 && scores.is_sorted() && diagrams.windows(2).all(|pair| pair[0] != pair[1]));
    }
}

#[test]
fn positions_says_what_it_left_out_and_replaces_nothing_unasked() {
    let folder = folder();
    folder.write("two", SUITE.split("\n\n").step_by(3).collect::<Vec<_>>().join("\n\n").as_str());
    folder.ok("run greedy --start two -n 10 -o file");
    let told = folder.ok("positions file -o hard").stderr;
    assert!(told.contains("took 1 position from 10 games not won; 5 gave none; 4 gave a duplicate"), "{told}");
    assert!(told.contains("snake-arena run greedy --start hard"), "{told}");
    folder.ok("run safe --start hard -n 2");

    folder.refuses("positions file -o hard", &["--force"]);
    folder.refuses("positions file -o file --force", &["holds results"]);
    folder.ok("run hamiltonian --size 4 -n 2 -o won");
    folder.refuses("positions won -o hard --force", &["no game was lost"]);
    folder.ok("run greedy --max-moves 5 -n 2 -o capped");
    folder.refuses("positions capped -o hard --force", &["took no position", "capped"]);
    folder.refuses("run greedy --start hard -o ./hard --force", &["--start is also --out"]);
    folder.refuses("watch greedy --start hard -o hard --force", &["--start is also --out"]);
    assert_eq!(parts(&folder.read("hard")).len(), 1);
}

#[test]
fn replay_offers_them_and_prints_one_for_a_solver_that_is_not_in_rust() {
    let folder = Folder::new();
    folder.arena("run -n 3 -o file").arg(errant("as=x")).exits(0);
    let shown = folder.ok("replay file --solver x --format text");
    assert!(shown.stderr.contains("snake-arena positions file --solver x"), "{shown:?}");
    assert!(!shown.stdout.contains("let position"));
    folder.write("pasted", &shown.stdout[shown.stdout.find("    # x, game").unwrap()..]);
    let worst = folder.ok("replay file --format json").json();
    let again = folder.ok("watch greedy --start pasted --format json").json();
    let position = crate::replay::position_after(&worst, worst["escape"]["at"].as_u64().unwrap() as usize);
    let body: Vec<_> = position.view().body().iter().map(|tile| [tile.x, tile.y]).collect();
    assert_eq!(again["body"], json!(body));
}

#[test]
fn the_example_is_what_its_commands_write() {
    let example = fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/hard.txt")).unwrap();
    let (preface, positions) = example.split_once("\n\n").unwrap();
    let folder = Folder::new();
    let commands = preface.lines().filter_map(|line| line.strip_prefix("#     snake-arena "));
    let printed: Vec<_> = commands.map(|command| folder.ok(command).stdout).collect();
    assert_eq!(printed[1].trim_end(), positions.trim_end());
}

//! `replay` and `watch` without a terminal.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use solver_api::{Direction, Position, Step, Tile};
use tempfile::TempDir;

use crate::fixtures::plugin;
use crate::support::{Exits, Finished, arena, played};

/// A folder whose `games.jsonl` holds the batch that `arguments` describe.
pub fn batch(arguments: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    run_in(folder.path(), &format!("run -j 1 --out games.jsonl {arguments}"), 0);
    folder
}

/// Adds a point to the score of game 1.
pub fn falsify(folder: &Path) {
    let path = folder.join("games.jsonl");
    let mut lines = lines(&fs::read_to_string(&path).unwrap());
    let game = lines.iter_mut().find(|line| line["game"] == 1).unwrap();
    game["score"] = json!(game["score"].as_u64().unwrap() + 1);
    fs::write(path, lines.iter().map(|line| format!("{line}\n")).collect::<String>()).unwrap();
}

#[track_caller]
pub fn run_in(folder: &Path, arguments: &str, status: i32) -> Finished {
    arena(arguments.split_whitespace()).current_dir(folder).exits(status)
}

#[track_caller]
fn replay(folder: &TempDir, arguments: &str, status: i32) -> Finished {
    run_in(folder.path(), &format!("replay games.jsonl {arguments}"), status)
}

fn lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn tile(pair: &Value) -> Tile {
    Tile::new(pair[0].as_i64().unwrap() as i32, pair[1].as_i64().unwrap() as i32)
}

fn directions(letters: &Value) -> Vec<Direction> {
    letters.as_str().unwrap().chars().map(|letter| Direction::from_letter(letter).unwrap()).collect()
}

/// Plays legal moves that meet the first of `fruits`, and gives the rest.
fn play<'a>(position: &mut Position, moves: &[Direction], fruits: &'a Value) -> &'a [Value] {
    let mut fruits = fruits.as_array().unwrap().iter();
    assert!(position.place_fruit(tile(fruits.next().unwrap())));
    for &direction in moves {
        if position.advance(direction).unwrap() == Step::Ate && !position.is_won() {
            assert!(position.place_fruit(tile(fruits.next().unwrap())));
        }
    }
    fruits.as_slice()
}

/// The position after `made` moves, from a line of JSON alone.
pub fn position_after(game: &Value, made: usize) -> Position {
    let [width, height] = ["width", "height"].map(|side| game[side].as_u64().unwrap() as usize);
    let (mut rows, start) = (vec![vec!["."; width]; height], tile(&game["start"]));
    rows[start.y as usize][start.x as usize] = game["heading"].as_str().unwrap();
    let mut position = rows.iter().map(|row| row.concat() + "\n").collect::<String>().parse().unwrap();
    let moves = directions(&game["moves"]);
    let unused = play(&mut position, &moves[..made], &game["fruits"]);
    assert!(made < moves.len() || unused.is_empty());
    position
}

#[test]
fn each_line_of_json_holds_a_whole_game_and_a_death_has_its_escape() {
    let folder = batch("random greedy hamiltonian -n 40 --size 6x4");
    let games = lines(&replay(&folder, "--game all --format json", 0).stdout);
    assert_eq!(games.len(), 120);
    assert!(["won", "died"].iter().all(|outcome| games.iter().any(|game| game["outcome"] == *outcome)));
    for game in games {
        let end = position_after(&game, directions(&game["moves"]).len());
        assert_eq!((json!(end.score()), end.is_won()), (game["score"].clone(), game["outcome"] == "won"));
        assert_eq!(game.get("escape").is_some(), game["outcome"] == "died");
        let Some(escape) = game.get("escape") else { continue };
        let mut position = position_after(&game, escape["at"].as_u64().unwrap() as usize);
        let (length, moves) = (position.score() + 1, directions(&escape["moves"]));
        assert_eq!(position.fruit(), Some(tile(&escape["fruits"][0])));
        assert!(play(&mut position, &moves, &escape["fruits"]).is_empty());
        assert!(moves.len() == length || position.is_won());
    }
}

#[test]
fn the_loop_of_a_stalled_game_comes_back_to_its_position() {
    let (_, games) = played(&mut arena(["run", "safe", "-n", "100", "--size", "5x4"]), 0);
    let loops: Vec<_> = games.iter().filter_map(|game| Some((game, game.get("loop")?))).collect();
    assert!(!loops.is_empty());
    for (game, lap) in loops {
        let [at, length] = ["at", "length"].map(|field| lap[field].as_u64().unwrap() as usize);
        assert!(game["outcome"] == "stalled" && length > 0);
        assert_eq!(position_after(game, at).to_string(), position_after(game, at + length).to_string());
    }
}

#[test]
fn the_default_is_the_first_solvers_worst_game_with_the_others_beside_it() {
    let folder = batch("greedy shortest -n 30");
    let games = |arguments: &str| lines(&replay(&folder, &format!("--format json {arguments}"), 0).stdout);
    let all = games("--solver shortest --game all");
    let scores = || all.iter().map(|game| game["score"].as_u64());
    assert_eq!(games("--solver shortest --game best")[0]["score"].as_u64(), scores().max().unwrap());
    assert_eq!(games("--solver shortest --game 7"), [all[7].clone()]);

    let pair = games("--solver shortest --solver greedy");
    assert_eq!(pair[0]["score"].as_u64(), scores().min().unwrap());
    assert_eq!((&pair[1]["solver"], &pair[1]["game"]), (&json!("greedy"), &pair[0]["game"]));
    assert_eq!(games(""), games("--solver greedy --solver shortest --game worst"));
}

#[test]
fn the_post_mortem_prints_the_position_of_the_escape_as_rust() {
    let folder = batch("greedy -n 5");
    let (text, game) = (replay(&folder, "--format text", 0).stdout, replay(&folder, "--format json", 0).json());
    let at = game["escape"]["at"].as_u64().unwrap() as usize;
    let (way, played) = (directions(&game["escape"]["moves"])[0], directions(&game["moves"])[at]);
    assert!(text.contains(&format!("Sealed in at move {}; {way} instead of {played} would have escaped.", at + 1)));
    let diagram = text.split_once("let position: Position = \"").unwrap().1.split_once('"').unwrap().0;
    assert_eq!(diagram.parse::<Position>().unwrap().to_string(), position_after(&game, at).to_string());
}

#[test]
fn a_choice_that_the_file_lacks_is_answered_with_those_that_it_has() {
    let folder = batch("greedy random -n 3");
    assert!(replay(&folder, "--solver nobody --format text", 2).stderr.contains("choose from greedy random"));
    assert!(replay(&folder, "--game 3 --format text", 2).stderr.contains("from 0 to 2"));
}

#[test]
fn a_false_game_is_an_error_in_every_format() {
    let folder = batch("greedy -n 3");
    falsify(folder.path());
    for format in ["text", "json", "html"] {
        assert!(
            replay(&folder, &format!("--game 1 --format {format}"), 2).stderr.contains("game 1 of greedy is false")
        );
    }
}

#[test]
fn without_a_terminal_each_view_says_what_to_do() {
    let folder = batch("greedy -n 1");
    for (command, remedy) in [("replay games.jsonl", "--format"), ("watch greedy", "--out"), ("play", "pipe")] {
        let error = run_in(folder.path(), command, 2).stderr;
        assert!(error.contains("needs a terminal") && error.contains(remedy), "{error}");
    }
}

#[test]
fn watch_plays_the_game_that_run_plays() {
    let game = "random shortest astar shortcut --size 8x6 --seed 77 --game 12";
    let folder = batch(game);
    let watched = run_in(folder.path(), &format!("watch {game} --format json"), 0).stdout;
    assert_eq!(lines(&watched).len(), 4);
    assert_eq!(watched, replay(&folder, "--format json", 0).stdout);
}

#[test]
fn watch_saves_a_page_and_replaces_a_file_only_when_told() {
    let folder = TempDir::new().unwrap();
    let page = folder.path().join("game.html");
    fs::write(&page, "mine").unwrap();
    assert!(run_in(folder.path(), "watch astar --out game.html", 2).stderr.contains("--force"));
    assert_eq!(fs::read_to_string(&page).unwrap(), "mine");

    run_in(folder.path(), "watch astar --out game.html --force", 0);
    assert_eq!(fs::read_to_string(&page).unwrap(), run_in(folder.path(), "watch astar --format html", 0).stdout);
}

#[test]
fn watch_does_not_write_a_page_over_a_results_file() {
    let folder = batch("greedy -n 1");
    assert!(run_in(folder.path(), "watch greedy --out games.jsonl --force", 2).stderr.contains("FILE.html"));
    replay(&folder, "--format json", 0);
}

#[test]
fn the_searching_solvers_show_their_marks() {
    for solver in ["shortest", "astar", "champion"] {
        let html = arena(["watch", solver, "--size", "6", "--format", "html"]).exits(0).stdout;
        let data = html.split_once(r#"id="data">"#).unwrap().1.split_once("</script>").unwrap().0;
        assert!(lines(data)[0]["games"][0][0]["marks"].is_object(), "{solver}");
    }
}

#[test]
fn a_watched_fault_is_the_one_that_run_records() {
    let solver = format!("{},do=panic,at=3", plugin("unruly"));
    let (_, games) = played(&mut arena(["run", &solver, "--game", "0"]), 1);
    assert_eq!(arena(["watch", &solver, "--format", "json"]).exits(1).json(), games[0]);
    let text = arena(["watch", &solver, "--format", "text"]).exits(1).stdout;
    assert!(text.contains("Panicked after 3 moves") && !text.contains('\x1b'), "{text}");
}

#[test]
fn several_files_replay_as_one() {
    let folder = batch("greedy -n 3");
    run_in(folder.path(), "run shortest -n 3 --out more.jsonl", 0);
    let games = lines(&replay(&folder, "more.jsonl --game 2 --format json", 0).stdout);
    assert_eq!(games.iter().map(|game| &game["solver"]).collect::<Vec<_>>(), ["greedy", "shortest"]);
}

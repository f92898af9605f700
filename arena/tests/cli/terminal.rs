//! The full-screen views in a pseudo-terminal, which each must leave as it found it.

use std::path::Path;
use std::process::Command;

use rustix::process::Signal;
use tempfile::TempDir;

use crate::pty::Pty;
use crate::replay::{batch, falsify};
use crate::support::{Exits, arena};

fn start(folder: &Path, arguments: &str) -> Pty {
    let mut command = arena(arguments.split(' '));
    command.current_dir(folder);
    Pty::run(command).shows("score")
}

#[test]
fn every_view_restores_the_terminal_however_it_is_stopped() {
    let folder = batch("greedy -n 1 --size 4");
    for command in ["replay games.jsonl", "watch greedy", "play --size 4"] {
        start(folder.path(), command).press("q").restored_with(0);
        start(folder.path(), command).press("\x03").restored_with(130);
        start(folder.path(), command).signal(Signal::TERM).restored_with(130);
    }
}

#[test]
fn a_view_ends_with_its_terminal_even_where_hang_ups_are_ignored() {
    let mut command = Command::new("sh");
    command.args(["-c", "trap '' HUP; exec \"$0\" watch hamiltonian", env!("CARGO_BIN_EXE_snake-arena")]);
    // It is an error if a write is the first to find the terminal gone.
    assert!(matches!(Pty::run(command).shows("score").hang_up(), Some(130 | 2)));
}

#[test]
fn a_picture_is_never_poured_onto_a_terminal() {
    let folder = batch("greedy -n 1 --size 4");
    for arguments in ["replay games.jsonl --format gif", "watch greedy --format svg"] {
        let mut command = arena(arguments.split(' '));
        command.current_dir(&folder);
        Pty::run(command).shows("save it with --out FILE");
    }
}

#[test]
fn watch_goes_on_to_the_next_game_and_back() {
    let folder = TempDir::new().unwrap();
    let printed = start(folder.path(), "watch greedy --game 7 --out game.html").press("nnpq").restored_with(0);
    let text = arena(["watch", "greedy", "--game", "8", "--format", "text"]).exits(0).stdout;
    assert!(
        printed.contains(text.lines().nth(1).unwrap()),
        "{printed}
{text}"
    );
}

#[test]
fn an_error_is_printed_after_the_terminal_is_restored() {
    let folder = batch("greedy -n 2");
    falsify(folder.path());
    let printed = start(folder.path(), "replay games.jsonl --game 0").press("n").restored_with(2);
    assert!(printed.contains("game 1 of greedy is false"), "{printed}");
}

#[test]
fn a_window_that_shrinks_gets_a_message_until_it_grows() {
    let folder = batch("greedy -n 1");
    let small = start(folder.path(), "replay games.jsonl").resize(20, 8).shows("Enlarge");
    // Crossterm holds back a key that arrives in the same frame as a resize, until the next key.
    let large = small.resize(100, 30).shows_times("seed", 2);
    large.press("e").shows("◆").press("?").shows("PgUp").press("q").restored_with(0);
}

#[test]
fn quitting_a_watched_game_saves_all_of_it_but_ctrl_c_leaves_no_file() {
    let folder = TempDir::new().unwrap();
    let page = folder.path().join("game.html");
    start(folder.path(), "watch shortest --out game.html").press("\x03").restored_with(130);
    assert!(!page.exists());
    start(folder.path(), "watch shortest --out game.html").press("q").restored_with(0);
    let whole = arena(["watch", "shortest", "--format", "html"]).exits(0).stdout;
    assert_eq!(std::fs::read_to_string(page).unwrap(), whole);
}

#[test]
fn a_person_who_copies_a_solver_gets_its_result_and_no_row_for_one_that_refuses_the_board() {
    let game = arena(["watch", "greedy", "--size", "5", "--game", "3", "--format", "json"]).exits(0).json();
    let moves = game["moves"].as_str().unwrap();
    let keys = moves.replace('U', "\x1b[A").replace('D', "j").replace('L', "a").replace('R', "d");
    let printed = start(Path::new("."), "play --size 5 --game 3 --speed 0").press(&keys).press("q").restored_with(0);
    let row =
        |name| printed.lines().find_map(|line| line.strip_prefix(name)).map(|rest| rest.split_whitespace().collect());
    let expected = [game["score"].to_string(), moves.len().to_string(), "died".into()];
    assert_eq!(row("you "), Some(expected.iter().map(String::as_str).collect::<Vec<_>>()), "{printed}");
    assert_eq!(row("greedy "), row("you "));
    assert!(!printed.contains("cell-tree"), "{printed}");
}

//! GIFs and SVGs of a game.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::replay::{batch, run_in};
use crate::support::{Exits, arena};

/// A GIF as a viewer shows it.
struct Animation {
    /// In hundredths of a second.
    delays: Vec<u16>,
    /// The colour of each pixel once every frame is shown.
    end: Vec<[u8; 3]>,
}

fn animation(folder: &Path, command: &str) -> Animation {
    run_in(folder, &format!("{command} -o game.gif --force"), 0);
    let mut decoder = gif::Decoder::new(fs::File::open(folder.join("game.gif")).unwrap()).unwrap();
    let palette = decoder.global_palette().unwrap().as_chunks::<3>().0.to_vec();
    let mut shown = Animation { delays: Vec::new(), end: Vec::new() };
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        shown.delays.push(frame.delay);
        shown.end.resize(frame.buffer.len(), [0; 3]);
        for (pixel, &colour) in shown.end.iter_mut().zip(&*frame.buffer) {
            if frame.transparent != Some(colour) {
                *pixel = palette[usize::from(colour)];
            }
        }
    }
    shown
}

fn texts(svg: &str) -> Vec<&str> {
    svg.lines().filter_map(|line| Some(line.strip_suffix("</text>")?.split_once('>')?.1)).collect()
}

#[test]
fn a_gif_has_a_frame_for_each_move_of_its_range_at_its_speed() {
    let folder = batch("greedy -n 1 --size 6");
    let clip = animation(folder.path(), "replay games.jsonl --from 2 --to 6 --speed 4");
    assert_eq!(clip.delays, [25, 25, 25, 25, 300]);
    let still = |at: u64| animation(folder.path(), &format!("replay games.jsonl --from {at} --to {at}")).end;
    assert!(clip.end == still(6) && clip.end != still(5));
}

#[test]
fn a_long_game_is_thinned_and_ends_on_its_last_position() {
    let folder = batch("hamiltonian -n 1 --size 64x2");
    let moves = run_in(folder.path(), "replay games.jsonl --format json", 0).json()["moves"].as_str().unwrap().len();
    let whole = animation(folder.path(), "replay games.jsonl");
    assert!(moves > 2000 && whole.delays.len() <= 501, "{moves}");
    assert!((2500..3000).contains(&whole.delays.iter().sum::<u16>()));
    assert!(whole.end == animation(folder.path(), &format!("replay games.jsonl --from {moves}")).end);
}

#[test]
fn only_a_watched_game_has_marks() {
    let folder = batch("shortest -n 1");
    let [watched, stored] = ["watch shortest", "replay games.jsonl"].map(|command| {
        let svg = run_in(folder.path(), &format!("{command} --format svg --at 1"), 0).stdout;
        (svg.lines().count(), animation(folder.path(), &format!("{command} --to 1")).end)
    });
    assert!(watched.0 > stored.0 && watched.1 != stored.1);
}

#[test]
fn an_svg_gives_each_solvers_name_and_figures_as_text() {
    let folder = batch("greedy,as=<b>&蛇 hamiltonian -n 1 --size 4");
    let svg = run_in(folder.path(), "replay games.jsonl --format svg", 0).stdout;
    for text in ["&lt;b&gt;&amp;蛇", "hamiltonian", "score 15", "won", "4×4, seed 1, game 0"] {
        assert!(texts(&svg).contains(&text), "{text} is not in {svg}");
    }
    let start = run_in(folder.path(), "replay games.jsonl --format svg --at 0", 0).stdout;
    assert_eq!(texts(&start)[3..], ["score 0", "moves 0", "score 0", "moves 0"]);
}

#[test]
fn the_ending_decides_the_format() {
    let folder = batch("greedy -n 1 --size 2");
    for (name, start) in [("a.GIF", "GIF89a"), ("a.svg", "<svg "), ("a.html", "<!doctype"), ("a", "<!doctype")] {
        for command in ["replay games.jsonl", "watch greedy --size 2 --force"] {
            run_in(folder.path(), &format!("{command} -o {name}"), 0);
            assert!(fs::read(folder.path().join(name)).unwrap().starts_with(start.as_bytes()), "{command} {name}");
        }
    }
    assert_eq!(run_in(folder.path(), "watch greedy --size 2 --format gif -o b.gif", 0).stdout, "");
}

#[test]
fn what_cannot_be_drawn_is_refused_and_changes_no_file() {
    let folder = batch("hamiltonian -n 1 --size 20");
    fs::write(folder.path().join("old.svg"), "mine").unwrap();
    for (flags, cause) in [
        ("-o a.png", "FILE.html, FILE.gif or FILE.svg"),
        ("-o a.gif --format svg", "does not match"),
        ("-o a.gif --format json", "> FILE"),
        ("-o a.gif --game all", "one game"),
        ("-o a.gif --at 3", "--at is for an SVG"),
        ("-o a.svg --speed 3", "are for a GIF"),
        ("-o a.gif --from 9 --to 3", "comes after"),
        ("-o a.gif --from 999999", "past the end"),
        ("-o a.gif --speed 1", "5,000 frames"),
        ("-o old.svg", "--force"),
        ("-o old.svg --force --at 999999", "past the end"),
    ] {
        let refusal = run_in(folder.path(), &format!("replay games.jsonl {flags}"), 2).stderr;
        assert!(refusal.contains(cause), "{flags}: {refusal}");
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    assert_eq!(fs::read_to_string(folder.path().join("old.svg")).unwrap(), "mine");
}

#[test]
fn a_label_of_any_length_or_script_is_painted() {
    let folder = TempDir::new().unwrap();
    let solver = format!("greedy,as=é蛇אב🐍{}", "x".repeat(150));
    arena(["watch", &solver, "--size", "2", "-o", "a.gif"]).current_dir(&folder).exits(0);
    let svg = arena(["watch", &solver, "--size", "2", "--format", "svg"]).exits(0).stdout;
    assert!(texts(&svg)[0].ends_with("x..."), "{svg}");
}

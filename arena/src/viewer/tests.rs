//! The views, driven by keys and read from ratatui's test backend.

use std::sync::mpsc;
use std::time::Duration;

use arena_analysis::{Trace, samples};
use arena_game::{Death, Game, Outcome, Rules};
use arena_runner::Turn;
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::Buffer;
use ratatui::crossterm::event::KeyCode;
use ratatui::style::Color;
use solver_api::{Direction, Marks, Tile};

use super::screen::App;
use super::shown_game::Update;
use super::{GameList, Human, Playback, ShownGame};
use crate::postmortem;

fn render(app: &impl App, (width, height): (u16, u16), has_colour: bool) -> Buffer {
    let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
    terminal.draw(|frame| _ = app.content().draw(frame.buffer_mut(), has_colour)).unwrap();
    terminal.backend().buffer().clone()
}

fn rows(buffer: &Buffer) -> Vec<String> {
    let rows = buffer.content.chunks(buffer.area.width.into());
    rows.map(|row| row.iter().map(|cell| cell.symbol()).collect::<String>().trim_end().into()).collect()
}

/// In a window wide enough for a sentence to stay on one line.
fn screen(app: &impl App) -> String {
    rows(&render(app, (400, 30), true)).join("\n")
}

/// The first board, with its frame.
fn board(app: &impl App, window: (u16, u16)) -> Vec<String> {
    let rows = rows(&render(app, window, false));
    let width = rows[1].chars().position(|symbol| symbol == '╮').unwrap() + 1;
    rows.iter().filter(|row| row.starts_with(['╭', '│', '╰'])).map(|row| row.chars().take(width).collect()).collect()
}

fn press(app: &mut impl App, keys: &str) {
    keys.chars().for_each(|key| assert!(app.press(KeyCode::Char(key)).unwrap().is_continue()));
}

#[track_caller]
fn assert_shows(app: &impl App, text: &str) {
    assert!(screen(app).contains(text), "no {text:?} in\n{}", screen(app));
}

#[track_caller]
fn assert_at(app: &impl App, made: u64) {
    assert_shows(app, &format!(" {made} of "));
}

fn playback<const N: usize>(traces: [&Trace; N]) -> Playback<'static> {
    Playback::new(traces.map(|trace| trace.clone().into()).into())
}

fn lost_game() -> Trace {
    samples::trace("10x10", 0, samples::hungry)
}

#[test]
fn stepping_goes_both_ways_and_stops_at_the_ends() {
    let trace = lost_game();
    let mut app = playback([&trace]);
    press(&mut app, "hlllh");
    assert_at(&app, 2);
    press(&mut app, "Gl");
    assert_at(&app, trace.record.moves.len());
    assert_shows(&app, &format!("score {}", trace.record.score));
    assert_shows(&app, &postmortem::sentence(&trace));
    press(&mut app, "5");
    assert_at(&app, trace.record.moves.len() / 2);
}

#[test]
fn time_plays_the_game_at_the_chosen_speed_unless_it_is_paused() {
    let mut app = playback([&lost_game()]);
    for (keys, made) in [("", 10), ("+", 30), (" ", 30), (" --", 35)] {
        press(&mut app, keys);
        (0..4).for_each(|_| app.pass(Duration::from_millis(250)).unwrap());
        assert_at(&app, made);
    }
    app.pass(Duration::from_secs(1000)).unwrap();
    assert!(!app.is_moving());
}

#[test]
fn the_fruit_keys_stop_where_the_score_rises() {
    let trace = lost_game();
    let mut app = playback([&trace]);
    press(&mut app, "fffF");
    assert_at(&app, trace.timeline().meals()[1]);
    assert_shows(&app, "score 2");
    press(&mut app, "h");
    assert_shows(&app, "score 1");
    press(&mut app, "Gf");
    assert_shows(&app, "no more fruit");
}

#[test]
fn the_escape_is_drawn_and_can_be_played_in_place_of_the_game() {
    let trace = lost_game();
    let (escape, mut app) = (trace.escape.as_ref().unwrap(), playback([&trace]));
    assert!(!screen(&app).contains(['═', '║']));
    press(&mut app, "e");
    assert_at(&app, escape.at);
    assert!(screen(&app).contains(['═', '║']));
    assert_shows(&app, "Sealed in at move");
    press(&mut app, "xG");
    assert_at(&app, escape.at + escape.moves.len() as u64);
    assert_shows(&app, "On the escape line");
    press(&mut app, "xG");
    assert_shows(&app, &postmortem::sentence(&trace));
}

#[test]
fn a_stalled_game_shows_its_loop() {
    let trace = samples::trace("8x8", 0, samples::in_circles);
    let mut app = playback([&trace]);
    press(&mut app, "e");
    assert_at(&app, trace.stall_loop.unwrap().start);
    assert_shows(&app, "went round a loop");
    assert_shows(&app, "═");
}

#[test]
fn two_solvers_stand_side_by_side_up_to_their_first_difference() {
    let first = lost_game();
    let player: samples::Policy = |view, rng| samples::hungry(view, rng).filter(|_| view.tick() < 17);
    let second = Trace { label: "other\x1b".into(), ..samples::trace("10x10", 0, player) };
    let mut app = playback([&first, &second]);
    press(&mut app, "d");
    assert_at(&app, 17);
    assert!(
        rows(&render(&app, (80, 24), true)).iter().any(|row| row.contains("sample") && row.contains(r"other\u{1b}"))
    );

    let mut twins = playback([&first, &first]);
    press(&mut twins, "d");
    assert_shows(&twins, "no move differs");
}

#[test]
fn changing_game_stays_within_the_list() {
    let number_at = |place| [9, 4].get(place as usize).copied();
    let load = |game| Ok(vec![samples::trace("6x6", game, samples::hungry).into()]);
    let mut app = Playback::from_list(GameList { number_at: &number_at, open: 0, load: &load }).unwrap();
    for (keys, text) in [("n", "game 4"), ("n", "no further game"), ("pp", "game 9")] {
        press(&mut app, keys);
        assert_shows(&app, text);
    }
}

#[test]
#[rustfmt::skip]
fn the_snake_is_connected_and_needs_no_colour_at_any_scale() {
    let mut app = playback([&samples::trace("6x4", 0, samples::round_the_board)]);
    press(&mut app, "ffffff");
    assert_eq!(
        board(&app, (80, 24)),
        [
            "╭────────────────────────╮",
            "│ ████████►►  ·   ·   ·  │",
            "│ ██                     │",
            "│ ██  ·   ·   ·   ·   ·  │",
            "│ ██                     │",
            "│ ██  ·   ·   ·   ·   ·  │",
            "│ ██                     │",
            "│ ██████  ·   ▓▓  ·   ·  │",
            "╰────────────────────────╯",
        ]
    );
    assert_eq!(
        board(&app, (80, 9)),
        [
            "╭─────────────╮",
            "│ ┏━━━► · · · │",
            "│ ┃ · · · · · │",
            "│ ┃ · · · · · │",
            "│ ┗━━ · ● · · │",
            "╰─────────────╯",
        ]
    );
    assert_eq!(
        board(&app, (41, 9)),
        [
            "╭──────╮",
            "│█▀►   │",
            "│█▄ ●  │",
            "╰──────╯",
        ]
    );
    assert_eq!(
        board(&app, (38, 9)),
        [
            "╭───╮",
            "│⣏► │",
            "╰───╯",
        ]
    );
    assert!(render(&app, (80, 24), false).content.iter().all(|cell| [cell.fg, cell.bg] == [Color::Reset; 2]));
}

#[test]
fn every_window_gets_a_board_or_is_told_a_size_that_does() {
    for size in ["2x2", "10x10", "128x2", "3x128", "128x128"] {
        let trace = samples::trace(size, 0, samples::hungry);
        let mut app = playback([&trace, &trace, &trace]);
        press(&mut app, "e?");
        for window in [0, 1, 7, 24, 25, 47, 80, 133].into_iter().flat_map(|w| [0, 1, 9, 13, 24, 50].map(|h| (w, h))) {
            render(&app, window, true);
        }
        let message = rows(&render(&app, (200, 1), true)).remove(0);
        let words: Vec<u16> = message.split(' ').filter_map(|word| word.parse::<u16>().ok()).collect();
        assert!(message.contains("too small"));
        assert!(rows(&render(&app, (words[0], words[1]), true))[0].starts_with("game 0"));
    }
}

/// `trace` as a live game in which each turn has these marks.
fn live(trace: &Trace, marks: &Marks) -> Playback<'static> {
    let (sender, receiver) = mpsc::channel();
    for direction in trace.record.moves.iter().map(Some).chain([trace.record.fatal]) {
        sender.send(Ok(Update::Turn(Turn { direction, marks: marks.as_slice().into(), keeps_cycle: false }))).unwrap();
    }
    sender.send(Ok(Update::Ended(trace.record.clone()))).unwrap();
    Playback::new(vec![ShownGame::live("live".into(), &trace.rules, trace.record.game, receiver.into())])
}

fn settle(app: &mut impl App) {
    while app.is_moving() {
        app.pass(Duration::ZERO).unwrap();
    }
}

#[test]
fn a_jump_in_a_live_game_plays_on_until_it_gets_there() {
    let trace = lost_game();
    let mut app = live(&trace, &Marks::default());
    press(&mut app, "l");
    settle(&mut app);
    assert_shows(&app, "move 1 of ?");
    press(&mut app, "lllll");
    settle(&mut app);
    assert_shows(&app, "move 6 of ?");
    press(&mut app, "e");
    settle(&mut app);
    assert_at(&app, trace.escape.unwrap().at);
}

#[test]
#[rustfmt::skip]
fn every_kind_of_mark_is_drawn_until_marks_are_hidden() {
    let trace = samples::trace("8x4", 0, samples::hungry);
    let mut marks = Marks::default();
    marks.cycle([(0, 0), (1, 0), (1, 1), (0, 1)].map(|(x, y)| Tile::new(x, y)));
    marks.route([(0, 3), (1, 3), (1, 2)].map(|(x, y)| Tile::new(x, y)));
    marks.ring(Tile::new(3, 0), 17);
    marks.number(Tile::new(4, 0), -5);
    marks.number(Tile::new(5, 0), 123_456);
    marks.note(Tile::new(6, 0), "dead end\x1b[2J");
    marks.note(Tile::new(i32::MAX, -1), "nowhere");
    let mut app = live(&trace, &marks);
    press(&mut app, " ");
    settle(&mut app);
    assert_eq!(
        board(&app, (80, 9)),
        [
            "╭─────────────────╮",
            "│ ╭╌╮ · 7 -5# a · │",
            "│ ╰╌╯ · · · · ◄ · │",
            "│ · │ · · · · · · │",
            "│ ──┘ · · ● · · · │",
            "╰─────────────────╯",
        ]
    );
    assert_shows(&app, r"a (6, 0) dead end\u{1b}[2J");
    assert_shows(&app, "# (5, 0) 123456");
    press(&mut app, "m");
    assert!(!screen(&app).contains(['╌', '#']));
}

/// The relative luminance of one of the 240 colours that terminals agree on.
fn luminance(index: u8) -> f64 {
    let level = |place: u8| [0, 95, 135, 175, 215, 255][usize::from((index - 16) / place % 6)];
    let levels = if index < 232 { [36, 6, 1].map(level) } else { [8 + 10 * (index - 232); 3] };
    let [red, green, blue] = levels.map(|level| ((f64::from(level) / 255.0 + 0.055) / 1.055).powf(2.4));
    0.2126 * red + 0.7152 * green + 0.0722 * blue
}

#[test]
fn every_colour_shows_on_black_and_on_white() {
    let mut marks = Marks::default();
    marks.route([Tile::new(0, 9)]);
    (0..10).for_each(|x| marks.ring(Tile::new(x, 5), x as u32));
    let mut app = live(&lost_game(), &marks);
    press(&mut app, "e");
    settle(&mut app);
    for cell in [(80, 24), (80, 10)].into_iter().flat_map(|window| render(&app, window, true).content) {
        let Color::Indexed(index) = cell.fg else { continue };
        let light = luminance(index) + 0.05;
        assert!((light / 0.05).min(1.05 / light) > 2.75, "colour {index}");
    }
}

#[test]
fn a_person_plays_the_solvers_game_with_any_set_of_keys() {
    let solver = lost_game();
    let arrows = [KeyCode::Up, KeyCode::Right, KeyCode::Down, KeyCode::Left];
    for keys in [arrows, ['w', 'd', 's', 'a'].map(KeyCode::Char), ['k', 'l', 'j', 'h'].map(KeyCode::Char)] {
        let mut human = Human::new(&solver.rules, 0, None);
        for direction in solver.record.moves.iter() {
            assert!(human.press(keys[direction as usize]).unwrap().is_continue());
        }
        assert_shows(&human, &format!("score {}", solver.record.score));
        assert_eq!(human.into_trace().unwrap().record, solver.record);
    }
}

#[test]
fn the_snake_waits_for_a_key_then_runs_on_and_never_reverses() {
    let (rules, pace) = (Rules::new("30x30".parse().unwrap(), 1), Duration::from_millis(200));
    let heading = Game::new(&rules, 0).position().view().heading();
    let key = |direction: Direction| ["w", "d", "s", "a"][direction as usize];
    let mut human = Human::new(&rules, 0, Some(pace));
    press(&mut human, key(heading.opposite()));
    human.pass(pace).unwrap();
    assert_shows(&human, "Press a direction");

    press(&mut human, &[heading.turn_right(), heading.opposite()].map(key).concat());
    (0..40).for_each(|_| human.pass(pace).unwrap());
    assert_shows(&human, "Hit the wall");
    let record = human.into_trace().unwrap().record;
    assert_eq!(record.outcome, Outcome::Died(Death::Wall));
    assert!(record.moves.iter().take(3).eq([heading.turn_right(), heading.opposite(), heading.opposite()]));
}

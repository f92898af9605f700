//! Moving through games that stand side by side, stored or live.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use ratatui::crossterm::event::KeyCode;

use super::layout::{Content, Progress};
use super::screen::App;
use super::shown_game::ShownGame;

/// In moves a second.
const SPEEDS: [u32; 11] = [1, 2, 5, 10, 20, 50, 100, 300, 1000, 10_000, 100_000];
const FIRST_SPEED: usize = 3;
/// How long a frame waits for each live solver.
const LONGEST_WAIT: Duration = Duration::from_millis(20);

const HELP: &[(&str, &str)] = &[
    ("space", "play or pause"),
    ("← → h l", "one move back or on"),
    ("PgUp PgDn", "100 moves back or on"),
    ("↑ ↓ + -", "faster or slower"),
    ("Home End", "the start or the end; also g and G"),
    ("0 to 9", "that many tenths of the game"),
    ("f F", "the next or previous fruit"),
    ("e", "the last escape, or the loop of a stall"),
    ("x", "play the escape; again for the real game"),
    ("d", "the first move where the solvers differ"),
    ("tab", "the next solver first"),
    ("m", "hide or show the solver's marks"),
    ("n p", "the next or previous game"),
    ("q Esc", "quit"),
];

/// The games that `n` and `p` step through.
pub(crate) struct GameList<'a> {
    /// Gives the number of the game at a place in the list, unless the list ends before it.
    pub number_at: &'a dyn Fn(u64) -> Option<u64>,
    /// The place of the game that is shown.
    pub open: u64,
    /// Gives each solver's play of the game with this number. There is at least one.
    pub load: &'a dyn Fn(u64) -> Result<Vec<ShownGame>>,
}

/// A place in the game. In a live one it may not have been played yet.
#[derive(Clone, Copy)]
enum Goal {
    Move(u64),
    FruitAfter(u64),
    TurningPointAfter(u64),
    Difference { not_before: u64 },
}

pub(crate) struct Playback<'a> {
    /// Each solver's play of the same game. There is at least one.
    games: Vec<ShownGame>,
    list: Option<GameList<'a>>,
    /// The number of moves made in the position shown.
    made: u64,
    goal: Option<Goal>,
    is_playing: bool,
    speed: usize,
    /// The fraction of a move that is left over from the time that has passed.
    due: f64,
    shows_marks: bool,
    shows_help: bool,
    /// Why the last key did nothing.
    notice: Option<&'static str>,
}

impl<'a> Playback<'a> {
    pub fn new(games: Vec<ShownGame>) -> Self {
        Self {
            games,
            list: None,
            made: 0,
            goal: None,
            is_playing: true,
            speed: FIRST_SPEED,
            due: 0.0,
            shows_marks: true,
            shows_help: false,
            notice: None,
        }
    }

    pub fn from_list(list: GameList<'a>) -> Result<Self> {
        let games = (list.load)((list.number_at)(list.open).context("there is no game to show")?)?;
        Ok(Self { list: Some(list), ..Self::new(games) })
    }

    pub fn into_games(self) -> Vec<ShownGame> {
        self.games
    }

    fn is_live(&self) -> bool {
        self.games.iter().any(ShownGame::is_live)
    }

    /// The last position that every solver has reached, or ended before.
    fn end(&self) -> u64 {
        let slowest = self.games.iter().filter(|shown| shown.is_live()).map(ShownGame::len).min();
        slowest.or(self.games.iter().map(ShownGame::len).max()).unwrap_or(0)
    }

    fn go(&mut self, goal: Goal) {
        (self.goal, self.is_playing) = (Some(goal), false);
        self.seek();
    }

    /// Goes to the goal, or as far towards it as has been played.
    fn seek(&mut self) {
        let (Some(goal), end, is_live) = (self.goal.take(), self.end(), self.is_live()) else { return };
        let (place, otherwise) = match goal {
            Goal::Move(made) => (Some(if is_live { made } else { made.min(end) }), None),
            Goal::FruitAfter(made) => {
                (self.meals(made).filter_map(|(_, later)| later.first().copied()).min(), Some("no more fruit"))
            }
            Goal::TurningPointAfter(made) => {
                let turning_points = self.games.iter().filter_map(ShownGame::turning_point);
                (
                    turning_points.min_by_key(|&turning_point| (turning_point <= made, turning_point)),
                    Some("no escape or loop"),
                )
            }
            Goal::Difference { not_before } => {
                let differs =
                    |&made: &u64| self.games.iter().any(|shown| shown.answer(made) != self.games[0].answer(made));
                ((not_before..end + u64::from(!is_live)).find(differs), Some("no move differs"))
            }
        };
        match place.filter(|&place| place <= end) {
            Some(place) => self.made = place,
            None if is_live => {
                self.made = end;
                self.goal =
                    Some(if let Goal::Difference { .. } = goal { Goal::Difference { not_before: end } } else { goal });
            }
            None => self.notice = otherwise,
        }
    }

    /// For each solver, its meals up to `made` moves and after.
    fn meals(&self, made: u64) -> impl Iterator<Item = (&[u64], &[u64])> {
        let all = self.games.iter().map(|shown| shown.timeline().meals());
        all.map(move |meals| meals.split_at(meals.partition_point(|&meal| meal <= made)))
    }

    fn previous_fruit(&self) -> u64 {
        self.meals(self.made.saturating_sub(1)).filter_map(|(earlier, _)| earlier.last().copied()).max().unwrap_or(0)
    }

    fn toggle_escape(&mut self) {
        let is_taken = !self.games.iter().any(ShownGame::is_on_escape);
        self.games.iter_mut().for_each(|shown| shown.follow_escape(is_taken));
        let starts =
            self.games.iter().filter(|shown| shown.is_on_escape() == is_taken).filter_map(ShownGame::turning_point);
        match starts.min_by_key(|&start| start.abs_diff(self.made)) {
            Some(start) => (self.made, self.is_playing) = (start.min(self.end()), is_taken),
            None => self.notice = Some("no escape"),
        }
    }

    fn change_game(&mut self, by: i64) -> Result<()> {
        if let Some(list) = &mut self.list
            && let Some(open) = list.open.checked_add_signed(by)
            && let Some(number) = (list.number_at)(open)
        {
            self.games = (list.load)(number)?;
            list.open = open;
            self.made = 0;
        } else {
            self.notice = Some("no further game");
        }
        Ok(())
    }
}

impl App for Playback<'_> {
    fn content(&self) -> Content<'_> {
        let end = self.end();
        let total = if self.is_live() { "?".into() } else { end.to_string() };
        let state = match self.notice {
            Some(notice) => notice.into(),
            None if self.goal.is_some() && !self.is_playing => "playing ahead".into(),
            None => format!("{} {}/s", if self.is_playing { "playing" } else { "paused " }, SPEEDS[self.speed]),
        };
        let turning_points = self.games.iter().filter_map(ShownGame::turning_point).collect();
        let mut keys =
            vec![("q", "quit"), ("?", "help"), ("space", "play"), ("←→", "step"), ("↑↓", "speed"), ("e", "escape")];
        keys.extend((self.games.len() > 1).then_some(("d", "differ")));
        keys.extend([("f", "fruit"), ("G", "end"), ("x", "try escape")]);
        Content {
            rules: &self.games[0].rules,
            game: self.games[0].game,
            panes: self.games.iter().map(|shown| shown.pane(self.made, self.shows_marks)).collect(),
            status: format!("move {:>width$} of {total} · {state}", self.made, width = total.len()),
            progress: (!self.is_live()).then_some(Progress { made: self.made, end, turning_points }),
            keys,
            help: if self.shows_help { HELP } else { &[] },
        }
    }

    fn press(&mut self, key: KeyCode) -> Result<ControlFlow<()>> {
        use KeyCode::{Char, Down, End, Esc, Home, Left, PageDown, PageUp, Right, Tab, Up};
        let showed_help = std::mem::take(&mut self.shows_help);
        self.notice = None;
        // Steps add up while a live solver catches up with them.
        let ahead = match self.goal.take() {
            Some(Goal::Move(made)) if !self.is_playing => made,
            _ => self.made,
        };
        match key {
            Esc | Char('?') if showed_help => {}
            Esc | Char('q') => return Ok(ControlFlow::Break(())),
            Char('?') => self.shows_help = true,
            Char(' ') if !self.is_live() && self.made == self.end() => (self.made, self.is_playing) = (0, true),
            Char(' ') => self.is_playing ^= true,
            Left | Char('h') => self.go(Goal::Move(self.made.saturating_sub(1))),
            Right | Char('l') => self.go(Goal::Move(ahead.saturating_add(1))),
            PageUp => self.go(Goal::Move(self.made.saturating_sub(100))),
            PageDown => self.go(Goal::Move(ahead.saturating_add(100))),
            Home | Char('g') => self.go(Goal::Move(0)),
            End | Char('G') => self.go(Goal::Move(u64::MAX)),
            Char(digit @ '0'..='9') => self.go(Goal::Move(self.end() * u64::from(digit as u8 - b'0') / 10)),
            Up | Char('+' | '=' | 'k') => self.speed = (self.speed + 1).min(SPEEDS.len() - 1),
            Down | Char('-' | 'j') => self.speed = self.speed.saturating_sub(1),
            Char('f') => self.go(Goal::FruitAfter(self.made)),
            Char('F') => self.go(Goal::Move(self.previous_fruit())),
            Char('e') => self.go(Goal::TurningPointAfter(self.made)),
            Char('d') if self.games.len() == 1 => self.notice = Some("only one solver"),
            Char('d') => self.go(Goal::Difference { not_before: 0 }),
            Char('x') => self.toggle_escape(),
            Char('m') => self.shows_marks ^= true,
            Tab => self.games.rotate_left(1),
            Char('n') => self.change_game(1)?,
            Char('p') => self.change_game(-1)?,
            _ => {}
        }
        Ok(ControlFlow::Continue(()))
    }

    fn pass(&mut self, time: Duration) -> Result<()> {
        if self.is_playing {
            self.due += time.as_secs_f64() * f64::from(SPEEDS[self.speed]);
            self.goal = Some(Goal::Move(self.made + self.due as u64));
            self.due = self.due.fract();
        }
        let wanted = match self.goal {
            None => self.made,
            Some(Goal::Move(made)) => made,
            // Not much further than the goal, or the marks there would be forgotten.
            Some(_) => self.end() + 500,
        };
        for shown in &mut self.games {
            shown.catch_up(wanted, Instant::now() + LONGEST_WAIT)?;
        }
        self.seek();
        self.made = self.made.min(self.end());
        self.is_playing &= self.is_live() || self.made < self.end();
        Ok(())
    }

    fn is_moving(&self) -> bool {
        self.is_playing || self.goal.is_some() || self.is_live() && self.made == self.end()
    }
}

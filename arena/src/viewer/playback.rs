//! Moving through games that stand side by side, stored or live.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use anyhow::Result;
use ratatui::crossterm::event::KeyCode;

use super::Lane;
use super::page::{Page, Progress};
use super::screen::App;

/// In moves a second.
const SPEEDS: [u32; 11] = [1, 2, 5, 10, 20, 50, 100, 300, 1000, 10_000, 100_000];
const FIRST_SPEED: usize = 3;
/// How long a frame waits for each live solver.
const PATIENCE: Duration = Duration::from_millis(20);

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
    ("n p", "the next or previous game of the file"),
    ("q Esc", "quit"),
];

/// Games to leaf through.
pub(crate) struct Shelf<'a> {
    pub games: Vec<u64>,
    pub open: usize,
    /// Gives at least one lane.
    pub load: &'a dyn Fn(u64) -> Result<Vec<Lane>>,
}

/// A place in the game. In a live one it may not have been played yet.
#[derive(Clone, Copy)]
enum Goal {
    Move(u64),
    FruitAfter(u64),
    LandmarkAfter(u64),
    Difference { not_before: u64 },
}

pub(crate) struct Playback<'a> {
    /// Never empty.
    lanes: Vec<Lane>,
    shelf: Option<Shelf<'a>>,
    /// The number of moves made in the position shown.
    made: u64,
    goal: Option<Goal>,
    is_playing: bool,
    speed: usize,
    /// The part of a move that time has paid for.
    due: f64,
    shows_marks: bool,
    shows_help: bool,
    /// Why the last key did nothing.
    notice: Option<&'static str>,
}

impl<'a> Playback<'a> {
    pub fn new(lanes: Vec<Lane>) -> Self {
        Self {
            lanes,
            shelf: None,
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

    pub fn from_shelf(shelf: Shelf<'a>) -> Result<Self> {
        let lanes = (shelf.load)(shelf.games[shelf.open])?;
        Ok(Self { shelf: Some(shelf), ..Self::new(lanes) })
    }

    pub fn into_lanes(self) -> Vec<Lane> {
        self.lanes
    }

    fn is_live(&self) -> bool {
        self.lanes.iter().any(Lane::is_live)
    }

    /// The last position that every lane has reached, or ended before.
    fn end(&self) -> u64 {
        let slowest = self.lanes.iter().filter(|lane| lane.is_live()).map(Lane::len).min();
        slowest.or(self.lanes.iter().map(Lane::len).max()).unwrap_or(0)
    }

    fn go(&mut self, goal: Goal) {
        (self.goal, self.is_playing) = (Some(goal), false);
        self.pursue();
    }

    /// Goes to the goal, or as far towards it as has been played.
    fn pursue(&mut self) {
        let (Some(goal), end, is_live) = (self.goal.take(), self.end(), self.is_live()) else { return };
        let (place, otherwise) = match goal {
            Goal::Move(made) => (Some(if is_live { made } else { made.min(end) }), None),
            Goal::FruitAfter(made) => {
                (self.meals(made).filter_map(|(_, later)| later.first().copied()).min(), Some("no more fruit"))
            }
            Goal::LandmarkAfter(made) => {
                let landmarks = self.lanes.iter().filter_map(Lane::landmark);
                (landmarks.min_by_key(|&landmark| (landmark <= made, landmark)), Some("no escape or loop"))
            }
            Goal::Difference { not_before } => {
                let differs =
                    |&made: &u64| self.lanes.iter().any(|lane| lane.answer(made) != self.lanes[0].answer(made));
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

    /// For each lane, its meals up to `made` moves and after.
    fn meals(&self, made: u64) -> impl Iterator<Item = (&[u64], &[u64])> {
        let all = self.lanes.iter().map(|lane| lane.timeline().meals());
        all.map(move |meals| meals.split_at(meals.partition_point(|&meal| meal <= made)))
    }

    fn previous_fruit(&self) -> u64 {
        self.meals(self.made.saturating_sub(1)).filter_map(|(earlier, _)| earlier.last().copied()).max().unwrap_or(0)
    }

    fn toggle_detour(&mut self) {
        let is_taken = !self.lanes.iter().any(Lane::is_on_detour);
        self.lanes.iter_mut().for_each(|lane| lane.take_detour(is_taken));
        let starts = self.lanes.iter().filter(|lane| lane.is_on_detour() == is_taken).filter_map(Lane::landmark);
        match starts.min_by_key(|&start| start.abs_diff(self.made)) {
            Some(start) => (self.made, self.is_playing) = (start.min(self.end()), is_taken),
            None => self.notice = Some("no escape"),
        }
    }

    fn leaf(&mut self, by: isize) -> Result<()> {
        if let Some(shelf) = &mut self.shelf
            && let Some(open) = shelf.open.checked_add_signed(by).filter(|&open| open < shelf.games.len())
        {
            (self.lanes, shelf.open, self.made) = ((shelf.load)(shelf.games[open])?, open, 0);
        } else {
            self.notice = Some("no further game");
        }
        Ok(())
    }
}

impl App for Playback<'_> {
    fn page(&self) -> Page<'_> {
        let ((rules, game), end) = (self.lanes[0].setting(), self.end());
        let total = if self.is_live() { "?".into() } else { end.to_string() };
        let state = match self.notice {
            Some(notice) => notice.into(),
            None if self.goal.is_some() && !self.is_playing => "playing ahead".into(),
            None => format!("{} {}/s", if self.is_playing { "playing" } else { "paused " }, SPEEDS[self.speed]),
        };
        let landmarks = self.lanes.iter().filter_map(Lane::landmark).collect();
        let mut keys =
            vec![("q", "quit"), ("?", "help"), ("space", "play"), ("←→", "step"), ("↑↓", "speed"), ("e", "escape")];
        keys.extend((self.lanes.len() > 1).then_some(("d", "differ")));
        keys.extend([("f", "fruit"), ("G", "end"), ("x", "try escape")]);
        Page {
            rules,
            game,
            panes: self.lanes.iter().map(|lane| lane.pane(self.made, self.shows_marks)).collect(),
            status: format!("move {:>width$} of {total} · {state}", self.made, width = total.len()),
            progress: (!self.is_live()).then_some(Progress { made: self.made, end, landmarks }),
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
            Char('e') => self.go(Goal::LandmarkAfter(self.made)),
            Char('d') if self.lanes.len() == 1 => self.notice = Some("only one solver"),
            Char('d') => self.go(Goal::Difference { not_before: 0 }),
            Char('x') => self.toggle_detour(),
            Char('m') => self.shows_marks ^= true,
            Tab => self.lanes.rotate_left(1),
            Char('n') => self.leaf(1)?,
            Char('p') => self.leaf(-1)?,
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
        for lane in &mut self.lanes {
            lane.catch_up(wanted, Instant::now() + PATIENCE)?;
        }
        self.pursue();
        self.made = self.made.min(self.end());
        self.is_playing &= self.is_live() || self.made < self.end();
        Ok(())
    }

    fn is_moving(&self) -> bool {
        self.is_playing || self.goal.is_some() || self.is_live() && self.made == self.end()
    }
}

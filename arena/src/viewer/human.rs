//! A person at the keyboard.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::time::Duration;

use anyhow::Result;
use arena_analysis::Trace;
use arena_game::{Death, Ending, Game, GameRecord, Moves, Outcome, Rules};
use ratatui::crossterm::event::KeyCode;
use solver_api::Direction;

use super::board::Scene;
use super::layout::{Content, Pane};
use super::screen::App;
use super::shown_game::ShownGame;
use crate::postmortem;
use crate::report::numbers;

const LABEL: &str = "you";
/// Enough for a U-turn typed within one move.
const TURNS_AHEAD: usize = 2;

pub(crate) struct Human {
    game: Game,
    moves: Moves,
    /// The time between moves. With none, the snake waits for each key.
    pace: Option<Duration>,
    waited: Duration,
    turns: VecDeque<Direction>,
    is_paused: bool,
    ended: Option<ShownGame>,
}

impl Human {
    pub fn new(rules: &Rules, number: u64, pace: Option<Duration>) -> Self {
        Self {
            game: Game::new(rules, number),
            moves: Moves::default(),
            pace,
            waited: Duration::ZERO,
            turns: VecDeque::new(),
            is_paused: true,
            ended: None,
        }
    }

    /// The game. One that was left unfinished was given up.
    pub fn into_trace(mut self) -> Result<Trace> {
        match self.ended.take().and_then(ShownGame::into_trace) {
            Some(trace) => Ok(trace),
            None => self.trace(Outcome::Died(Death::GaveUp).into()),
        }
    }

    fn trace(&self, ending: Ending) -> Result<Trace> {
        postmortem::trace(LABEL, self.game.rules(), GameRecord::new(&self.game, self.moves.clone(), ending))
    }

    /// The heading once the waiting turns are made.
    fn course(&self) -> Direction {
        self.turns.back().copied().unwrap_or(self.game.position().view().heading())
    }

    /// The key for backwards does nothing unless that move is harmless, since a death is never what the person meant.
    fn steer(&mut self, direction: Direction) -> Result<()> {
        let can_go_back = self.game.rules().variant.reverse.can_go_back(&self.game.position().view());
        if direction == self.course().opposite() && !(can_go_back && self.turns.is_empty()) {
            return Ok(());
        }
        self.is_paused = false;
        if self.pace.is_none() {
            return self.step(direction);
        }
        if direction != self.course() && self.turns.len() < TURNS_AHEAD {
            self.turns.push_back(direction);
        }
        Ok(())
    }

    fn step(&mut self, direction: Direction) -> Result<()> {
        let ending = self.game.play(Some(direction), &mut self.moves);
        self.ended = ending.map(|ending| self.trace(ending)).transpose()?.map(ShownGame::from);
        Ok(())
    }
}

fn direction_of(key: KeyCode) -> Option<Direction> {
    match key.as_char().map_or(key, |letter| KeyCode::Char(letter.to_ascii_lowercase())) {
        KeyCode::Up | KeyCode::Char('w' | 'k') => Some(Direction::Up),
        KeyCode::Right | KeyCode::Char('d' | 'l') => Some(Direction::Right),
        KeyCode::Down | KeyCode::Char('s' | 'j') => Some(Direction::Down),
        KeyCode::Left | KeyCode::Char('a' | 'h') => Some(Direction::Left),
        _ => None,
    }
}

impl App for Human {
    fn content(&self) -> Content<'_> {
        let made = self.moves.len();
        let (pane, status, keys) = if let Some(shown) = &self.ended {
            (shown.pane(made, false), "The game is over.".into(), vec![("enter", "see how the stock solvers did")])
        } else {
            let scene = Scene { game: self.game.clone(), marks: None, line: Vec::new(), is_dead: false };
            let text = vec![format!("score {}", self.game.position().score()).into()];
            let status = match (self.is_paused, made) {
                (true, 0) => "Press a direction to start.".into(),
                (true, _) => "Paused.".into(),
                (false, _) => numbers::moves(made),
            };
            let mut keys = vec![("q", "give up"), ("arrows, wasd or hjkl", "steer")];
            keys.extend(self.pace.map(|_| ("space", "pause")));
            (Pane { title: LABEL.into(), scene, text }, status, keys)
        };
        Content {
            rules: self.game.rules(),
            game: self.game.number(),
            panes: vec![pane],
            status,
            progress: None,
            keys,
            help: &[],
        }
    }

    fn press(&mut self, key: KeyCode) -> Result<ControlFlow<()>> {
        match (key, direction_of(key)) {
            (KeyCode::Esc | KeyCode::Char('q' | 'Q'), _) => return Ok(ControlFlow::Break(())),
            (KeyCode::Enter, _) if self.ended.is_some() => return Ok(ControlFlow::Break(())),
            (KeyCode::Char(' '), _) => self.is_paused ^= self.pace.is_some(),
            (_, Some(direction)) if self.ended.is_none() => self.steer(direction)?,
            _ => {}
        }
        Ok(ControlFlow::Continue(()))
    }

    fn pass(&mut self, time: Duration) -> Result<()> {
        let Some(pace) = self.pace.filter(|_| self.is_moving()) else { return Ok(()) };
        self.waited += time;
        if self.waited >= pace {
            // At most one move is made in a frame, so that a pause of the machine cannot crash the snake.
            self.waited = (self.waited - pace).min(pace / 2);
            let direction = self.turns.pop_front().unwrap_or(self.game.position().view().heading());
            self.step(direction)?;
        }
        Ok(())
    }

    fn is_moving(&self) -> bool {
        self.pace.is_some() && !self.is_paused && self.ended.is_none()
    }
}

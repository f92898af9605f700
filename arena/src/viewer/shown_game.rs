//! One player's game in a viewer, stored or still being played.

use std::ops::ControlFlow;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Instant;

use anyhow::{Context, Result, bail};
use arena_analysis::{MarkLog, Timeline, Trace};
use arena_game::{GameRecord, Outcome, Rules};
use arena_results::{Limits, text};
use arena_runner::{Entrant, Runner, Turn, Watching};
use ratatui::style::Stylize;
use ratatui::text::Line;
use solver_api::{Direction, Mark};

use super::board::{FAINT, LINE, ROUTE, Scene};
use super::layout::Pane;
use crate::{interrupt, postmortem};

/// More numbers than this are left to the board.
const NUMBERS_LISTED: usize = 4;

pub(crate) struct ShownGame {
    label: String,
    pub(super) rules: Rules,
    pub(super) game: u64,
    played: Timeline,
    /// The game as it would have gone by its escape, while that is shown in its place.
    escaped: Option<Timeline>,
    marks: MarkLog,
    state: State,
}

enum State {
    Live(LiveGame),
    Ended(Box<Trace>),
}

impl From<Trace> for ShownGame {
    fn from(mut trace: Trace) -> Self {
        let label = trace.label.clone();
        let marks = std::mem::take(&mut trace.marks);
        let played = trace.timeline();
        let rules = trace.rules.clone();
        let game = trace.record.game;
        Self { label, rules, game, played, escaped: None, marks, state: State::Ended(trace.into()) }
    }
}

impl ShownGame {
    pub fn live(label: String, rules: &Rules, game: u64, live: LiveGame) -> Self {
        let played = Timeline::new(rules, game);
        let marks = MarkLog::default();
        Self { label, rules: rules.clone(), game, played, escaped: None, marks, state: State::Live(live) }
    }

    /// Takes in what the solver has played, until the answer after `made` moves is known or `deadline` has passed.
    pub fn catch_up(&mut self, made: u64, deadline: Instant) -> Result<()> {
        while let State::Live(live) = &self.state
            && self.played.moves().len() <= made
        {
            match live.next(deadline)? {
                Some(Update::Turn(turn)) => {
                    let keep = if turn.keeps_cycle { MarkLog::push_keeping_cycle } else { MarkLog::push };
                    keep(&mut self.marks, self.rules.board, turn.marks);
                    if let Some(direction) = turn.direction {
                        self.played.push(direction);
                    }
                }
                Some(Update::Ended(record)) => {
                    let trace = postmortem::trace(&self.label, &self.rules, record)?;
                    (self.played, self.state) = (trace.timeline(), State::Ended(trace.into()));
                }
                None => break,
            }
            if Instant::now() >= deadline {
                break;
            }
        }
        Ok(())
    }

    /// The game and its marks, if it has ended.
    pub fn into_trace(self) -> Option<Trace> {
        match self.state {
            State::Live(_) => None,
            State::Ended(trace) => Some(Trace { marks: self.marks, ..*trace }),
        }
    }

    pub fn is_live(&self) -> bool {
        self.trace().is_none()
    }

    fn trace(&self) -> Option<&Trace> {
        match &self.state {
            State::Live(_) => None,
            State::Ended(trace) => Some(trace),
        }
    }

    pub(super) fn timeline(&self) -> &Timeline {
        self.escaped.as_ref().unwrap_or(&self.played)
    }

    pub(super) fn len(&self) -> u64 {
        self.timeline().moves().len()
    }

    pub(super) fn answer(&self, made: u64) -> Option<Direction> {
        let fatal = || self.trace().filter(|_| self.escaped.is_none())?.record.answer(made);
        self.timeline().moves().get(made).or_else(fatal)
    }

    /// Where the last escape or the loop starts.
    pub(super) fn turning_point(&self) -> Option<u64> {
        let trace = self.trace()?;
        trace.escape.as_ref().map(|escape| escape.at).or(trace.stall_loop.as_ref().map(|lap| lap.start))
    }

    pub(super) fn is_on_escape(&self) -> bool {
        self.escaped.is_some()
    }

    /// Swaps the end of the game for its escape, if it has one, or back.
    pub(super) fn follow_escape(&mut self, is_taken: bool) {
        self.escaped = self.trace().and_then(|trace| trace.escape.as_ref()).filter(|_| is_taken).map(|escape| {
            let shared = self.played.moves().iter().take(escape.at as usize);
            Timeline::of(&self.rules, self.game, shared.chain(escape.moves.iter().copied()))
        });
    }

    pub(super) fn pane(&self, made: u64, shows_marks: bool) -> Pane<'_> {
        let made = made.min(self.len());
        let is_off_course = self.is_on_escape() && self.turning_point().is_some_and(|start| made > start);
        let ended = self.trace().filter(|_| made == self.len() && !is_off_course);
        let scene = Scene {
            game: self.timeline().at(made),
            marks: self.marks.at(made).filter(|_| shows_marks && !is_off_course),
            line: self.line(made),
            is_dead: ended.is_some_and(|trace| matches!(trace.record.outcome, Outcome::Died(_))),
        };
        let verb = if scene.is_dead { "tried" } else { "next" };
        let next = self.answer(made).map_or(String::new(), |direction| format!(" · {verb} {direction}"));
        let mut text = vec![Line::from(format!("score {}{next}", scene.game.position().score()))];
        if is_off_course {
            text.push("On the escape line, which was not played.".fg(LINE).into());
        } else if let Some(trace) = ended {
            text.push(postmortem::sentence(trace).into());
        } else if self.turning_point() == Some(made) {
            text.extend(self.trace().and_then(postmortem::explanation).map(|words| words.fg(LINE).into()));
        }
        if shows_marks && self.marks.has_forgotten(made) {
            text.push("The marks of this move are no longer kept.".fg(FAINT).into());
        }
        text.extend(legend(&scene));
        Pane { title: text::printable(&self.label).into(), scene, text }
    }

    /// What is left of the escape, or one lap of the loop.
    fn line(&self, made: u64) -> Vec<Direction> {
        match self.trace() {
            Some(Trace { escape: Some(escape), .. })
                if made == escape.at || self.is_on_escape() && made > escape.at =>
            {
                escape.moves[(made - escape.at) as usize..].to_vec()
            }
            Some(Trace { stall_loop: Some(lap), .. }) if made >= lap.start => {
                let length = lap.end - lap.start;
                let moves = (0..length).map(|step| lap.start + (made - lap.start + step) % length);
                moves.filter_map(|index| self.played.moves().get(index)).collect()
            }
            _ => Vec::new(),
        }
    }
}

/// The marks that have no room on the board.
fn legend(scene: &Scene) -> Vec<Line<'static>> {
    let notes = scene.notes().map(|(letter, tile, note)| {
        Line::from(vec![letter.fg(ROUTE).reversed(), format!(" {tile} {}", text::printable(note)).into()])
    });
    let numbers = || {
        scene.tile_marks().filter_map(|(tile, mark)| match mark {
            Mark::Number(number) => Some(Line::from(format!("# {tile} {number}"))),
            _ => None,
        })
    };
    let are_few = numbers().nth(NUMBERS_LISTED).is_none();
    notes.chain(numbers().take_while(|_| are_few)).collect()
}

/// The turns that a solver may be ahead of the viewer.
const LEAD: usize = 16;
/// The same when the game is only being saved. A longer lead means fewer switches between threads.
const UNSEEN_LEAD: usize = 256;

pub(super) enum Update {
    Turn(Turn),
    Ended(GameRecord),
}

/// A game that a worker is playing. Dropping it abandons the game, without waiting for a solver that is
/// still thinking.
pub(crate) struct LiveGame(Receiver<Result<Update>>);

impl LiveGame {
    pub fn start(
        runner: Runner,
        entrant: Entrant,
        rules: Rules,
        game: u64,
        limits: Limits,
        watching: Watching,
    ) -> Result<Self> {
        let (sender, receiver) = mpsc::sync_channel(if watching == Watching::Live { LEAD } else { UNSEEN_LEAD });
        let play = move || {
            let ending = runner.watch(&entrant, &rules, game, limits, watching, |turn| {
                match sender.send(Ok(Update::Turn(turn))) {
                    Ok(()) => ControlFlow::Continue(()),
                    Err(_) => ControlFlow::Break(()),
                }
            });
            if let Some(ending) = ending.transpose() {
                let _ = sender.send(ending.map(Update::Ended).map_err(Into::into));
            }
        };
        thread::Builder::new().spawn(play).context("cannot start a thread")?;
        Ok(Self(receiver))
    }

    /// None if nothing comes by `deadline`, or if the process is interrupted.
    pub(super) fn next(&self, deadline: Instant) -> Result<Option<Update>> {
        match self.0.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            _ if interrupt::requested() => Ok(None),
            Ok(update) => update.map(Some),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => bail!("the game broke off"),
        }
    }
}

#[cfg(test)]
impl From<Receiver<Result<Update>>> for LiveGame {
    fn from(receiver: Receiver<Result<Update>>) -> Self {
        Self(receiver)
    }
}

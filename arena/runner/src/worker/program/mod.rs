//! A program as a solver: the arena's side of the protocol that `docs/programs.md` describes.

mod answers;
mod connection;
mod last_words;
mod messages;

use std::cell::{RefCell, RefMut};
use std::collections::BTreeMap;
use std::io::{self, Write};

use arena_game::{Outcome, Player};
use solver_api::abi::RawMark;
use solver_api::{Board, Direction, View};

use self::answers::Answer;
use self::connection::{Connection, bad_answer};
use super::child::Child;
use super::link::Link;
use super::seam::{LoadedSolver, SolverPlayer};
use crate::protocol::{CallError, WireMark, WorkerConfig};
use crate::solver::SolverInfo;

/// A program that has sent its first line.
pub(super) struct RunningProgram {
    connection: RefCell<Connection>,
    pub info: SolverInfo,
    on_bad_marks: OnBadMarks,
}

#[derive(Clone, Copy)]
enum OnBadMarks {
    Fault,
    Warn,
    Ignore,
}

impl RunningProgram {
    /// The child's stderr must be piped. A refusal in place of the first line says why the program cannot start.
    pub fn greet(child: Child, config: &WorkerConfig, link: &'static Link) -> Result<Self, CallError> {
        let mut connection = Connection::new(child, link).map_err(|error| CallError::Refused(error.to_string()))?;
        let info = unless_refused(connection.receive(Answer::parse)?)?.greeting().map_err(bad_answer)?;
        let on_bad_marks = if config.strict_marks { OnBadMarks::Fault } else { OnBadMarks::Warn };
        Ok(Self { connection: connection.into(), info, on_bad_marks })
    }

    /// Lets the program finish its work and exit.
    pub fn close(self) {
        self.connection.into_inner().close();
    }
}

impl<'a> LoadedSolver for &'a RunningProgram {
    type Player = ProgramPlayer<'a>;
    const RUNS_IN_CHILD: bool = true;

    fn create(&self, board: Board, seed: u64, given: &BTreeMap<String, String>) -> Result<Self::Player, CallError> {
        let defaults = self.info.options.iter().map(|option| (option.name.clone(), option.default.clone()));
        let options = defaults.chain(given.clone()).collect();
        let mut connection = self.connection.borrow_mut();
        connection.send(|line| messages::game(line, board, seed, &options));
        unless_refused(connection.receive(Answer::parse)?)?.ready().map_err(bad_answer)?;
        Ok(ProgramPlayer {
            connection,
            planned: Vec::new(),
            length: 0,
            is_watched: false,
            marks: Vec::new(),
            on_bad_marks: self.on_bad_marks,
        })
    }
}

fn unless_refused(answer: Answer) -> Result<Answer, CallError> {
    answer.refusal().map_or(Ok(answer), |reason| Err(CallError::Refused(reason)))
}

pub(super) struct ProgramPlayer<'a> {
    connection: RefMut<'a, Connection>,
    /// The moves of the last answer that are yet to be played, with the next at the end.
    planned: Vec<Direction>,
    /// The snake's length when that answer was given.
    length: usize,
    is_watched: bool,
    marks: Vec<WireMark>,
    on_bad_marks: OnBadMarks,
}

impl ProgramPlayer<'_> {
    fn ask(&mut self, view: &View) -> Result<(), CallError> {
        self.connection.send(|line| messages::turn(line, view, self.is_watched));
        let answer = self.connection.receive(|line| Answer::parse_turn(line, &mut self.planned))?;
        self.length = view.body().len();
        if self.is_watched {
            let marks = answer.marks(view.board());
            self.marks = marks.drawn;
            match (marks.flaw, self.on_bad_marks) {
                (Some(flaw), OnBadMarks::Fault) => return Err(bad_answer(flaw)),
                (Some(flaw), OnBadMarks::Warn) => {
                    // This goes with the program's own printing, which a viewer holds back until it closes.
                    let _ = writeln!(io::stderr(), "warning: the solver {flaw}; such marks are not drawn");
                    self.on_bad_marks = OnBadMarks::Ignore;
                }
                (None, _) | (_, OnBadMarks::Ignore) => {}
            }
        }
        Ok(())
    }

    /// A route starts at the tile after the head, so it loses its first tile when the head gets there.
    fn shorten_route(&mut self, view: &View) {
        let head = (view.head().x, view.head().y);
        if self.marks.first().is_some_and(|mark| mark.kind == RawMark::ROUTE && mark.tile == head) {
            self.marks.remove(0);
        }
    }
}

impl Player for ProgramPlayer<'_> {
    type Error = CallError;

    fn next_move(&mut self, view: &View) -> Result<Option<Direction>, CallError> {
        if self.has_planned_move(view) {
            self.shorten_route(view);
        } else {
            self.ask(view)?;
        }
        Ok(self.planned.pop())
    }
}

impl SolverPlayer for ProgramPlayer<'_> {
    fn expect_marks(&mut self) {
        self.is_watched = true;
    }

    fn has_planned_move(&self, view: &View) -> bool {
        let has_eaten = view.body().len() != self.length;
        !self.planned.is_empty() && !has_eaten
    }

    fn marks(&mut self, _: &View) -> Result<Vec<WireMark>, CallError> {
        Ok(self.marks.clone())
    }

    /// A program that has answered some turn twice is a turn behind. It has sent its last answer by the time that it
    /// reads `end`, provided that `end` does not reach it together with the last turn.
    fn destroy(mut self, ending: Option<(Outcome, usize)>) -> Result<(), CallError> {
        let Some((outcome, score)) = ending else { return Ok(()) };
        self.connection.expect_no_answer()?;
        self.connection.send(|line| messages::end(line, outcome, score));
        self.connection.expect_no_answer()
    }
}

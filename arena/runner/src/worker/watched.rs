//! Showing each turn of a game to the supervisor.

use arena_game::{Outcome, Player, Reverse};
use solver_api::abi::RawMark;
use solver_api::{Direction, View};

use super::link::Link;
use super::seam::SolverPlayer;
use crate::journal::Stage;
use crate::protocol::{CallError, Reply, WireMark};

/// A player whose every move is sent to the supervisor, with its marks, before it is played.
pub(super) struct Watched<'a, I> {
    inner: I,
    link: &'a Link,
    reverse: Reverse,
    /// It waits to be resumed after each run of this many turns.
    turns_at_once: u64,
    /// The tiles of the cycle that was last sent.
    cycle: Vec<(i32, i32)>,
}

impl<'a, I: SolverPlayer> Watched<'a, I> {
    pub fn new(mut inner: I, link: &'a Link, reverse: Reverse, turns_at_once: u64) -> Self {
        inner.expect_marks();
        Self { inner, link, reverse, turns_at_once, cycle: Vec::new() }
    }

    /// Takes the cycle out of `marks` if it is the one that was last sent, and says whether it was. A cycle has a mark
    /// on every tile, and seldom changes.
    fn drop_known_cycle(&mut self, marks: &mut Vec<WireMark>) -> bool {
        let cycle = marks.iter().filter(|mark| mark.kind == RawMark::CYCLE).map(|mark| mark.tile);
        let is_known = cycle.clone().eq(self.cycle.iter().copied());
        if is_known {
            marks.retain(|mark| mark.kind != RawMark::CYCLE);
        } else {
            self.cycle = cycle.collect();
        }
        is_known
    }
}

impl<I: SolverPlayer> Player for Watched<'_, I> {
    type Error = CallError;

    fn next_move(&mut self, view: &View) -> Result<Option<Direction>, CallError> {
        let answer = self.inner.next_move(view)?;
        self.link.enter(Stage::Marking);
        let mut marks = self.marks(view)?;
        self.link.enter(Stage::Idle);
        let keeps_cycle = self.drop_known_cycle(&mut marks);
        let direction = answer.map(|answer| self.reverse.move_for(answer, view.heading()) as u32);
        self.link.reply(&Reply::Turn { direction, marks, keeps_cycle });
        if (view.tick() + 1).is_multiple_of(self.turns_at_once) {
            self.link.reply_and_wait(&Reply::Paused);
        }
        self.link.enter(Stage::Moving);
        Ok(answer)
    }
}

impl<I: SolverPlayer> SolverPlayer for Watched<'_, I> {
    fn marks(&mut self, view: &View) -> Result<Vec<WireMark>, CallError> {
        self.inner.marks(view)
    }

    fn destroy(self, ending: Option<(Outcome, usize)>) -> Result<(), CallError> {
        self.inner.destroy(ending)
    }
}

//! Where the head has been and when, and the rule that keeps a cycle possible.

use solver_api::Board;

use super::lanes::{Exit, Id, Lanes, NOWHERE};

/// When the head last touched each tile, cell and post. The body is whatever it has touched since the time at which it
/// was where the tail now is, so the tail needs no bookkeeping and any later body is as easy to ask about.
#[derive(Clone, Debug)]
pub(super) struct Trail {
    head: Id,
    /// Counts from 1, so that 0 is never.
    now: u32,
    times: Vec<u32>,
}

impl Trail {
    pub(super) fn new(board: Board) -> Self {
        let mut times = vec![0; Lanes::ids(board)];
        times[usize::from(NOWHERE)] = u32::MAX;
        Self { head: NOWHERE, now: 0, times }
    }

    pub(super) fn copy_from(&mut self, other: &Self) {
        (self.head, self.now) = (other.head, other.now);
        self.times.copy_from_slice(&other.times);
    }

    #[inline]
    pub(super) fn head(&self) -> Id {
        self.head
    }

    #[inline]
    pub(super) fn now(&self) -> u32 {
        self.now
    }

    #[inline]
    pub(super) fn time(&self, id: Id) -> u32 {
        self.times[usize::from(id)]
    }

    #[inline]
    pub(super) fn extend(&mut self, lanes: &Lanes, tile: Id) {
        self.head = tile;
        self.now += 1;
        let [cell, post] = lanes.at(tile).flanks;
        for id in [tile, cell, post] {
            self.times[usize::from(id)] = self.now;
        }
    }

    /// Whether a body that covers the trail from time `since` up to `tile` still lies on a cycle through every tile
    /// after it takes `exit`.
    ///
    /// The body has joined up all the cells that it touches, and all the posts. It lies on such a cycle just if neither
    /// set of joins has a loop, so it must not reach a cell or a post that it already touches by a new join. A join is
    /// old just if the body has come by it the other way, and then the body blocks the other exit.
    #[inline]
    pub(super) fn allows(&self, lanes: &Lanes, tile: Id, exit: Exit, since: u32) -> bool {
        let next = lanes.next(tile, exit);
        let is_old_join = self.time(lanes.next(tile, exit.other())) > since;
        let is_untouched = self.time(lanes.at(next).flanks[exit as usize]) < since;
        (self.time(next) < since) & (is_old_join | is_untouched)
    }
}

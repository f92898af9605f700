//! A worker's connection to its supervisor: two pipes and the journal's memory.

use std::fs::File;
use std::io::BufReader;
use std::process;
use std::sync::{Mutex, PoisonError};

use crate::journal::Stage;
use crate::os::SharedWords;
use crate::protocol::{self, CallError, Order, Reply};

/// Threads can share it, because a panic on any of a plugin's threads is reported through it.
pub(super) struct Link {
    orders: Mutex<BufReader<File>>,
    replies: Mutex<File>,
    pub journal: SharedWords,
}

impl Link {
    pub fn new(orders: BufReader<File>, replies: File, journal: SharedWords) -> Self {
        Self { orders: orders.into(), replies: replies.into(), journal }
    }

    /// Waits for an order. There is none once the supervisor has gone.
    pub fn next_order(&self) -> Option<Order> {
        protocol::receive(&mut *self.orders.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Ends the process if the supervisor has gone.
    pub fn reply(&self, reply: &Reply) {
        let pipe = self.replies.lock().unwrap_or_else(PoisonError::into_inner);
        if protocol::send(&*pipe, reply).is_err() {
            process::exit(0);
        }
    }

    /// Tells the supervisor of an error, and returns whether there was none.
    pub fn reply_if_failed(&self, result: Result<(), CallError>) -> bool {
        result.map_err(|error| self.reply(&Reply::Failed(error))).is_ok()
    }

    /// Replies in the middle of a game, and waits to be resumed. The wait is not charged to the solver.
    pub fn reply_and_wait(&self, reply: &Reply) {
        self.enter(Stage::Idle);
        self.reply(reply);
        if !matches!(self.next_order(), Some(Order::Resume)) {
            process::exit(0);
        }
        self.enter(Stage::Moving);
    }

    #[inline]
    pub fn enter(&self, stage: Stage) {
        stage.announce(&self.journal);
    }
}

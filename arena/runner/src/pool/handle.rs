//! The handle on one worker, which turns its messages and its journal into events.

use std::mem;
use std::ops::Range;
use std::time::{Duration, Instant};

use arena_game::{GameRecord, Rules};
use arena_results::GameSet;
use solver_api::{Direction, Mark, Tile};

use super::failure::{Failure, Symptom};
use super::process::{Message, Process};
use super::watchdog::Overrun;
use crate::call_times::CallTimes;
use crate::journal::{JournalError, Reader, Snapshot, Stage};
use crate::os::Trace;
use crate::protocol::{Loaded, Order, Reply, WireMark};

/// Something that a worker has done. `games` are those that it has finished since its last event, in order.
#[derive(Debug)]
pub(crate) enum Event {
    Loaded(Loaded),
    Traced(Trace),
    /// A watched solver has answered.
    Turn(Turn),
    /// A watched solver waits to be resumed.
    Paused,
    CallTimes(CallTimes),
    /// It is still carrying out its order.
    Progressed {
        games: Vec<GameRecord>,
    },
    /// It has carried out its order, in the time `took`, and waits for another.
    Finished {
        games: Vec<GameRecord>,
        took: Duration,
    },
    /// It has failed and is gone. `faulted` is the game that the failure cost, if any, which comes after `games`.
    Failed {
        games: Vec<GameRecord>,
        faulted: Option<GameRecord>,
        failure: Failure,
        /// Whether the cause may lie outside the solver, as when the system kills a process to free memory.
        may_be_blameless: bool,
    },
}

/// A solver's answer to a position.
#[derive(Clone, Debug)]
pub struct Turn {
    pub direction: Option<Direction>,
    pub marks: Vec<(Tile, Mark)>,
    /// Whether the cycle is left out of `marks` because it is the same as in the turn before.
    pub keeps_cycle: bool,
}

pub(super) struct WorkerHandle {
    pub process: Process,
    reader: Reader,
    games: GameSet,
    /// The places in `games` of those that it has been ordered to play and has not yet finished.
    indices: Range<u64>,
    /// The games that have been read from its journal, and are in no event yet.
    unreported: Vec<GameRecord>,
    /// When it began on its current order.
    began: Instant,
    /// The time taken by the finished games of that order.
    finished_nanos: u64,
    has_finished_an_order: bool,
    /// Whether it can do nothing until it is sent an order.
    pub is_waiting: bool,
}

impl WorkerHandle {
    pub fn new(process: Process, rules: Rules) -> Self {
        Self {
            process,
            reader: Reader::new(rules),
            games: GameSet::first(0),
            indices: 0..0,
            unreported: Vec::new(),
            began: Instant::now(),
            finished_nanos: 0,
            has_finished_an_order: false,
            is_waiting: false,
        }
    }

    pub fn send(&mut self, order: Order) {
        self.process.send(&order);
        self.is_waiting = false;
        (self.games, self.indices) = match order {
            Order::Play { games, indices } => (games, indices),
            Order::PlayWatched { game, .. } => (GameSet::Only(game), 0..1),
            Order::TryCreate | Order::Resume => return,
        };
        self.began = Instant::now();
        self.finished_nanos = 0;
    }

    /// The event that `message` stands for. After an error the worker must be [`Self::stop`]ped.
    pub fn receive(&mut self, message: Message) -> Result<Event, Symptom> {
        Ok(match message? {
            Reply::Loaded(loaded) => {
                self.began = Instant::now();
                Event::Loaded(loaded)
            }
            Reply::Turn { direction, marks, keeps_cycle } => {
                let marks = marks.into_iter().filter_map(WireMark::into_mark).collect();
                Event::Turn(Turn { direction: direction.map(Direction::from_turns), marks, keeps_cycle })
            }
            Reply::Traced(trace) => Event::Traced(trace),
            Reply::Paused => Event::Paused,
            Reply::CallTimes(times) => Event::CallTimes(times),
            Reply::JournalFull => {
                let snapshot = self.process.journal.take();
                self.process.send(&Order::Resume);
                self.read(&snapshot)?;
                Event::Progressed { games: mem::take(&mut self.unreported) }
            }
            Reply::Done => {
                let took = self.began.elapsed();
                self.has_finished_an_order = true;
                self.is_waiting = true;
                self.read(&self.process.journal.take())?;
                if !self.indices.is_empty() {
                    return Err(Symptom::Corrupt);
                }
                Event::Finished { games: mem::take(&mut self.unreported), took }
            }
            Reply::Panic { .. } | Reply::NoAnswer { .. } | Reply::Failed(_) => return Err(Symptom::Corrupt),
        })
    }

    /// Ends a worker that has failed. The game that it was playing becomes a fault.
    pub fn stop(mut self, symptom: Symptom) -> Event {
        let spent_nanos = self.began.elapsed().as_nanos() as u64;
        if matches!(symptom, Symptom::Disconnected { error: Some(_), .. }) {
            self.process.ask_to_exit();
        }
        let exit = self.process.stop();
        // The game that ran out of time may have ended just before the worker was killed.
        let has_moved_on =
            matches!(symptom, Symptom::OverLimit(Overrun::Time { at, .. }) if !at.is_same_game(exit.heartbeat));
        let may_be_blameless = exit.may_be_blameless(&symptom);
        let is_corrupt = matches!(symptom, Symptom::Corrupt);
        let failure = Failure::diagnose(symptom, &exit, self.process.limits);
        let snapshot = self.process.journal.take();
        // Damage costs the game in which it starts. Games after that cannot be numbered, so they are played again.
        if !is_corrupt {
            let _ = self.read(&snapshot);
        }
        // A worker's first order always costs a game, so that a solver which dies at once is not restarted for ever.
        let is_between_orders = exit.heartbeat.stage == Stage::Idle && snapshot.is_blank() && !is_corrupt;
        let never_began = self.has_finished_an_order && is_between_orders;
        let lost = self.indices.next().filter(|_| !never_began && !has_moved_on);
        let faulted = lost.zip(failure.to_fault()).map(|(index, (fault, message))| {
            let record = self.reader.unfinished_game(&snapshot, self.games.nth(index), fault);
            GameRecord { message: Some(message), nanos: spent_nanos.saturating_sub(self.finished_nanos), ..record }
        });
        Event::Failed { games: self.unreported, faulted, failure, may_be_blameless }
    }

    /// Ends a worker that has done nothing wrong, and returns the games that it had finished and not yet reported.
    pub fn dismiss(mut self) -> Vec<GameRecord> {
        self.process.stop();
        let _ = self.read(&self.process.journal.take());
        self.unreported
    }

    fn read(&mut self, snapshot: &Snapshot) -> Result<(), JournalError> {
        let known = self.unreported.len();
        let mut numbers = self.indices.by_ref().map(|index| self.games.nth(index));
        let result = self.reader.read(snapshot, &mut numbers, &mut self.unreported);
        let nanos = self.unreported[known..].iter().map(|game| game.nanos);
        self.finished_nanos = nanos.fold(self.finished_nanos, u64::saturating_add);
        result
    }
}

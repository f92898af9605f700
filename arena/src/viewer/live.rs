//! A game that a worker is playing.

use std::ops::ControlFlow;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Instant;

use anyhow::{Context, Result, bail};
use arena_game::{GameRecord, Rules};
use arena_results::Limits;
use arena_runner::{Entrant, Runner, Turn, Watching};

use crate::interrupt;

/// The turns that a solver may be ahead of the viewer.
const LEAD: usize = 16;
/// The same when the game is only being saved. A longer lead means fewer switches between threads.
const UNSEEN_LEAD: usize = 256;

pub(super) enum Update {
    Turn(Turn),
    Ended(GameRecord),
}

/// Dropping it abandons the game, without waiting for a solver that is still thinking.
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

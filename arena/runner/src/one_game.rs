//! Playing one game on its own, watched or not.

use std::ops::ControlFlow;
use std::sync::Arc;

use arena_game::GameRecord;
use arena_results::GameSet;

use crate::error::RunError;
use crate::host::Host;
use crate::pool::{Assignment, Event, Failure, SingleWorker, Turn};
use crate::protocol::{Order, WorkerConfig};

/// How much of a game is seen while it is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Watching {
    /// Only its record. The solver is not asked for marks.
    Record,
    /// Every turn, in runs of some hundreds, which is quicker than one at a time.
    AllTurns,
    /// Each turn as soon as it is known.
    Live,
    /// Like `Live`, but a malformed mark is a fault.
    Strict,
}

impl Watching {
    fn order(self, game: u64) -> Order {
        match self {
            Self::Record => Order::Play { games: GameSet::Only(game), indices: 0..1 },
            Self::AllTurns => Order::PlayWatched { game, turns_at_once: 256 },
            Self::Live | Self::Strict => Order::PlayWatched { game, turns_at_once: 1 },
        }
    }
}

pub(crate) fn play(
    host: &Arc<dyn Host>,
    label: &str,
    assignment: &Assignment,
    game: u64,
    watching: Watching,
    mut on_turn: impl FnMut(Turn) -> ControlFlow<()>,
) -> Result<Option<GameRecord>, RunError> {
    let config = WorkerConfig { strict_marks: watching == Watching::Strict, ..assignment.config.clone() };
    let mut limits = assignment.limits;
    if watching != Watching::Record && assignment.source.is_portable() {
        // A second instance gives the marks. The config still holds each of the two to the user's limit.
        limits.memory = limits.memory.saturating_mul(2);
    }
    let (mut worker, _) = SingleWorker::start(host, &Assignment { config, limits, ..*assignment })?;
    worker.send(watching.order(game));
    // No limit is enforced during `on_turn`, so turns are kept here until the solver has paused or ended.
    let mut turns = Vec::new();
    let record = loop {
        match worker.next_event()? {
            Event::Turn(turn) => turns.push(turn),
            Event::Paused => match turns.drain(..).try_for_each(&mut on_turn) {
                ControlFlow::Continue(()) => worker.send(Order::Resume),
                ControlFlow::Break(()) => return Ok(None),
            },
            Event::Finished { mut games, .. } => break games.pop(),
            Event::Failed { failure: Failure::GameTooLong(source), .. } => {
                return Err(RunError::GameTooLong { label: label.into(), game, source });
            }
            Event::Failed { mut games, faulted, .. } => break games.pop().or(faulted),
            Event::Loaded(_) | Event::Traced(_) | Event::Progressed { .. } | Event::CallTimes(_) => {}
        }
    };
    Ok(record.filter(|_| turns.into_iter().try_for_each(on_turn).is_continue()))
}

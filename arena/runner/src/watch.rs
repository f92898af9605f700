//! Playing one game a turn at a time.

use std::ops::ControlFlow;
use std::sync::Arc;

use arena_game::GameRecord;

use crate::error::RunError;
use crate::host::Host;
use crate::pool::{Assignment, Event, SingleWorker, Turn};
use crate::protocol::Order;

pub(crate) fn play(
    host: &Arc<dyn Host>,
    assignment: &Assignment,
    game: u64,
    mut on_turn: impl FnMut(Turn) -> ControlFlow<()>,
) -> Result<Option<GameRecord>, RunError> {
    let (mut worker, _) = SingleWorker::start(host, assignment)?;
    worker.send(Order::PlayWatched(game));
    loop {
        match worker.next_event()? {
            Event::Turn(turn) => match on_turn(turn) {
                ControlFlow::Continue(()) => worker.send(Order::Resume),
                ControlFlow::Break(()) => return Ok(None),
            },
            Event::Finished { mut games, .. } | Event::Progressed { mut games } if !games.is_empty() => {
                return Ok(games.pop());
            }
            Event::Stopped { mut games, faulted, .. } => return Ok(games.pop().or(faulted)),
            _ => {}
        }
    }
}

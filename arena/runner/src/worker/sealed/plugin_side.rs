//! What runs in a sealed plugin's process, once that is confined.

use std::fs::File;
use std::io::{self, BufReader};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use arena_game::{Player, Reverse};
use solver_api::{Board, Direction, Position, Step, Tile};

use super::messages::{Play, Request, Response, Stop};
use crate::solver::Location;
use crate::worker::native::{Library, NativePlayer};
use crate::worker::seam::{LoadedSolver, SolverPlayer};
use crate::{os, protocol};

/// Answers requests until the worker has gone.
pub(in crate::worker) fn serve_plugin(
    plugin: &Location,
    mut requests: BufReader<File>,
    output: File,
) -> io::Result<()> {
    let output = Arc::new(Mutex::new(output));
    let respond = move |response| protocol::send(&*output.lock().unwrap_or_else(PoisonError::into_inner), &response);
    let Some(Request::Load { print_panics }) = protocol::receive(&mut requests) else { return Ok(()) };
    let library = match Library::load(plugin) {
        Ok(library) => library,
        Err(reason) => return respond(Response::Loaded(Err(reason))),
    };
    let report_panic = respond.clone();
    library.listen_for_panics(move |text| report_panic(Response::Panic(text)).is_ok() && print_panics);
    respond(Response::Loaded(Ok(library.info())))?;

    let mut game = None;
    while let Some(request) = protocol::receive(&mut requests) {
        respond(answer(request, &library, &mut game).ok_or(io::ErrorKind::InvalidInput)?)?;
    }
    os::flush_c_streams();
    Ok(())
}

/// `None` if the request makes no sense at this point.
fn answer(request: Request, library: &Library, game: &mut Option<GameCopy>) -> Option<Response> {
    let result = match request {
        Request::Load { .. } => return None,
        Request::Create { width, height, seed, options, reverse } => {
            library.create(Board::new(width, height).ok()?, seed, &options).map(|player| {
                *game = Some(GameCopy { player, reverse, position: None, unplayed: None });
                Response::Done
            })
        }
        Request::Play(play) => Ok(game.as_mut()?.run(&play)?),
        Request::Mark => {
            let GameCopy { player, position, .. } = game.as_mut()?;
            player.marks(&position.as_ref()?.view()).map(Response::Marks)
        }
        Request::Destroy => game.take()?.player.destroy().map(|()| Response::Done),
    };
    Some(result.unwrap_or_else(Response::Failed))
}

/// A game as far as its solver has been told.
struct GameCopy {
    player: NativePlayer,
    reverse: Reverse,
    position: Option<Position>,
    /// The last move of a run that was cut short. It waits, since its marks need the position before it.
    unplayed: Option<Direction>,
}

impl GameCopy {
    fn run(&mut self, play: &Play) -> Option<Response> {
        if let Some(diagram) = &play.start {
            self.position = diagram.parse().ok();
        }
        let position = self.position.as_mut()?;
        if let Some(direction) = self.unplayed.take() {
            self.reverse.advance(position, direction).1.ok()?;
        }
        position.place_fruit(Tile::new(play.fruit.0, play.fruit.1)).then_some(())?;

        let deadline = Instant::now() + play.time();
        let mut moves = String::new();
        let stop = loop {
            let direction = match self.player.next_move(&position.view()) {
                Ok(Some(direction)) => direction,
                Ok(None) => break Some(Stop::GaveUp),
                Err(error) => break Some(Stop::Failed(error)),
            };
            moves.push(direction.letter());
            if moves.len() as u64 >= play.most_moves || Instant::now() >= deadline {
                self.unplayed = Some(direction);
                break None;
            }
            if self.reverse.advance(position, direction).1 != Ok(Step::Moved) {
                break None;
            }
        };
        Some(Response::Run(moves, stop))
    }
}

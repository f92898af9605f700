//! Carrying out the supervisor's orders, with any kind of solver.

use std::time::Instant;

use arena_game::{Game, MoveLog, Player, Seeds};
use solver_api::{Direction, View};

use super::link::Link;
use super::seam::{Instance, LoadedSolver};
use crate::journal::{Stage, Writer};
use crate::protocol::{CallError, Order, Reply, Setting, WireMark};

/// Follows orders until the supervisor has gone or a call into the solver fails.
pub(super) fn follow_orders(solver: &impl LoadedSolver, setting: &Setting, link: &Link) -> Result<(), CallError> {
    let mut log = JournalLog { writer: Writer::new(&link.journal), link };
    let create = |seeds: Seeds| {
        link.enter(Stage::Creating);
        solver.create(setting.rules.board, seeds.solver(), &setting.options)
    };
    link.enter(Stage::Idle);
    while let Some(order) = link.next_order() {
        log.writer.rewind();
        match order {
            Order::TryCreate => create(Seeds::new(setting.rules.seed, 0))?.destroy()?,
            Order::Play { games, indices } => {
                for index in indices {
                    play(setting, games.nth(index), create, &mut log)?;
                }
            }
            Order::PlayWatched(number) => {
                play(setting, number, |seeds| Ok(Watched { instance: create(seeds)?, link }), &mut log)?;
            }
            Order::Resume => continue,
        }
        link.enter(Stage::Idle);
        link.reply(&Reply::Done);
    }
    Ok(())
}

/// Plays one game into the journal, with a player that `create` makes for it.
// When this is compiled as a function of its own, the game loop keeps more of its state in registers.
#[inline(never)]
fn play<I: Instance>(
    setting: &Setting,
    number: u64,
    create: impl FnOnce(Seeds) -> Result<I, CallError>,
    log: &mut JournalLog,
) -> Result<(), CallError> {
    if !log.writer.has_room() {
        log.hand_over();
    }
    let started = Instant::now();
    let mut game = Game::new(setting.rules, number);
    let mut player = create(game.seeds())?;
    log.link.enter(Stage::Moving);
    let ending = arena_game::play(&mut game, &mut player, log)?;
    log.link.enter(Stage::Dropping);
    player.destroy()?;
    log.writer.finish(ending, game.position().score() as u32, started.elapsed().as_nanos() as u64);
    Ok(())
}

/// The journal as a log that never runs out of room.
struct JournalLog<'a> {
    writer: Writer<'a>,
    link: &'a Link,
}

impl JournalLog<'_> {
    /// Lets the supervisor empty the journal.
    #[cold]
    fn hand_over(&mut self) {
        self.link.reply_and_wait(&Reply::JournalFull);
        self.writer.rewind();
    }
}

impl MoveLog for JournalLog<'_> {
    #[inline(always)]
    fn push(&mut self, direction: Direction) {
        if !self.writer.push(direction) {
            self.writer.suspend();
            self.hand_over();
        }
    }
}

/// A player whose every answer is shown to the supervisor, with its marks, before it is played.
struct Watched<'a, I> {
    instance: I,
    link: &'a Link,
}

impl<I: Instance> Player for Watched<'_, I> {
    type Error = CallError;

    fn next_move(&mut self, view: &View) -> Result<Option<Direction>, CallError> {
        let answer = self.instance.next_move(view)?;
        let marks = self.marks(view)?;
        self.link.reply_and_wait(&Reply::Turn { direction: answer.map(|direction| direction as u32), marks });
        Ok(answer)
    }
}

impl<I: Instance> Instance for Watched<'_, I> {
    fn marks(&mut self, view: &View) -> Result<Vec<WireMark>, CallError> {
        self.instance.marks(view)
    }

    fn destroy(self) -> Result<(), CallError> {
        self.instance.destroy()
    }
}

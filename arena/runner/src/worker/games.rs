//! Carrying out the supervisor's orders, with any kind of solver.

use std::time::Instant;

use arena_game::{Ending, Game, MoveLog, Outcome, Rules, Seeds};
use solver_api::Direction;

use super::link::Link;
use super::seam::{LoadedSolver, SolverPlayer};
use super::timed::{Timed, Timer};
use super::watched::Watched;
use crate::error::LONGEST_STALL;
use crate::journal::{Stage, Writer};
use crate::os;
use crate::protocol::{CallError, Loaded, Order, Reply, WorkerConfig};

/// Says that the solver has loaded, plays for as long as the supervisor wants, and returns whether it lasted until then.
pub(super) fn serve_solver(solver: &impl LoadedSolver, loaded: Loaded, config: &WorkerConfig, link: &Link) -> bool {
    link.reply(&Reply::Loaded(loaded));
    link.reply_if_failed(follow_orders(solver, config, link))
}

/// Follows orders until the supervisor has gone or a call into the solver fails.
fn follow_orders<S: LoadedSolver>(solver: &S, config: &WorkerConfig, link: &Link) -> Result<(), CallError> {
    let timer = Timer::for_config(config, S::RUNS_IN_CHILD);
    link.enter(Stage::Idle);
    while let Some(order) = link.next_order() {
        let result = match &timer {
            Some(timer) => follow(order, &Timed { inner: solver, timer }, config, link, |game| timer.begin_game(game)),
            None => follow(order, solver, config, link, drop),
        };
        os::flush_c_streams();
        if let Some(times) = timer.as_ref().and_then(Timer::take_profile) {
            link.reply(&Reply::CallTimes(times));
        }
        result?;
        link.enter(Stage::Idle);
        link.reply(&Reply::Done);
    }
    Ok(())
}

/// Carries out one order, and calls `on_game` with the number of each game before it begins.
fn follow(
    order: Order,
    solver: &impl LoadedSolver,
    config: &WorkerConfig,
    link: &Link,
    on_game: impl Fn(u64),
) -> Result<(), CallError> {
    let mut log = JournalLog { writer: Writer::new(&link.journal), link };
    let create = |seeds: Seeds| {
        on_game(seeds.game());
        link.enter(Stage::Creating);
        solver.create(config.rules.board, seeds.solver(), &config.options)
    };
    let fuel_used = || solver.fuel_used();
    let mut supply = GameSupply { rules: &config.rules, spare: None };
    match order {
        Order::TryCreate => create(Seeds::new(config.rules.seed, 0))?.destroy(None),
        Order::Play { games, mut indices } => {
            indices.try_for_each(|index| record(&mut supply, games.nth(index), create, fuel_used, &mut log))
        }
        Order::PlayWatched { game, turns_at_once } => {
            let reverse = config.rules.variant.reverse;
            let create_watched = |seeds| Ok(Watched::new(create(seeds)?, link, reverse, turns_at_once));
            record(&mut supply, game, create_watched, fuel_used, &mut log)
        }
        // Only a plugin that has written to the pipe can bring this about.
        Order::Resume => Ok(()),
    }
}

/// Plays one game into the journal, with a player that `create` makes for it.
fn record<I: SolverPlayer>(
    supply: &mut GameSupply,
    number: u64,
    create: impl FnOnce(Seeds) -> Result<I, CallError>,
    fuel_used: impl FnOnce() -> u64,
    log: &mut JournalLog,
) -> Result<(), CallError> {
    if !log.writer.has_room() {
        log.hand_over();
    }
    let started = Instant::now();
    let result = play(supply, number, create, log);
    log.writer.set_fuel(fuel_used());
    let (ending, score) = result?;
    log.writer.finish(ending, score as u32, started.elapsed().as_nanos() as u64);
    Ok(())
}

/// Logs the moves of one game, and returns its ending and its score.
// When this is compiled as a function of its own, the game loop keeps more of its state in registers.
#[inline(never)]
fn play<I: SolverPlayer>(
    supply: &mut GameSupply,
    number: u64,
    create: impl FnOnce(Seeds) -> Result<I, CallError>,
    log: &mut JournalLog,
) -> Result<(Ending, usize), CallError> {
    let mut game = supply.start(number);
    let mut player = create(game.seeds())?;
    log.link.enter(Stage::Moving);
    let ending = arena_game::play(&mut game, &mut player, log)?;
    if ending.outcome == Outcome::Stalled && supply.rules.stall > LONGEST_STALL {
        return Err(CallError::EndlessStall);
    }
    log.link.enter(Stage::Dropping);
    let score = game.position().score();
    supply.spare = Some(game);
    player.destroy(Some((ending.outcome, score)))?;
    Ok((ending, score))
}

/// Starts each game in the memory of the one before. A native plugin that writes into its view can therefore spoil later
/// games too, as it can by writing anywhere else in its worker.
struct GameSupply<'a> {
    rules: &'a Rules,
    /// The last game that has ended.
    spare: Option<Game>,
}

impl GameSupply<'_> {
    /// The game is moved out and not lent, since the game loop is quicker on a local variable.
    fn start(&mut self, number: u64) -> Game {
        let Some(mut game) = self.spare.take() else {
            return Game::new(&Rules { stall: self.rules.stall.min(LONGEST_STALL), ..self.rules.clone() }, number);
        };
        game.restart(number);
        game
    }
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

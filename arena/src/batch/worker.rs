//! The worker process: loads one plugin, and plays the games that it is ordered to.

use std::fs::File;
use std::io::BufReader;
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Instant;

use anyhow::{Context, Result};
use solver_api::{Direction, View};

use super::journal::{self, GameEnd, Pulse, Stage, Writer};
use super::protocol::{self, Brief, Order, Reply, Setting};
use crate::game::{Death, Game, Outcome, Seeds};
use crate::interrupt;
use crate::os::{self, SharedWords};
use crate::plugin::{Breakage, Library, Player};

/// A static, because a panic on any of the plugin's threads is reported through it.
static REPLIES: OnceLock<Mutex<File>> = OnceLock::new();

fn reply(reply: &Reply) {
    let pipe = REPLIES.get().expect("set before the first reply").lock().unwrap_or_else(PoisonError::into_inner);
    if protocol::send(&*pipe, reply).is_err() {
        std::process::exit(0);
    }
}

/// The whole life of a worker, whose stdin and stdout lead to the supervisor.
pub(crate) fn serve() -> Result<()> {
    os::tie_to_parent()?;
    // Ctrl-C and a job scheduler's SIGTERM reach workers too. Dying of them would look like the plugin's fault.
    interrupt::listen();
    let (orders, replies) = os::take_standard_streams()?;
    REPLIES.get_or_init(|| replies.into());
    let mut orders = BufReader::new(orders);
    let brief: Brief = protocol::receive(&mut orders).context("only snake-arena itself starts workers")?;
    let words = journal::open(&brief.journal).context("cannot open the supervisor's shared memory")?;
    let words: &SharedWords = Box::leak(words.into());
    let location = brief.plugin.adopt().context("cannot open the supervisor's copy of the plugin")?;
    let sandbox_gap = if brief.sandbox { os::confine().err() } else { None };
    let library = match Library::load(&location) {
        Ok(library) => library,
        Err(reason) => {
            reply(&Reply::Unloadable(reason));
            return Ok(());
        }
    };
    let print_panics = brief.setting.print_panics;
    library.listen_for_panics(move |text| {
        reply(&Reply::Panic { text, at: Pulse::of(words) });
        print_panics
    });
    reply(&Reply::Loaded { info: library.info(), sandbox_gap });
    let mut worker = Worker { library, setting: brief.setting, orders, journal: Writer::new(words) };
    if let Err(breakage) = worker.obey() {
        reply(&Reply::Broke(breakage));
    }
    Ok(())
}

struct Worker<'a> {
    library: Library,
    setting: Setting,
    orders: BufReader<File>,
    journal: Writer<'a>,
}

impl Worker<'_> {
    fn obey(&mut self) -> Result<(), Breakage> {
        self.journal.enter(Stage::Idle);
        while let Some(order) = protocol::receive(&mut self.orders) {
            self.journal.rewind();
            match order {
                Order::Audition => self.create(Seeds::new(self.setting.rules.seed, 0))?.destroy()?,
                Order::Play(games) => games.iter().try_for_each(|game| self.play(game, |_, _, _, _| Ok(())))?,
                Order::Perform(game) => self.play(game, Self::report_turn)?,
                Order::Resume => continue,
            }
            self.journal.enter(Stage::Idle);
            reply(&Reply::Done);
        }
        Ok(())
    }

    fn create(&self, seeds: Seeds) -> Result<Player, Breakage> {
        self.journal.enter(Stage::Creating);
        self.library.create(self.setting.rules.board, seeds.solver(), &self.setting.options)
    }

    // Compiled on its own, the loop spills less.
    #[inline(never)]
    fn play(
        &mut self,
        number: u64,
        on_turn: impl Fn(&mut Self, &Player, &View, Option<Direction>) -> Result<(), Breakage>,
    ) -> Result<(), Breakage> {
        if !self.journal.has_room() {
            self.hand_over_journal();
        }
        let started = Instant::now();
        let mut game = Game::new(self.setting.rules, number);
        let mut player = self.create(game.seeds())?;
        self.journal.enter(Stage::Moving);
        let (outcome, fatal) = loop {
            let view = game.position().view();
            let choice = player.next_move(&view)?;
            on_turn(self, &player, &view, choice)?;
            let Some(direction) = choice else { break (Outcome::Died(Death::GaveUp), None) };
            match game.step(direction) {
                None => self.record(direction),
                Some(death @ Outcome::Died(_)) => break (death, Some(direction)),
                Some(outcome) => {
                    self.record(direction);
                    break (outcome, None);
                }
            }
        };
        self.journal.enter(Stage::Dropping);
        player.destroy()?;
        let end = GameEnd { outcome, fatal, score: game.position().score() as u32 };
        self.journal.finish(end, started.elapsed().as_nanos() as u64);
        Ok(())
    }

    #[inline(always)]
    fn record(&mut self, direction: Direction) {
        if !self.journal.push(direction) {
            self.journal.suspend();
            self.hand_over_journal();
        }
    }

    #[cold]
    fn hand_over_journal(&mut self) {
        self.ask(&Reply::Full);
        self.journal.rewind();
    }

    fn report_turn(&mut self, player: &Player, view: &View, choice: Option<Direction>) -> Result<(), Breakage> {
        self.ask(&Reply::Turn { direction: choice.map(|direction| direction as u32), marks: player.marks(view)? });
        Ok(())
    }

    /// Waits, off the plugin's clock, until the supervisor has dealt with `question`.
    fn ask(&mut self, question: &Reply) {
        self.journal.enter(Stage::Idle);
        reply(question);
        if !matches!(protocol::receive(&mut self.orders), Some(Order::Resume)) {
            std::process::exit(0);
        }
        self.journal.enter(Stage::Moving);
    }
}

//! Playing games in worker processes, under a supervisor that loads no plugin.
//!
//! A worker is this same executable. It loads one plugin and plays whole games, so a move costs a function call. It
//! writes each move to a `journal` in shared memory, which tells the `watchdog` that it is alive and still holds the
//! game if it is not. Orders and replies (`protocol`) pass only between runs of games.

mod journal;
mod limits;
mod output;
mod plan;
mod process;
mod progress;
mod protocol;
mod rows;
mod schedule;
mod solo;
mod supervisor;
mod watchdog;
mod worker;

use std::ops::ControlFlow;

use anyhow::{Result, ensure};

pub(crate) use self::limits::Limits;
pub(crate) use self::plan::{GameSet, Plan};
use self::progress::Progress;
pub(crate) use self::solo::{Probe, Turn, watch};
use self::supervisor::Supervisor;
pub(crate) use self::worker::serve;
use crate::game::{GameRecord, GameSummary};
use crate::interrupt;

/// A solver that faults this many games in a row, in game order, gets no more.
pub(crate) const FAULTS_TO_WITHDRAW: u32 = 10;

/// The one argument that makes this executable [`serve`] as a worker.
pub(crate) const WORKER_ARGUMENT: &str = "--worker";

/// Receives a batch's games. Solvers are numbered as in [`Plan::entrants`].
pub(crate) trait Observer {
    /// A game that need not be played. It still appears in its row.
    fn already_played(&self, _solver: usize, _game: u64) -> Option<GameSummary> {
        None
    }

    /// Every game as soon as it is finished, in no fixed order, and before its row.
    fn game(&mut self, solver: usize, record: &GameRecord) -> Result<()>;

    /// All solvers' results for one game, in game order; `None` where a solver was withdrawn or the batch interrupted.
    /// Rows end with the last game that any solver was given. `Break` stops the batch.
    fn row(&mut self, _game: u64, _row: &[Option<GameSummary>]) -> Result<ControlFlow<()>> {
        Ok(ControlFlow::Continue(()))
    }

    /// Called about ten times a second: a time to flush.
    fn pause(&mut self) -> Result<()> {
        Ok(())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Finished,
    /// The observer had seen enough.
    Stopped,
    Interrupted,
}

/// Plays a batch, with a progress bar if stderr is a terminal. Ctrl-C and SIGTERM end it in good order.
pub(crate) fn play(plan: &Plan, observer: &mut impl Observer) -> Result<Ending> {
    interrupt::listen();
    Supervisor::new(plan, observer, Progress::of(plan)).run()
}

/// Plays a small batch quietly, and gives each solver's games in order.
pub(crate) fn collect(plan: &Plan) -> Result<Vec<Vec<GameRecord>>> {
    struct Collector(Vec<Vec<GameRecord>>);

    impl Observer for Collector {
        fn game(&mut self, solver: usize, record: &GameRecord) -> Result<()> {
            self.0[solver].push(record.clone());
            Ok(())
        }
    }

    let mut collector = Collector(vec![Vec::new(); plan.entrants.len()]);
    let ending = Supervisor::new(plan, &mut collector, Progress::hidden()).run()?;
    ensure!(ending == Ending::Finished, "interrupted");
    collector.0.iter_mut().for_each(|records| records.sort_by_key(|record| record.game));
    Ok(collector.0)
}

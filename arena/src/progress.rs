//! Playing a batch in front of the user.

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::time::Duration;

use arena_game::{GameRecord, GameSummary};
use arena_runner::{BatchEnd, CallTimes, Observer, Plan, Runner};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::{interrupt, stderr};

/// Plays a batch, with a progress bar if stderr is a terminal. Ctrl-C and SIGTERM end it in good order.
pub(crate) fn play<O: Observer>(runner: &Runner, plan: &Plan, observer: &mut O) -> Result<BatchEnd, O::Error> {
    interrupt::listen();
    let end = runner.play(plan, &mut WithProgress { observer, bar: bar(plan.games.count()), rows: 0 });
    stderr::flush();
    end
}

/// A bar that clears itself when it is dropped.
pub(crate) fn bar(games: u64) -> ProgressBar {
    // A bar for one game would say nothing, and would overwrite a debugger's prompt.
    if games < 2 || !io::stderr().is_terminal() {
        return ProgressBar::hidden();
    }
    let template = "{wide_bar} {human_pos}/{human_len} games, {eta} left";
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    let bar = stderr::show(ProgressBar::new(games).with_style(style));
    bar.enable_steady_tick(Duration::from_millis(100));
    bar.with_finish(ProgressFinish::AndClear)
}

/// Counts the games that all solvers have finished, and passes everything on.
struct WithProgress<'a, O> {
    observer: &'a mut O,
    bar: ProgressBar,
    rows: u64,
}

impl<O: Observer> Observer for WithProgress<'_, O> {
    type Error = O::Error;

    fn already_played(&self, solver: usize, game: u64) -> Option<GameSummary> {
        self.observer.already_played(solver, game)
    }

    fn takes_more_games(&self) -> bool {
        self.observer.takes_more_games()
    }

    fn game(&mut self, solver: usize, record: &GameRecord) -> Result<(), O::Error> {
        self.observer.game(solver, record)
    }

    fn row(&mut self, game: u64, row: &[Option<GameSummary>]) -> Result<ControlFlow<()>, O::Error> {
        self.rows += 1;
        self.observer.row(game, row)
    }

    fn wants_profile(&self) -> bool {
        self.observer.wants_profile()
    }

    fn call_times(&mut self, solver: usize, times: &CallTimes) {
        self.observer.call_times(solver, times);
    }

    fn tick(&mut self) -> Result<(), O::Error> {
        self.bar.set_position(self.rows);
        self.observer.tick()
    }
}

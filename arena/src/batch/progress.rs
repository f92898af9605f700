//! The progress bar, which indicatif draws only on a terminal.

use std::io::{self, IsTerminal};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::Plan;
use crate::stderr;

/// Counts the games that all solvers have finished. It clears itself when dropped.
pub(super) struct Progress(ProgressBar);

impl Progress {
    pub fn of(plan: &Plan) -> Self {
        // A bar for one game would say nothing, and overwrite a debugger's prompt.
        if plan.games.len() < 2 || !io::stderr().is_terminal() {
            return Self::hidden();
        }
        let template = "{wide_bar} {human_pos}/{human_len} games, {eta} left";
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        let bar = stderr::show(ProgressBar::new(plan.games.len()).with_style(style));
        bar.enable_steady_tick(Duration::from_millis(100));
        Self(bar.with_finish(ProgressFinish::AndClear))
    }

    pub fn hidden() -> Self {
        Self(ProgressBar::hidden())
    }

    pub fn show(&self, games: u64) {
        self.0.set_position(games);
    }
}

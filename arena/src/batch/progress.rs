//! The progress bar, which indicatif draws only on a terminal.

use std::sync::LazyLock;

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

use super::Plan;

static SCREEN: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Takes the bar off the screen while `write` prints.
pub(super) fn suspend<T>(write: impl FnOnce() -> T) -> T {
    if SCREEN.is_hidden() { write() } else { SCREEN.suspend(write) }
}

/// Counts the games that all solvers have finished. It clears itself when dropped.
pub(super) struct Progress(ProgressBar);

impl Progress {
    pub fn visible(plan: &Plan) -> Self {
        let template = "{wide_bar} {human_pos}/{human_len} games, {eta} left";
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        let bar = ProgressBar::new(plan.games.len()).with_style(style).with_finish(ProgressFinish::AndClear);
        Self(SCREEN.add(bar))
    }

    pub fn hidden() -> Self {
        Self(ProgressBar::hidden())
    }

    pub fn show(&self, games: u64) {
        self.0.set_position(games);
    }
}

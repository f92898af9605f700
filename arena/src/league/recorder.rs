//! Saves an entry's games, and ends its batch when its turn is over.

use std::ops::ControlFlow;
use std::time::Instant;

use arena_game::{GameRecord, GameSummary};
use arena_results::{Results, Writer};
use arena_runner::Observer;
use indicatif::ProgressBar;

use super::opening::Opener;
use super::setback::Setback;

pub(super) struct Recorder<'a> {
    opener: &'a Opener,
    writer: Writer,
    earlier: Option<Results>,
    deadline: Instant,
    bar: &'a ProgressBar,
    has_played: bool,
}

impl<'a> Recorder<'a> {
    /// `earlier` has the games of all shards. The batch stops at the first game that ends after `deadline`.
    pub fn new(
        opener: &'a Opener,
        writer: Writer,
        earlier: Option<Results>,
        deadline: Instant,
        bar: &'a ProgressBar,
    ) -> Self {
        Self { opener, writer, earlier, deadline, bar, has_played: false }
    }

    pub fn finish(mut self) -> Result<(), Setback> {
        Ok(self.writer.sync()?)
    }
}

impl Observer for Recorder<'_> {
    type Error = Setback;

    fn already_played(&self, solver: usize, game: u64) -> Option<GameSummary> {
        self.earlier.as_ref()?.summary(solver, game)
    }

    /// Each game is saved at once, so that a kill loses none.
    fn game(&mut self, solver: usize, record: &GameRecord) -> Result<(), Setback> {
        // A fault's message may be published.
        let message = record.message.clone().map(|message| self.opener.without_folders(message));
        self.writer.write(solver, &GameRecord { message, ..record.clone() })?;
        self.writer.flush()?;
        self.has_played = true;
        self.bar.inc(1);
        Ok(())
    }

    fn row(&mut self, _: u64, _: &[Option<GameSummary>]) -> Result<ControlFlow<()>, Setback> {
        let is_over = self.has_played && Instant::now() > self.deadline;
        Ok(if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }
}

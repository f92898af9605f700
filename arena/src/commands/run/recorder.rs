//! Passes a batch's games on to the results file and the scoreboard.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use anyhow::Result;

use crate::batch::{Ending, GameSet, Observer};
use crate::game::{GameRecord, GameSummary};
use crate::interrupt;
use crate::record::{Header, Played, Scoreboard, Writer};
use crate::report::Report;

pub(super) struct Recorder {
    scoreboard: Scoreboard,
    writers: Vec<Writer>,
    played: Option<Played>,
    last_row: Option<u64>,
    /// Under a stopping rule, games wait here for their row, by game and solver. Which games beyond the last row get
    /// played depends on the job count, so those must leave no trace.
    waiting: Option<BTreeMap<(u64, usize), GameRecord>>,
}

impl Recorder {
    pub fn new(header: &Header, writers: Vec<Writer>, played: Option<Played>) -> Self {
        let waiting = header.batch.is_sequential().then(BTreeMap::new);
        Self { scoreboard: Scoreboard::new(header), writers, played, last_row: None, waiting }
    }

    /// After an interrupt: counts those of `games` that an earlier run played and this one did not get to.
    pub fn recall_the_rest(&mut self, games: GameSet) -> Result<()> {
        let Some(played) = &self.played else { return Ok(()) };
        played.for_each_row(|game, row| {
            if Some(game) > self.last_row && games.index_of(game).is_some() {
                recall_faults(played, game, row, &mut self.scoreboard)?;
                self.scoreboard.add_row(game, row);
            }
            Ok(())
        })
    }

    /// How many games of a resumed file this run's report does not cover.
    pub fn left_out(&self, games: GameSet, ending: Ending) -> u64 {
        let last = self.last_row.filter(|_| ending == Ending::Stopped).unwrap_or(u64::MAX);
        let is_covered = |game| game <= last && games.index_of(game).is_some();
        self.played.as_ref().map_or(0, |played| played.count_beyond(is_covered))
    }

    /// Saves what is buffered, and gives the report and the last writer. An interrupt does not wait for the disk.
    pub fn finish(mut self, header: &Header, ending: Ending) -> Result<(Report, Option<Writer>)> {
        let save = if ending == Ending::Interrupted { Writer::flush } else { Writer::sync };
        self.writers.iter_mut().try_for_each(save)?;
        let limits = self.played.map_or_else(|| vec![header.limits; header.solvers.len()], |played| played.limits());
        Ok((self.scoreboard.into_report(header.rules, &header.solvers, &limits), self.writers.pop()))
    }

    fn keep(&mut self, solver: usize, record: &GameRecord) -> Result<()> {
        if record.outcome.is_fault() {
            self.scoreboard.add_fault(solver, record);
        }
        self.writers.iter_mut().try_for_each(|writer| writer.write(solver, record))
    }

    fn keep_waiting(&mut self, game: u64, row: &[Option<GameSummary>]) -> Result<()> {
        for (solver, summary) in row.iter().enumerate() {
            let record = self.waiting.as_mut().and_then(|waiting| waiting.remove(&(game, solver)));
            if let Some(record) = record.filter(|_| summary.is_some()) {
                self.keep(solver, &record)?;
            }
        }
        Ok(())
    }
}

/// Fetches the messages of the faults in `row` that an earlier run recorded.
fn recall_faults(played: &Played, game: u64, row: &[Option<GameSummary>], scoreboard: &mut Scoreboard) -> Result<()> {
    for solver in (0..row.len()).filter(|&solver| row[solver].is_some_and(|summary| summary.outcome.is_fault())) {
        if let Some(record) = played.record(solver, game)? {
            scoreboard.add_fault(solver, &record);
        }
    }
    Ok(())
}

impl Observer for Recorder {
    fn already_played(&self, solver: usize, game: u64) -> Option<GameSummary> {
        self.played.as_ref()?.summary(solver, game)
    }

    fn game(&mut self, solver: usize, record: &GameRecord) -> Result<()> {
        match &mut self.waiting {
            None => return self.keep(solver, record),
            Some(_) if self.writers.is_empty() && !record.outcome.is_fault() => {}
            Some(waiting) => _ = waiting.insert((record.game, solver), record.clone()),
        }
        Ok(())
    }

    fn row(&mut self, game: u64, row: &[Option<GameSummary>]) -> Result<ControlFlow<()>> {
        if let Some(played) = &self.played {
            recall_faults(played, game, row, &mut self.scoreboard)?;
        }
        self.last_row = Some(game);
        self.scoreboard.add_row(game, row);
        if self.waiting.is_none() {
            return Ok(ControlFlow::Continue(()));
        }
        self.keep_waiting(game, row)?;
        // Had the row been finished, the rule might have stopped here.
        let is_cut_short = row.contains(&None) && interrupt::requested();
        Ok(if is_cut_short || self.scoreboard.is_decided() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        })
    }

    fn pause(&mut self) -> Result<()> {
        self.writers.iter_mut().try_for_each(Writer::flush)
    }
}

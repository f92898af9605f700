//! Passes a batch's games on to the results file, the scoreboard and the progress bar.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::ControlFlow;

use anyhow::{Result, ensure};
use arena_game::{GameRecord, GameSummary, Rules};
use arena_results::{EarlierGames, GameSet, Header, Writer};
use arena_runner::{BatchEnd, CallTimes, Observer, Plan, Runner};
use indicatif::ProgressBar;

use super::baseline::StoredBaseline;
use crate::report::{Baseline, Report, Scoreboard};
use crate::{interrupt, stderr};

pub(super) struct Recorder {
    rules: Rules,
    scoreboard: Scoreboard,
    /// Its games are recorded as those of one more solver.
    stored_baseline: Option<StoredBaseline>,
    /// Each solver's times, if a profile is wanted.
    call_times: Option<BTreeMap<usize, CallTimes>>,
    writers: Vec<Writer>,
    earlier: Option<EarlierGames>,
    last_row: Option<u64>,
    rows: u64,
    bar: ProgressBar,
    /// If the run may stop early, a game waits here until its row is counted, and is saved only then. So the file does
    /// not depend on `--jobs`. The key is the game's number and its solver.
    waiting: Option<BTreeMap<(u64, usize), GameRecord>>,
}

impl Recorder {
    /// With a `margin`, the other solvers are held against the header's last. Its games come from `stored_baseline`, if
    /// that is given.
    pub fn new(
        header: &Header,
        writers: Vec<Writer>,
        earlier: Option<EarlierGames>,
        margin: Option<f64>,
        stored_baseline: Option<StoredBaseline>,
        wants_profile: bool,
    ) -> Self {
        let stored_games = stored_baseline.as_ref().map(|stored| stored.games);
        let baseline = margin.map(|margin| Baseline { solver: header.solvers.len() - 1, margin, stored_games });
        Self {
            rules: header.rules.clone(),
            scoreboard: Scoreboard::new(header, baseline),
            stored_baseline,
            call_times: wants_profile.then(BTreeMap::new),
            writers,
            earlier,
            last_row: None,
            rows: 0,
            bar: ProgressBar::hidden(),
            waiting: header.game_set.may_stop_early().then(BTreeMap::new),
        }
    }

    /// Ctrl-C and SIGTERM end the batch in good order. The finished games are saved even if an error ends it.
    pub fn play(&mut self, runner: &Runner, plan: &Plan) -> Result<BatchEnd> {
        interrupt::listen();
        self.bar = stderr::progress_bar(plan.games.count());
        let end = runner.play(plan, self);
        self.bar.finish_and_clear();
        stderr::flush();
        end.inspect_err(|_| self.writers.iter_mut().filter_map(|writer| writer.flush().err()).for_each(stderr::warn))
    }

    /// After an interrupt, counts those of `games` that an earlier run played and this one did not get to.
    pub fn add_earlier_games_not_reached(&mut self, games: GameSet) -> Result<()> {
        let Some(earlier) = &self.earlier else { return Ok(()) };
        earlier.for_each_row(|game, row| {
            if Some(game) > self.last_row && games.contains(game) {
                add_earlier_details(earlier, game, row, &mut self.scoreboard)?;
                self.scoreboard.add_row(game, row);
            }
            Ok(())
        })
    }

    /// How many games of a resumed file this run's report does not cover.
    pub fn games_not_reported(&self, games: GameSet, end: BatchEnd) -> u64 {
        let last = self.last_row.filter(|_| end == BatchEnd::StoppedEarly).unwrap_or(u64::MAX);
        let is_covered = |game| game <= last && games.contains(game);
        self.earlier.as_ref().map_or(0, |earlier| earlier.count_beyond(is_covered))
    }

    /// Saves what is buffered, and gives the report and the last writer. An interrupt does not wait for the disk.
    pub fn finish(mut self, header: &Header, end: BatchEnd) -> Result<(Report, Option<Writer>)> {
        let save = if end == BatchEnd::Cancelled { Writer::flush } else { Writer::sync };
        self.writers.iter_mut().try_for_each(save)?;
        let mut solvers = header.solvers.clone();
        let mut limits = vec![header.limits; solvers.len()];
        if let Some(earlier) = &self.earlier {
            limits = earlier.limits();
            for (number, solver) in solvers.iter_mut().enumerate() {
                solver.fuel_meter = earlier.fuel_meter(number).map(String::from);
            }
        }
        if let (Some(stored), Some(last)) = (&self.stored_baseline, limits.last_mut()) {
            *last = stored.limits();
        }
        let mut report = self.scoreboard.into_report(&header.rules, &solvers, &limits);
        if self.call_times.as_ref().is_some_and(BTreeMap::is_empty) {
            stderr::warn("--profile has no effect, since no move was played");
        }
        for (solver, times) in self.call_times.into_iter().flatten() {
            report.solvers[solver].call_times = Some(times);
        }
        Ok((report, self.writers.pop()))
    }

    /// The stored baseline's result, which is recorded as if it had just been played.
    fn play_stored_baseline(&mut self, solver: usize, game: u64) -> Result<Option<GameSummary>> {
        let record = self.stored_baseline.as_ref().map(|stored| stored.record(game)).transpose()?.flatten();
        if let Some(copy) = self.earlier.as_ref().map(|earlier| earlier.record(solver, game)).transpose()?.flatten() {
            ensure!(
                record.is_none_or(|record| (record.outcome, &record.moves) == (copy.outcome, &copy.moves)),
                "cannot resume: the baseline's file has another game {game} than the one that this run began with; \
                 give that baseline again, or start afresh with another --out"
            );
            return Ok(Some(copy.summary()));
        }
        record.map(|record| self.game(solver, &record).map(|()| record.summary())).transpose()
    }

    fn keep(&mut self, solver: usize, record: &GameRecord) -> Result<()> {
        if record.outcome.is_fault() {
            self.scoreboard.add_fault(solver, record);
        }
        Ok(self.writers.iter_mut().try_for_each(|writer| writer.write(solver, record))?)
    }

    fn save_waiting_games(&mut self, game: u64, row: &[Option<GameSummary>]) -> Result<()> {
        for (solver, summary) in row.iter().enumerate() {
            let record = self.waiting.as_mut().and_then(|waiting| waiting.remove(&(game, solver)));
            if let Some(record) = record.filter(|_| summary.is_some()) {
                self.keep(solver, &record)?;
            }
        }
        Ok(())
    }
}

/// Fetches what `row` does not say of the games that an earlier run recorded: resignations, and the messages of faults.
fn add_earlier_details(
    earlier: &EarlierGames,
    game: u64,
    row: &[Option<GameSummary>],
    scoreboard: &mut Scoreboard,
) -> Result<()> {
    for solver in (0..row.len()).filter(|&solver| earlier.is_resignation(solver, game)) {
        scoreboard.add_resignation(solver, game);
    }
    for solver in (0..row.len()).filter(|&solver| row[solver].is_some_and(|summary| summary.outcome.is_fault())) {
        if let Some(record) = earlier.record(solver, game)? {
            scoreboard.add_fault(solver, &record);
        }
    }
    Ok(())
}

impl Observer for Recorder {
    type Error = anyhow::Error;

    fn already_played(&self, solver: usize, game: u64) -> Option<GameSummary> {
        self.earlier.as_ref()?.summary(solver, game)
    }

    fn game(&mut self, solver: usize, record: &GameRecord) -> Result<()> {
        if record.is_resignation(&self.rules) {
            self.scoreboard.add_resignation(solver, record.game);
        }
        match &mut self.waiting {
            None => return self.keep(solver, record),
            Some(_) if self.writers.is_empty() && !record.outcome.is_fault() => {}
            Some(waiting) => _ = waiting.insert((record.game, solver), record.clone()),
        }
        Ok(())
    }

    fn row(&mut self, game: u64, row: &[Option<GameSummary>]) -> Result<ControlFlow<()>> {
        let mut row = Cow::Borrowed(row);
        if self.stored_baseline.is_some() {
            let baseline = self.play_stored_baseline(row.len(), game)?;
            row.to_mut().push(baseline);
        }
        let row = &*row;
        if let Some(earlier) = &self.earlier {
            add_earlier_details(earlier, game, row, &mut self.scoreboard)?;
        }
        self.last_row = Some(game);
        self.rows += 1;
        self.scoreboard.add_row(game, row);
        if self.waiting.is_none() {
            return Ok(ControlFlow::Continue(()));
        }
        self.save_waiting_games(game, row)?;
        // The stopping rule might have ended the batch at this row if it had been finished, so no later row may count.
        let is_cut_short = row.contains(&None) && interrupt::requested();
        Ok(if is_cut_short || self.scoreboard.is_decided() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        })
    }

    fn wants_profile(&self) -> bool {
        self.call_times.is_some()
    }

    fn call_times(&mut self, solver: usize, times: &CallTimes) {
        if let Some(all) = &mut self.call_times {
            all.entry(solver).or_default().merge(times);
        }
    }

    fn tick(&mut self) -> Result<()> {
        self.bar.set_position(self.rows);
        Ok(self.writers.iter_mut().try_for_each(Writer::flush)?)
    }
}

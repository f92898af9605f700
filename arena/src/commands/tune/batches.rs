//! Playing the games that the search asks for, as batches of the runner.

use std::ops::{ControlFlow, Range};

use arena_game::{FaultStreak, GameRecord, GameSummary, Rules};
use arena_results::text::printable;
use arena_results::{GameSet, SolverEntry};
use arena_runner::{Entrant, Observer, Plan, RunError, Runner};
use arena_tune::{Games, Played, Setting};
use indicatif::{ProgressBar, ProgressStyle};

use super::subject::Subject;
use crate::{interrupt, progress, stderr};

/// Each setting keeps its workers until its batch ends, so a batch has only this many settings, or one for each job.
const SETTINGS_PER_BATCH: usize = 8;

pub(super) struct Batches<'a> {
    runner: &'a Runner,
    subject: &'a Subject,
    /// Its entrants and games are replaced for each batch.
    plan: Plan<'a>,
    bar: ProgressBar,
    faults: Faults,
}

#[derive(Default)]
pub(super) struct Faults {
    /// That of the first setting which lost.
    pub in_search: Option<FirstFault>,
    pub in_confirmation: Vec<FirstFault>,
}

/// The first game that a setting refused or faulted in.
pub(super) struct FirstFault {
    pub entrant: Entrant,
    pub game: u64,
    /// It completes "the solver …".
    pub message: String,
}

impl<'a> Batches<'a> {
    pub fn new(runner: &'a Runner, subject: &'a Subject, plan: Plan<'a>, budget: u64) -> Self {
        let template = "{bar:20} {human_pos}/{human_len} games, {eta} left  {wide_msg}";
        let bar =
            progress::bar(budget).with_style(ProgressStyle::with_template(template).expect("the template is valid"));
        Self { runner, subject, plan, bar, faults: Faults::default() }
    }

    /// Clears the progress bar.
    pub fn finish(self) -> Faults {
        self.bar.finish_and_clear();
        stderr::flush();
        self.faults
    }

    fn show(&self, words: &str, setting: &Setting) {
        let options = SolverEntry::spell(&self.subject.values(setting));
        self.bar.set_message(format!("{words} {}", printable(options.trim_start_matches(','))));
    }

    /// An entrant stops after `patience` faults in a row.
    fn play_batch(
        &self,
        entrants: &[Entrant],
        games: &Range<u64>,
        patience: u32,
    ) -> Result<(Vec<Played>, Vec<FirstFault>), RunError> {
        let game_set = GameSet::spaced(games.start, 1, games.end - games.start);
        let columns = vec![Column::default(); entrants.len()];
        let mut collector =
            Collector { rules: self.plan.rules, first_game: games.start, patience, columns, bar: &self.bar };
        self.runner.play(&Plan { entrants, games: game_set, ..self.plan }, &mut collector)?;

        let first_fault = |(column, entrant): (&Column, &Entrant)| {
            let record = column.first_fault.as_ref()?;
            let message = record.message.clone().unwrap_or_else(|| record.outcome.to_string());
            Some(FirstFault { entrant: entrant.clone(), game: record.game, message })
        };
        let faults = collector.columns.iter().zip(entrants).filter_map(first_fault).collect();
        let played = |column: Column| Played { merits: column.merits, has_faulted: column.first_fault.is_some() };
        Ok((collector.columns.into_iter().map(played).collect(), faults))
    }
}

impl Games for Batches<'_> {
    type Error = RunError;

    fn play(&mut self, settings: &[Setting], games: Range<u64>) -> Result<Vec<Played>, RunError> {
        let mut all = Vec::new();
        for settings in settings.chunks(SETTINGS_PER_BATCH.max(self.plan.jobs)) {
            let entrants: Vec<_> = settings.iter().map(|setting| self.subject.entrant(setting)).collect();
            let (played, faults) = self.play_batch(&entrants, &games, 1)?;
            all.extend(played);
            self.faults.in_search = self.faults.in_search.take().or(faults.into_iter().next());
        }
        Ok(all)
    }

    fn play_against_given(&mut self, best: &Setting, games: Range<u64>) -> Result<[Played; 2], RunError> {
        self.show("confirming", best);
        let entrants = [self.subject.entrant(best), self.subject.given.clone()];
        let (played, faults) = self.play_batch(&entrants, &games, FaultStreak::LIMIT)?;
        self.faults.in_confirmation = faults;
        Ok(played.try_into().expect("there are two entrants"))
    }

    fn is_interrupted(&self) -> bool {
        interrupt::requested()
    }

    fn show_leader(&mut self, leader: &Setting) {
        self.show("best so far:", leader);
    }
}

/// Gathers each entrant's merits in game order.
///
/// Other workers may finish a few games beyond the one at which an entrant stops. Those are left out, so that the result
/// does not depend on the number of jobs.
struct Collector<'a> {
    rules: &'a Rules,
    first_game: u64,
    patience: u32,
    columns: Vec<Column>,
    bar: &'a ProgressBar,
}

#[derive(Clone, Default)]
struct Column {
    merits: Vec<f64>,
    faults_in_a_row: u32,
    first_fault: Option<GameRecord>,
}

impl Observer for Collector<'_> {
    type Error = RunError;

    /// Repeats the fault of an entrant that stops at its first, so that no worker is started or waited for in vain.
    fn already_played(&self, solver: usize, game: u64) -> Option<GameSummary> {
        let fault = self.columns[solver].first_fault.as_ref()?;
        (self.patience == 1 && game > fault.game).then(|| fault.summary())
    }

    fn game(&mut self, solver: usize, record: &GameRecord) -> Result<(), RunError> {
        let first_fault = &mut self.columns[solver].first_fault;
        if record.outcome.is_fault() && first_fault.as_ref().is_none_or(|fault| record.game < fault.game) {
            *first_fault = Some(record.clone());
        }
        Ok(())
    }

    fn row(&mut self, game: u64, row: &[Option<GameSummary>]) -> Result<ControlFlow<()>, RunError> {
        for (column, summary) in self.columns.iter_mut().zip(row) {
            let is_next = game == self.first_game + column.merits.len() as u64;
            if let Some(summary) = summary.filter(|_| is_next && column.faults_in_a_row < self.patience) {
                column.merits.push(summary.merit(self.rules, game));
                column.faults_in_a_row = if summary.outcome.is_fault() { column.faults_in_a_row + 1 } else { 0 };
            }
        }
        self.bar.inc(row.len() as u64);
        Ok(ControlFlow::Continue(()))
    }
}

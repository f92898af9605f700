//! One entry's turn: it is loaded, and plays what it lacks until its time is up.

use std::fs;
use std::ops::ControlFlow;
use std::slice;
use std::time::{Duration, Instant};

use anyhow::{Context, Error, Result};
use arena_game::{GameRecord, GameSummary};
use arena_results::{Header, IfExists, Results, Shard, SolverEntry, Writer};
use arena_runner::{AdmissionError, BatchEnd, Entrant, Observer, Plan, RunError};
use indicatif::ProgressBar;

use super::batch::Batch;
use super::entry::Entry;
use super::notes::{Failure, Notes};
use super::opening::{Opener, OrReason};
use super::reason;
use super::round::Round;
use super::state::Stage;
use crate::report::excerpt;

/// A failure that takes this long, as a hang does, is remembered. Any other is tried again at each call, since its cause
/// may be a missing package that has been installed since.
const SLOW_FAILURE: Duration = Duration::from_secs(3);
/// A turn lasts at least this many times as long as the entry takes to load.
const LOADS_PER_TURN: u32 = 10;

/// What all the turns of a call share.
pub(super) struct Turns<'a> {
    pub opener: &'a Opener,
    pub round: &'a Round,
    pub shard: Option<Shard>,
    /// Its position is the number of ranked games that were played.
    pub bar: &'a ProgressBar,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TurnEnd {
    /// The entry has played all that it can.
    Done,
    Unfinished,
}

impl Turns<'_> {
    /// An error is the system's, and ends the call. One of the entry's own goes into its notes.
    pub fn take(&self, entry: &Entry, jobs: usize, time: Duration) -> Result<TurnEnd> {
        let started = Instant::now();
        let reason = match self.load(entry) {
            Ok(Ok(entrant)) => {
                let deadline = Instant::now() + time.max(started.elapsed() * LOADS_PER_TURN);
                self.play_boards(entry, &entrant, jobs, deadline).map(Ok)
            }
            Ok(Err(reason)) => Ok(Err(reason)),
            Err(error) => Err(error),
        };
        let reason = match reason.map_err(Error::downcast::<RunError>) {
            Ok(Ok(end)) => return Ok(end),
            Ok(Err(reason)) => reason,
            Err(Ok(RunError::Cancelled)) => return Ok(TurnEnd::Unfinished),
            Err(Ok(error @ RunError::StartWorker(_))) => return Err(error.into()),
            Err(Ok(RunError::SolverChanged(_))) => self.has_changed(),
            Err(Ok(error)) => reason::without_folders(format!("{:#}", Error::new(error)), &self.opener.folders()),
            Err(Err(error)) => return Err(error),
        };
        let is_lasting = started.elapsed() >= SLOW_FAILURE && reason != self.has_changed();
        let failure = Failure { reason, lasts_for_stamp: is_lasting.then(|| entry.stamp.clone()) };
        self.note(entry, |notes| notes.failure = Some(failure))?;
        Ok(TurnEnd::Done)
    }

    fn has_changed(&self) -> String {
        match self.round.stage {
            Stage::Provisional => "it changed before its games were played; the next call takes the new version".into(),
            _ => "it changed after the final was drawn".into(),
        }
    }

    fn load(&self, entry: &Entry) -> Result<OrReason<Entrant>> {
        let limits = self.round.settings.limits;
        let source = match self.opener.open(entry, limits.sealed) {
            Ok(source) if entry.is_yardstick() || source.identity() == entry.identity => source,
            Ok(_) => return Ok(Err(self.has_changed())),
            Err(reason) => return Ok(Err(reason)),
        };
        let entrant = match self.opener.runner.load(&entry.argument(), source, limits) {
            Ok(entrant) => entrant,
            Err(AdmissionError::Load { source, .. }) => return Err(source.into()),
            Err(error) => return Ok(Err(self.opener.reason(&error))),
        };
        // What a solver declares is cut short, so that it fits a header and a page.
        let [name, version] = [&entrant.info.name, &entrant.info.version].map(|text| excerpt(text));
        self.note(entry, |notes| {
            notes.version.clone_from(&version);
            notes.description = excerpt(&entrant.info.description);
            notes.debug_build = entrant.info.debug_build;
            notes.failure = None;
        })?;
        let label = entry.name.clone();
        let entry = SolverEntry { label, name, version, defaults: Default::default(), ..entrant.entry };
        Ok(Ok(Entrant { entry, ..entrant }))
    }

    fn note(&self, entry: &Entry, change: impl FnOnce(&mut Notes)) -> Result<()> {
        let folder = self.round.folder_of(entry);
        let old = Notes::read(&folder)?;
        let mut notes = old.clone();
        change(&mut notes);
        if notes == old { Ok(()) } else { notes.write(&folder) }
    }

    fn play_boards(&self, entry: &Entry, entrant: &Entrant, jobs: usize, deadline: Instant) -> Result<TurnEnd> {
        let refusals = Notes::read(&self.round.folder_of(entry))?.refusals;
        for &board in self.round.settings.boards.iter().filter(|board| !refusals.contains_key(&board.to_string())) {
            let ranked = self.round.ranked_games(entry, board);
            let earlier = ranked.results()?;
            if earlier.is_none() {
                // The answer is published, so the question must not come from the secret seed.
                let rules = Round::public_rules(board);
                if let Some(why) = self.opener.runner.refusal(entrant, rules, self.round.settings.limits)? {
                    let why = reason::without_folders(why, &self.opener.folders());
                    self.note(entry, |notes| _ = notes.refusals.insert(board.to_string(), why))?;
                    continue;
                }
            }
            let mut end = self.play(&ranked, earlier, entrant, jobs, deadline, self.bar)?;
            if let Some(shows) = self.round.show_games(entry, board).filter(|_| end == BatchEnd::Finished) {
                // These have workers of their own, which know nothing of the ranked games.
                end = self.play(&shows, shows.results()?, entrant, 1, deadline, &ProgressBar::hidden())?;
            }
            if end != BatchEnd::Finished {
                return Ok(TurnEnd::Unfinished);
            }
        }
        Ok(TurnEnd::Done)
    }

    fn play(
        &self,
        batch: &Batch,
        earlier: Option<Results>,
        entrant: &Entrant,
        jobs: usize,
        deadline: Instant,
        bar: &ProgressBar,
    ) -> Result<BatchEnd> {
        if batch.progress(earlier.as_ref(), self.shard).lacking == 0 {
            return Ok(BatchEnd::Finished);
        }
        let limits = self.round.settings.limits;
        let games = batch.game_set(self.shard);
        let header = Header { rules: batch.rules, game_set: games, limits, solvers: vec![entrant.entry.clone()] };
        fs::create_dir_all(&batch.folder).with_context(|| format!("cannot write {}", batch.folder.display()))?;
        let (writer, _) = Writer::open(&batch.file(self.shard), IfExists::Resume, &header, drop)?;
        let mut recorder = Recorder { writer, earlier, deadline, bar, has_played: false };
        let plan = Plan { rules: batch.rules, entrants: slice::from_ref(entrant), games, jobs, limits };
        let end = self.opener.runner.play(&plan, &mut recorder)?;
        recorder.writer.sync()?;
        Ok(end)
    }
}

struct Recorder<'a> {
    writer: Writer,
    earlier: Option<Results>,
    deadline: Instant,
    bar: &'a ProgressBar,
    has_played: bool,
}

impl Observer for Recorder<'_> {
    type Error = Error;

    fn already_played(&self, solver: usize, game: u64) -> Option<GameSummary> {
        self.earlier.as_ref()?.summary(solver, game)
    }

    /// Each game is saved at once, so that a kill loses none.
    fn game(&mut self, solver: usize, record: &GameRecord) -> Result<()> {
        self.writer.write(solver, record)?;
        self.writer.flush()?;
        self.has_played = true;
        self.bar.inc(1);
        Ok(())
    }

    fn row(&mut self, _: u64, _: &[Option<GameSummary>]) -> Result<ControlFlow<()>> {
        let is_over = self.has_played && Instant::now() > self.deadline;
        Ok(if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }
}

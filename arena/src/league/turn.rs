//! One entry's turn: it is loaded, and plays what it lacks until its time is up.

use std::fs;
use std::slice;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use arena_results::{Header, IfExists, Results, Shard, SolverEntry, Writer};
use arena_runner::{BatchEnd, Entrant, Plan};
use indicatif::ProgressBar;

use super::batch::Batch;
use super::entry::Entry;
use super::notes::{Failure, Notes};
use super::opening::Opener;
use super::recorder::Recorder;
use super::round::Round;
use super::setback::Setback;
use super::state::Stage;
use crate::report::excerpt;

/// A failure that takes this long, as a hang does, is remembered. Any other is tried again at each call, since its cause
/// may be a missing package that has been installed since.
const SLOW_FAILURE: Duration = Duration::from_secs(3);
/// A turn lasts at least this many times as long as the entry takes to load.
const LOADS_PER_TURN: u32 = 4;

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
        let played = self.load(entry).and_then(|entrant| {
            let deadline = Instant::now() + time.max(started.elapsed() * LOADS_PER_TURN);
            self.play_boards(entry, &entrant, jobs, deadline)
        });
        let (reason, is_lasting) = match played {
            Ok(end) => return Ok(end),
            Err(Setback::Cancelled) => return Ok(TurnEnd::Unfinished),
            Err(Setback::System(error)) => return Err(error),
            Err(Setback::Failed(reason)) if started.elapsed() >= SLOW_FAILURE => {
                (self.opener.publishable(reason) + "; it is tried again once it is changed or touched", true)
            }
            Err(Setback::Failed(reason)) => (self.opener.publishable(reason), false),
            Err(Setback::Changed) if self.round.stage == Stage::Provisional => {
                ("it changed before its games were played; the next call takes the new version".into(), false)
            }
            Err(Setback::Changed) => ("it changed after the final was drawn".into(), false),
        };
        let failure = Failure { reason, lasts_for_stamp: is_lasting.then(|| entry.stamp.clone()) };
        self.note(entry, |notes| notes.failure = Some(failure))?;
        Ok(TurnEnd::Done)
    }

    fn load(&self, entry: &Entry) -> Result<Entrant, Setback> {
        let limits = self.round.settings.limits;
        let source = self.opener.open(entry, limits.sealed).map_err(Setback::Failed)?;
        if !entry.is_yardstick() && source.identity() != entry.identity {
            return Err(Setback::Changed);
        }
        let entrant = self.opener.runner.load(&entry.argument(), source, limits)?;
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
        Ok(Entrant { entry, ..entrant })
    }

    fn note(&self, entry: &Entry, change: impl FnOnce(&mut Notes)) -> Result<()> {
        let folder = self.round.folder_of(entry);
        let old = Notes::read(&folder)?;
        let mut notes = old.clone();
        change(&mut notes);
        if notes == old { Ok(()) } else { notes.write(&folder) }
    }

    fn play_boards(
        &self,
        entry: &Entry,
        entrant: &Entrant,
        jobs: usize,
        deadline: Instant,
    ) -> Result<TurnEnd, Setback> {
        let refusals = Notes::read(&self.round.folder_of(entry))?.refusals;
        for &board in self.round.settings.boards.iter().filter(|board| !refusals.contains_key(&board.to_string())) {
            let ranked = self.round.ranked_games(entry, board);
            let earlier = ranked.results()?;
            if earlier.is_none() {
                // The answer is published, so the question must not come from the secret seed.
                let rules = &self.round.public_rules(board);
                if let Some(why) = self.opener.runner.refusal(entrant, rules, self.round.settings.limits)? {
                    let why = self.opener.publishable(why);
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
    ) -> Result<BatchEnd, Setback> {
        if batch.progress(earlier.as_ref(), self.shard).lacking == 0 {
            return Ok(BatchEnd::Finished);
        }
        let limits = self.round.settings.limits;
        let games = batch.game_set(self.shard);
        let header =
            Header { rules: batch.rules.clone(), game_set: games, limits, solvers: vec![entrant.entry.clone()] };
        fs::create_dir_all(&batch.folder).with_context(|| format!("cannot write {}", batch.folder.display()))?;
        let (writer, _) = Writer::open(&batch.file(self.shard), IfExists::Resume, &header, drop)?;
        let mut recorder = Recorder::new(self.opener, writer, earlier, deadline, bar);
        let plan = Plan { rules: &batch.rules, entrants: slice::from_ref(entrant), games, jobs, limits };
        let end = self.opener.runner.play(&plan, &mut recorder)?;
        recorder.finish()?;
        Ok(end)
    }
}

//! One entry's slice of time: it is loaded, and plays what it lacks until the time is up.
//!
//! A ranked game that ended without a fault is never played again once it counts. The faults with which an entry broke
//! down may have been the machine's, so those games are played again if its show games stop faulting too. That cannot
//! happen in a final, which has no show games.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;
use std::{fs, slice};

use arena_game::{FaultStreak, GameRecord};
use arena_results::text::excerpt;
use arena_results::{GameSet, Header, IfExists, Shard, SolverEntry, Writer};
use arena_runner::{BatchEnd, Entrant, Observer, Plan};
use solver_api::Board;

use crate::admission::Context;
use crate::entry::Entry;
use crate::error::{EntryError, Failure, LeagueError, Owner, Result, cannot_write};
use crate::host::Event;
use crate::identity::{self, FileWatch, Hashes};
use crate::recorder::{LOADS_PER_SLICE, Played, Recorder, RestartBudget};
use crate::round::{GameFiles, PUBLIC_SEED, Round};
use crate::schedule::TimeSlice;
use crate::scores::{BoardScores, LoadFailure, LoadReport, Progress, Scores};
use crate::state::{Stage, State};

/// How often in one call an entry is loaded anew because it was killed as it loaded, or its files were touched.
const MOST_RELOADS: u32 = 2;

/// Plays the slices of all the entries of a call.
pub(crate) struct SliceRunner<'a> {
    pub context: &'a Context,
    pub round: &'a Round,
    /// In a final, the provisional round. An entry must still be able to do what it did there.
    pub earlier_round: Option<Round>,
    pub shard: Option<Shard>,
    /// Counts the ranked games that are saved.
    pub played: &'a AtomicU64,
}

/// An entry that queues for time, with what it keeps from one slice to the next.
pub(crate) struct QueuedEntry<'a> {
    pub entry: &'a Entry,
    /// Its place among the state's entries.
    pub number: usize,
    is_program: bool,
    are_boards_tried: bool,
    reloads: u32,
    /// One for each board.
    restarts: Vec<RestartBudget>,
}

impl<'a> QueuedEntry<'a> {
    pub fn new(State { entries, settings, .. }: &'a State, number: usize) -> Self {
        let restarts = vec![RestartBudget(settings.time_for_restarts()); settings.boards.len()];
        Self { entry: &entries[number], number, is_program: false, are_boards_tried: false, reloads: 0, restarts }
    }
}

/// An entry that has been seen to load.
struct LoadedEntry {
    entrant: Entrant,
    /// A sealed program has one. A plugin plays from a copy, and a program that is not sealed may write its own files.
    watch: Option<FileWatch>,
}

impl SliceRunner<'_> {
    /// Returns the entry's scores afterwards, and whether it wants another slice.
    pub fn play(&self, queued: &mut QueuedEntry, slice: TimeSlice) -> Result<(Scores, bool)> {
        let is_unfinished = self.play_or_record_failure(queued, slice)?;
        let scores = Scores::read(self.round, queued.entry, self.shard)?;
        let wants_more = is_unfinished && scores.calls_for_loading(queued.entry, self.round.stage);
        Ok((scores, wants_more))
    }

    /// Returns whether the entry should go on later. A failure goes into its load report.
    fn play_or_record_failure(&self, queued: &mut QueuedEntry, slice: TimeSlice) -> Result<bool> {
        let started = Instant::now();
        let failure = match self.load_and_play(queued, slice) {
            Ok(end) => return Ok(end != BatchEnd::Finished),
            Err(EntryError::League(LeagueError::Cancelled)) => return Ok(false),
            Err(EntryError::League(error)) => return Err(error),
            // Whatever interrupted the call may have killed a worker too.
            Err(_) if self.context.host.is_cancelled() => return Ok(false),
            Err(EntryError::Touched | EntryError::Failed(Failure { owner: Owner::Machine, .. }))
                if queued.reloads < MOST_RELOADS =>
            {
                queued.reloads += 1;
                return Ok(true);
            }
            Err(EntryError::Failed(failure)) => failure,
            Err(EntryError::Touched) => Failure::new(Owner::Machine, "its files kept being written to while it played"),
            Err(EntryError::Changed) if self.round.stage == Stage::Provisional => Failure::new(
                Owner::Entry,
                "it changed before its games were played; the next call takes the new version",
            ),
            Err(EntryError::Changed) => Failure::new(Owner::Entry, "it changed after the final was drawn"),
        };
        // A hang is remembered. Any other failure is tried again at each call, since a package may have been installed.
        let time_to_load = arena_runner::time_to_load(self.round.settings.limits, queued.is_program);
        let is_lasting = self.round.stage == Stage::Provisional
            && failure.owner != Owner::Machine
            && time_to_load.is_some_and(|limit| started.elapsed() >= limit);
        let remark = if is_lasting { "; it is tried again once it is changed or touched" } else { "" };
        let failure = LoadFailure {
            failure: Failure { reason: self.context.folders.publishable(&failure.reason) + remark, ..failure },
            lasts_for_file_times: is_lasting.then(|| queued.entry.file_times.clone()),
        };
        LoadReport::change(&self.round.folder_of(queued.entry), |report| report.failure = Some(failure))?;
        Ok(false)
    }

    fn load_and_play(&self, queued: &mut QueuedEntry, slice: TimeSlice) -> Result<BatchEnd, EntryError> {
        let entry = queued.entry;
        let started = Instant::now();
        let mut loaded = self.load(queued)?;
        let time = slice.time.max(started.elapsed() * LOADS_PER_SLICE);
        if !queued.are_boards_tried {
            for scores in &Scores::read(self.round, entry, self.shard)?.boards {
                self.ensure_plays_as_before(entry, &loaded.entrant, scores)?;
                self.forget_faults_if_mended(entry, &loaded.entrant, scores)?;
                self.ask_if_refused(entry, &loaded.entrant, scores)?;
            }
            queued.are_boards_tried = true;
        }

        let deadline = Instant::now() + time;
        let count_game = || {
            self.played.fetch_add(1, Ordering::Relaxed);
            self.context.host.notify(Event::GamePlayed);
        };
        let refusals = LoadReport::read(&self.round.folder_of(entry))?.refusals;
        for (&board, restarts) in self.round.settings.boards.iter().zip(&mut queued.restarts) {
            if refusals.contains_key(&board.to_string()) {
                continue;
            }
            let ranked = self.round.ranked_games(entry, board);
            let mut end = self.play_games(&ranked, &mut loaded, restarts, slice.cores, deadline, &count_game)?;
            if let Some(shows) = self.round.show_games(entry, board).filter(|_| end == BatchEnd::Finished) {
                // These have workers of their own, which know nothing of the ranked games.
                end = self.play_games(&shows, &mut loaded, restarts, 1, deadline, &|| {})?;
            }
            if end != BatchEnd::Finished {
                return Ok(end);
            }
        }
        Ok(BatchEnd::Finished)
    }

    fn load(&self, queued: &mut QueuedEntry) -> Result<LoadedEntry, EntryError> {
        let entry = queued.entry;
        let limits = self.round.settings.limits;
        let watch = entry.file.as_ref().map(|file| FileWatch::new(&self.context.folders.entries.join(file)));
        let source = self.context.open(entry, limits.sealed).map_err(|error| match error {
            // It could be opened when it was taken in, so an interpreter has gone.
            EntryError::Failed(failure @ Failure { owner: Owner::EntryOrMachine, .. }) => {
                EntryError::Failed(Failure { owner: Owner::Machine, ..failure })
            }
            error => error,
        })?;
        // A virtual environment takes long to hash, so that is left out if no file has been touched.
        let is_untouched = watch.as_ref().is_some_and(|watch| watch.file_times == entry.file_times)
            && entry.hashes.as_ref().is_some_and(|hashes| source.identity().as_ref() == Some(&hashes.solver));
        if !is_untouched && let Some(hashes) = Hashes::of(&source, limits.sealed).filter(|it| !entry.has(it)) {
            return Err(self.error_for_change(entry, &hashes));
        }
        queued.is_program = source.is_program();
        let watch = watch.filter(|_| limits.sealed && queued.is_program);

        let entrant = self.context.runner.load(&entry.argument(), source, limits)?;
        // What a solver declares is cut short, so that it fits a header and a page.
        let [name, version] = [&entrant.info.name, &entrant.info.version].map(|text| excerpt(text));
        LoadReport::change(&self.round.folder_of(entry), |report| {
            report.version.clone_from(&version);
            report.description = excerpt(&entrant.info.description);
            report.debug_build = entrant.info.debug_build;
            report.failure = None;
        })?;
        let label = entry.name.clone();
        let entry = SolverEntry { label, name, version, defaults: Default::default(), ..entrant.entry };
        Ok(LoadedEntry { entrant: Entrant { entry, ..entrant }, watch })
    }

    /// A file manager or an interpreter may leave a file in the folder of a finalist. The entry could read it, and so
    /// must not play, but its author has not changed it.
    fn error_for_change(&self, entry: &Entry, hashes: &Hashes) -> EntryError {
        let is_same_solver = entry.hashes.as_ref().is_some_and(|drawn| drawn.solver == hashes.solver);
        if self.round.stage != Stage::Final || !is_same_solver {
            return EntryError::Changed;
        }
        let newest = identity::newest_file(&self.context.folders.entries.join(entry.key())).unwrap_or_default();
        let reason = format!(
            "it changed after the final was drawn, and plays on once that is undone; its newest file is {}",
            newest.display()
        );
        EntryError::Failed(Failure::new(Owner::Machine, reason))
    }

    /// In a final: an entry that now faults in every show game that it once played has lost something on this machine.
    fn ensure_plays_as_before(&self, entry: &Entry, entrant: &Entrant, scores: &BoardScores) -> Result<(), EntryError> {
        let board = scores.board;
        let is_open = scores.merits.is_none() || scores.refusal.is_some();
        let Some(earlier) = self.earlier_round.as_ref().filter(|_| is_open) else { return Ok(()) };
        let shown = Progress::read(earlier.show_games(entry, board), None)?.totals;
        if shown.games > 0 && shown.faults() == 0 {
            let games = self.try_show_games(entrant, board, |game| !game.outcome.is_fault())?;
            if games.iter().all(|game| game.outcome.is_fault()) {
                let message = games.first().and_then(|game| game.message.as_deref()).unwrap_or("faulted");
                let reason = format!("it played {board} before, but now it {message}");
                return Err(EntryError::Failed(Failure::new(Owner::Machine, reason)));
            }
        }
        Ok(())
    }

    /// An entry that broke down on a board goes on from there if its show games no longer fault, as when a package has
    /// been installed. Its earlier games stand.
    ///
    /// Faults in the middle of games could be a way to be rid of bad games. So the first of them stands too, and the rest
    /// are forgotten only once for each version.
    fn forget_faults_if_mended(
        &self,
        entry: &Entry,
        entrant: &Entrant,
        scores: &BoardScores,
    ) -> Result<(), EntryError> {
        // A shard must not remove what another may be reading.
        if !scores.may_lack_a_package() || self.shard.is_some() {
            return Ok(());
        }
        let (board, folder) = (scores.board, self.round.folder_of(entry));
        let ranked = self.round.ranked_games(entry, board);
        let Some(results) = ranked.results()? else { return Ok(()) };
        let end = scores.ranked.totals.games;
        let first_fault = end.saturating_sub(FaultStreak::LIMIT.into());
        let first_with_moves =
            (first_fault..end).find(|&game| results.summary(0, game).is_some_and(|game| game.moves > 0));
        if first_with_moves.is_some() && LoadReport::read(&folder)?.replayed_boards.contains(&board.to_string()) {
            return Ok(());
        }
        let games = self.try_show_games(entrant, board, |game| game.outcome.is_fault())?;
        if games.iter().any(|game| game.outcome.is_fault()) {
            return Ok(());
        }
        if first_with_moves.is_some() {
            LoadReport::change(&folder, |report| _ = report.replayed_boards.insert(board.to_string()))?;
        }
        ranked.keep_below(first_with_moves.map_or(first_fault, |game| game + 1))?;
        Ok(self.round.show_games(entry, board).map_or(Ok(()), |shows| shows.keep_below(0))?)
    }

    /// Until it has played a ranked game on a board, an entry is asked on the public seed whether it refuses that board.
    fn ask_if_refused(&self, entry: &Entry, entrant: &Entrant, scores: &BoardScores) -> Result<(), EntryError> {
        if scores.ranked.stored == 0 {
            let (board, rules) = (scores.board.to_string(), self.round.rules(scores.board, PUBLIC_SEED));
            let refusal = self.context.runner.refusal(entrant, &rules, self.round.settings.limits)?;
            LoadReport::change(&self.round.folder_of(entry), |report| match refusal {
                Some(why) => _ = report.refusals.insert(board, self.context.folders.publishable(&why)),
                None => _ = report.refusals.remove(&board),
            })?;
        }
        Ok(())
    }

    /// Plays the show games until one `is_enough`, and saves none.
    fn try_show_games(
        &self,
        entrant: &Entrant,
        board: Board,
        is_enough: fn(&GameRecord) -> bool,
    ) -> Result<Vec<GameRecord>, EntryError> {
        struct Trial(Vec<GameRecord>, fn(&GameRecord) -> bool);

        impl Observer for Trial {
            type Error = EntryError;

            fn takes_more_games(&self) -> bool {
                !self.0.iter().any(self.1)
            }

            fn game(&mut self, _: usize, record: &GameRecord) -> Result<(), EntryError> {
                self.0.push(record.clone());
                Ok(())
            }
        }

        let rules = &self.round.rules(board, PUBLIC_SEED);
        let games = GameSet::first(self.round.show_game_count());
        let plan =
            Plan { rules, entrants: slice::from_ref(entrant), games, jobs: 1, limits: self.round.settings.limits };
        let mut trial = Trial(Vec::new(), is_enough);
        match self.context.runner.play(&plan, &mut trial)? {
            BatchEnd::Cancelled => Err(LeagueError::Cancelled.into()),
            BatchEnd::Finished | BatchEnd::StoppedEarly => Ok(trial.0),
        }
    }

    fn play_games(
        &self,
        files: &GameFiles,
        LoadedEntry { entrant, watch }: &mut LoadedEntry,
        restarts: &mut RestartBudget,
        jobs: usize,
        deadline: Instant,
        on_saved: &dyn Fn(),
    ) -> Result<BatchEnd, EntryError> {
        let (games, earlier) = (files.game_set(self.shard), files.results()?);
        if Progress::of(earlier.as_ref(), games).lacking == 0 {
            return Ok(BatchEnd::Finished);
        }
        let (rules, limits) = (&files.rules, self.round.settings.limits);
        let header = Header { rules: rules.clone(), game_set: games, limits, solvers: vec![entrant.entry.clone()] };
        fs::create_dir_all(&files.folder).map_err(cannot_write(&files.folder))?;
        let (writer, _) = Writer::open(&files.file(self.shard), IfExists::Resume, &header, drop)?;
        let (folders, watch, played) = (&self.context.folders, watch.as_mut(), Played::starting_now());
        let mut recorder = Recorder { folders, writer, earlier, deadline, watch, restarts, on_saved, played };
        let plan = Plan { rules, entrants: slice::from_ref(entrant), games, jobs, limits };
        let end = self.context.runner.play(&plan, &mut recorder)?;
        recorder.finish(rules, games, end)
    }
}

//! Saves an entry's games on one board, and says when it may begin no more.

use std::time::{Duration, Instant};

use arena_game::{Ending, Fault, Game, GameRecord, GameSummary, Moves, Outcome, Rules};
use arena_results::{GameSet, Results, Writer};
use arena_runner::{BatchEnd, Observer};

use crate::error::EntryError;
use crate::folders::Folders;
use crate::identity::FileWatch;

/// A slice lasts at least this many times as long as the entry takes to load.
pub(crate) const LOADS_PER_SLICE: u32 = 4;

/// The time that an entry has left on one board for loading again after faults.
#[derive(Clone, Copy)]
pub(crate) struct RestartBudget(pub Option<Duration>);

pub(crate) struct Recorder<'a> {
    pub folders: &'a Folders,
    pub writer: Writer,
    /// The games of all shards.
    pub earlier: Option<Results>,
    /// No game begins after this, once one has ended. Those that have begun are finished, or to stall in a bad game would
    /// earn a second try at it.
    pub deadline: Instant,
    pub watch: Option<&'a mut FileWatch>,
    pub restarts: &'a mut RestartBudget,
    pub on_saved: &'a dyn Fn(),
    pub played: Played,
}

/// What a recorder has been given.
#[derive(Default)]
pub(crate) struct Played {
    games: Vec<u64>,
    /// A game is saved only once the entry's files are known to have been untouched while it was played.
    unsaved: Vec<GameRecord>,
    /// When the batch began or a fault ended a worker, unless a game has been reported since.
    loading_since: Option<Instant>,
    needs_unaffordable_restart: bool,
}

impl Played {
    pub fn starting_now() -> Self {
        Self { loading_since: Some(Instant::now()), ..Self::default() }
    }
}

impl Recorder<'_> {
    /// Saves the rest. An entry that cannot afford to load again forfeits those of `games` that it has not played,
    /// which finishes the batch whatever its `end` was.
    pub fn finish(mut self, rules: &Rules, games: GameSet, mut end: BatchEnd) -> Result<BatchEnd, EntryError> {
        if self.played.needs_unaffordable_restart {
            end = BatchEnd::Finished;
            self.played.games.sort_unstable();
            for game in (0..games.count()).map(|index| games.nth(index)) {
                if self.already_played(0, game).is_none() && self.played.games.binary_search(&game).is_err() {
                    self.played.unsaved.push(forfeit(rules, game));
                }
            }
        }
        self.save()?;
        self.writer.sync()?;
        Ok(end)
    }

    fn save_if_due(&mut self) -> Result<(), EntryError> {
        if self.watch.as_ref().is_none_or(|watch| watch.is_due()) { self.save() } else { Ok(()) }
    }

    /// Games are flushed at once, so that a kill loses none.
    fn save(&mut self) -> Result<(), EntryError> {
        if self.played.unsaved.is_empty() {
            return Ok(());
        }
        if self.watch.as_mut().is_some_and(|watch| !watch.is_untouched()) {
            return Err(EntryError::Touched);
        }
        for record in self.played.unsaved.drain(..) {
            self.writer.write(0, &record)?;
            (self.on_saved)();
        }
        Ok(self.writer.flush()?)
    }

    /// The entry pays for loading after a fault. The first load is the league's doing, and earns it time to play, so that
    /// loads stay a small share of its slices however long each takes.
    fn account_for_loading(&mut self, record: &GameRecord) {
        let RestartBudget(left) = self.restarts;
        if let Some(since) = self.played.loading_since.take() {
            let loading = since.elapsed().saturating_sub(Duration::from_nanos(record.nanos));
            if self.played.games.is_empty() {
                self.deadline = self.deadline.max(since + loading * LOADS_PER_SLICE);
            } else {
                *left = left.map(|left| left.saturating_sub(loading));
            }
        }
        if record.outcome.is_fault() {
            self.played.loading_since = Some(Instant::now());
            self.played.needs_unaffordable_restart |= *left == Some(Duration::ZERO);
        }
    }
}

fn forfeit(rules: &Rules, game: u64) -> GameRecord {
    let ending = Ending { outcome: Outcome::Fault(Fault::Timeout), fatal: None };
    let message = Some("used up its time for loading again after faults".into());
    GameRecord { message, ..GameRecord::new(&Game::new(rules, game), Moves::default(), ending) }
}

impl Observer for Recorder<'_> {
    type Error = EntryError;

    fn already_played(&self, solver: usize, game: u64) -> Option<GameSummary> {
        self.earlier.as_ref()?.summary(solver, game)
    }

    fn takes_more_games(&self) -> bool {
        self.played.games.is_empty() || Instant::now() < self.deadline && !self.played.needs_unaffordable_restart
    }

    fn game(&mut self, _: usize, record: &GameRecord) -> Result<(), EntryError> {
        self.account_for_loading(record);
        // A fault's message may be published.
        let message = record.message.as_ref().map(|message| self.folders.removed_from(message));
        self.played.unsaved.push(GameRecord { message, ..record.clone() });
        self.played.games.push(record.game);
        self.save_if_due()
    }

    fn tick(&mut self) -> Result<(), EntryError> {
        self.save_if_due()
    }
}

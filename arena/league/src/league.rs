//! One call on a league, from the folder to the standings.

use std::collections::HashMap;
use std::mem;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use crate::admission::Context;
use crate::error::{LeagueError, Result};
use crate::folders::{Folders, Lock};
use crate::host::{Event, Host};
use crate::play::{QueuedEntry, SliceRunner};
use crate::round::Round;
use crate::scores::Scores;
use crate::settings::ChooseSettings;
use crate::standings::Standings;
use crate::state::{Stage, State};
use crate::update::{Request, update};
use crate::{parallel, schedule};

/// While entries play, the site is brought up to date at most this often, and for at most this share of the time.
const REFRESH_PERIOD: Duration = Duration::from_secs(5);
const REFRESH_SHARE: u32 = 20;

pub type SiteError = Box<dyn std::error::Error + Send + Sync>;

/// Where the standings are published.
pub trait Site {
    /// The seed of the final that it shows now, if it shows one.
    fn final_seed(&self) -> Result<Option<u64>, SiteError>;

    fn write(&self, standings: &Standings) -> Result<(), SiteError>;
}

/// A league that this call has claimed. Call [`play`](Self::play) and then [`publish`](Self::publish).
pub struct League<'a> {
    context: Context,
    site: Option<&'a dyn Site>,
    request: Request,
    state: State,
    round: Round,
    /// One for each entry of the state.
    scores: Vec<Scores>,
    played: AtomicU64,
    _claim: Lock,
}

impl<'a> League<'a> {
    /// Waits for any call that it must not run beside, and takes in the settings and the entries. If the
    /// request asks for a final, this draws it.
    pub fn open(
        folders: Folders,
        site: Option<&'a dyn Site>,
        request: Request,
        settings: ChooseSettings,
        host: Arc<dyn Host>,
    ) -> Result<Self> {
        folders.make_state()?;
        let _claim = folders.claim(request.shard, &*host)?;
        // This happens when `--state` has been forgotten.
        if let Some(seed) = site.map(Site::final_seed).transpose().map_err(LeagueError::Site)?.flatten()
            && !State::read(&folders.state_file())?.is_some_and(|state| state.has_drawn(seed))
        {
            return Err(LeagueError::SiteOfAnotherLeague);
        }
        let context = Context::new(folders, host);
        let state = update(&context, request, settings)?;
        let round = Round::current(&state, &context.folders);
        let mut league = Self { context, site, request, state, round, scores: Vec::new(), played: 0.into(), _claim };
        league.read_scores()?;
        Ok(league)
    }

    fn read_scores(&mut self) -> Result<()> {
        let (round, Request { shard, jobs, .. }) = (&self.round, self.request);
        self.scores = parallel::map(&self.state.entries, jobs, |entry| Scores::read(round, entry, shard))?;
        Ok(())
    }

    /// Plays what is lacking, until it is done or the host cancels.
    pub fn play(&mut self) -> Result<()> {
        let mut slices_had = HashMap::new();
        while self.play_until_folder_changes(&mut slices_had)? {
            let request = Request { jobs: self.request.jobs, ..Request::default() };
            match update(&self.context, request, &|_| Ok(self.round.settings.clone())) {
                Err(_) if self.context.host.is_cancelled() => break,
                state => self.state = state?,
            }
            self.round = Round::current(&self.state, &self.context.folders);
            self.read_scores()?;
        }
        Ok(())
    }

    /// Returns whether the folder has changed. Those that have had the fewest slices of time go first, so that a folder
    /// which keeps changing starves nobody.
    fn play_until_folder_changes(&mut self, slices_had: &mut HashMap<String, u32>) -> Result<bool> {
        let Self { context, site, request, state, round, scores, played, .. } = self;
        let (context, state, round, shard) = (&*context, &*state, &*round, request.shard);
        let mut waiting: Vec<_> = state.entries.iter().enumerate().collect();
        waiting.retain(|&(number, entry)| scores[number].calls_for_loading(entry, round.stage));
        waiting.sort_by_key(|(_, entry)| slices_had.get(&entry.name).copied());
        let games = waiting.iter().flat_map(|&(number, _)| &scores[number].boards).map(|it| it.ranked.lacking).sum();
        context.host.notify(Event::Playing { games });

        let must_repeat_itself = round.stage == Stage::Final && !request.end_anyway;
        let earlier_round = Round::provisional(state, &context.folders).filter(|_| must_repeat_itself);
        let on_game = &|| {
            played.fetch_add(1, Ordering::Relaxed);
            context.host.notify(Event::GamePlayed);
        };
        let runner = SliceRunner { context, round, earlier_round: earlier_round.as_ref(), shard, on_game };
        let play = |(number, queued): &mut (usize, QueuedEntry), slice| {
            let wants_more = runner.play(queued, slice)?;
            let scores = Scores::read(round, queued.entry, shard)?;
            let wants_more = wants_more && scores.calls_for_loading(queued.entry, round.stage);
            Ok(((*number, scores), wants_more))
        };

        // A shard knows too little of the others' games to keep the site current.
        let mut refresher = site.filter(|_| shard.is_none()).map(Refresher::new);
        let has_folder_changed = AtomicBool::new(false);
        let on_result = |result: Option<(usize, Scores)>| {
            let has_news = result.as_ref().is_some_and(|(_, scores)| scores.is_settled());
            if let Some((number, new_scores)) = result {
                scores[number] = new_scores;
                *slices_had.entry(state.entries[number].name.clone()).or_default() += 1;
            }
            if let Some(refresher) = &mut refresher
                && refresher.refresh(has_news, context, round, state, scores)?
            {
                has_folder_changed.store(true, Ordering::Relaxed);
            }
            Ok(())
        };
        let is_cancelled = || context.host.is_cancelled() || has_folder_changed.load(Ordering::Relaxed);
        let queue = waiting.into_iter().map(|(number, entry)| (number, QueuedEntry::new(entry, round)));
        schedule::run(queue, request.jobs, is_cancelled, play, on_result)?;
        Ok(has_folder_changed.into_inner() && !context.host.is_cancelled())
    }

    /// Ends a final that is complete, saves the history, and writes the site.
    pub fn publish(&mut self) -> Result<()> {
        let _lock = self.context.folders.lock_state(&*self.context.host)?;
        let file = self.context.folders.state_file();
        if self.request.shard.is_some() {
            // A shard's copy of the state may be out of date, so it saves none. If another shard has drawn the final
            // meanwhile, this one's pages would hide that.
            if State::read(&file)?.is_some_and(|now| now.round() != self.state.round()) {
                self.site = None;
            }
            self.read_scores()?;
        } else {
            let before = self.state.clone();
            // With no other call at work, every entry has now played or failed.
            let is_over = self.round.stage == Stage::Final && !self.context.host.is_cancelled();
            if is_over && (self.request.end_anyway || self.standings().awaited().next().is_none()) {
                self.state.publish_final();
                self.round.stage = Stage::Published;
            }
            self.state.history = self.standings().history;
            if self.state != before {
                self.state.write(&file)?;
            }
        }
        self.site.map_or(Ok(()), |site| site.write(&self.standings()).map_err(LeagueError::Site))
    }

    pub fn standings(&self) -> Standings<'_> {
        Standings::new(&self.round, &self.state, &self.scores)
    }

    /// The ranked games that this call has played.
    pub fn played(&self) -> u64 {
        self.played.load(Ordering::Relaxed)
    }
}

/// Keeps a site current while entries play.
struct Refresher<'a> {
    site: &'a dyn Site,
    next: Instant,
    has_news: bool,
}

impl<'a> Refresher<'a> {
    fn new(site: &'a dyn Site) -> Self {
        Self { site, next: Instant::now() + REFRESH_PERIOD, has_news: false }
    }

    /// If it is time, writes the site and returns whether there are new entries to take in. Other calls wait for this
    /// one, so a slow entry would otherwise keep newcomers off the site.
    fn refresh(
        &mut self,
        has_news: bool,
        context: &Context,
        round: &Round,
        state: &State,
        scores: &[Scores],
    ) -> Result<bool> {
        self.has_news |= has_news;
        let started = Instant::now();
        if started < self.next {
            return Ok(false);
        }
        if mem::take(&mut self.has_news) {
            self.site.write(&Standings::new(round, state, scores)).map_err(LeagueError::Site)?;
        }
        // An entry that is not sealed can change its own files, and might then be taken in without end.
        let takes_entries = round.stage == Stage::Provisional && round.settings.limits.sealed;
        let has_folder_changed = takes_entries && !context.touched_files(&state.entries)?.is_empty();
        self.next = Instant::now() + REFRESH_PERIOD.max(started.elapsed() * REFRESH_SHARE);
        Ok(has_folder_changed)
    }
}

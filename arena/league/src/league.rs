//! One call on a league, from the folder to the standings.

use std::collections::HashMap;
use std::mem;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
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
use crate::update::{Request, update_state};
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
        let state = update_state(&context, request, settings)?;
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
        while !self.context.host.is_cancelled() && self.play_until_folder_changes(&mut slices_had)? {
            let request = Request { jobs: self.request.jobs, ..Request::default() };
            match update_state(&self.context, request, &|_| Ok(self.round.settings.clone())) {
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
        let mut queue: Vec<_> = (0..state.entries.len()).map(|number| QueuedEntry::new(state, number)).collect();
        queue.retain(|queued| scores[queued.number].calls_for_loading(queued.entry, round.stage));
        queue.sort_by_key(|queued| slices_had.get(&queued.entry.name).copied());
        let games = queue.iter().flat_map(|queued| &scores[queued.number].boards).map(|it| it.ranked.lacking).sum();
        context.host.notify(Event::Playing { games });

        let must_repeat_itself = round.stage == Stage::Final && !request.end_anyway;
        let earlier_round = Round::provisional(state, &context.folders).filter(|_| must_repeat_itself);
        let runner = SliceRunner { context, round, earlier_round, shard, played };
        // A shard knows too little of the others' games to keep the site current.
        let live_site = site.filter(|_| shard.is_none());
        // An entry that is not sealed can change its own files, and might then be taken in without end.
        let takes_entries = round.stage == Stage::Provisional && round.settings.limits.sealed;
        let mut next_refresh = Instant::now() + REFRESH_PERIOD;
        let (mut has_news, mut has_folder_changed) = (false, false);

        let play = |queued: &mut QueuedEntry, slice| runner.play(queued, slice);
        schedule::run(queue, request.jobs, play, |ended| {
            if let Some((queued, new_scores)) = ended {
                has_news |= new_scores.is_settled();
                scores[queued.number] = new_scores;
                *slices_had.entry(queued.entry.name.clone()).or_default() += 1;
            }
            let now = Instant::now();
            if let Some(site) = live_site.filter(|_| now >= next_refresh) {
                if mem::take(&mut has_news) {
                    site.write(&Standings::new(round, state, scores)).map_err(LeagueError::Site)?;
                }
                // Other calls wait for this one, so a slow entry would otherwise keep newcomers off the site.
                has_folder_changed |= takes_entries && !context.touched_files(&state.entries)?.is_empty();
                next_refresh = Instant::now() + REFRESH_PERIOD.max(now.elapsed() * REFRESH_SHARE);
            }
            Ok(!has_folder_changed && !context.host.is_cancelled())
        })?;
        Ok(has_folder_changed && !context.host.is_cancelled())
    }

    /// Ends a final that is complete, saves the history, and writes the site.
    pub fn publish(&mut self) -> Result<()> {
        let _lock = self.context.folders.lock_state(&*self.context.host)?;
        let file = self.context.folders.state_file();
        if self.request.shard.is_some() {
            // A shard's copy of the state may be out of date, so it saves none. If another shard has drawn the final
            // meanwhile, this one's pages would hide that.
            if State::read(&file)?
                .is_some_and(|now| now.current != self.state.current || now.round() != self.state.round())
            {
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

//! One call of `league`, from the folder to the standings.

use std::cell::Cell;
use std::collections::HashMap;
use std::io::Write;
use std::mem;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use arena_results::Shard;

use super::opening::Opener;
use super::record::Record;
use super::round::Round;
use super::settings::Changes;
use super::site::Site;
use super::standings::Standings;
use super::state::{Stage, State};
use super::state_folder::{Lock, StateFolder};
use super::turn::{TurnEnd, Turns};
use super::update::Update;
use super::{data, files, host, listing, parallel, schedule, text};
use crate::report::{self, TextFormat};
use crate::{interrupt, progress, stderr};

/// While entries play, the site is brought up to date at most this often, and for at most this share of the time.
const REFRESH_PERIOD: Duration = Duration::from_secs(5);
const REFRESH_SHARE: u32 = 20;

pub(crate) struct Request {
    pub entries: PathBuf,
    pub state: Option<PathBuf>,
    pub site: Option<PathBuf>,
    pub changes: Changes,
    pub may_build: bool,
    pub is_final: bool,
    pub reopen: bool,
    pub shard: Option<Shard>,
    pub jobs: usize,
}

pub(crate) struct Call {
    opener: Opener,
    site: Option<Site>,
    shard: Option<Shard>,
    jobs: usize,
    state: State,
    round: Round,
    /// One for each entry of the state.
    records: Vec<Record>,
    played: u64,
    _claim: Lock,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum PlayEnd {
    NoMoreTurns,
    FolderChanged,
}

impl Call {
    /// Waits for any call that it must not run beside, and takes in the settings and the entries.
    pub fn begin(request: Request) -> Result<Self> {
        let Request { entries, state, site, changes, may_build, is_final, reopen, shard, jobs } = request;
        ensure!(entries.is_dir(), "there is no folder {}; make it, and put the entries in it", entries.display());
        let state = files::real_path(&state.unwrap_or_else(|| entries.join(".league")))?;
        let entries = files::real_path(&entries)?;
        ensure!(!entries.starts_with(&state), "--state must not be the entries' folder, or hold it");
        let site = site.map(|site| Site::at(&site, &entries, &state)).transpose()?;
        let opener = Opener { entries, state: StateFolder::open(state)?, runner: host::quiet_runner(None) };

        let claim = opener.state.claim(shard)?;
        if let Some(site) = &site {
            site.ensure_no_other_final(State::read(&opener.state.state_file())?.as_ref())?;
        }
        let state = Update { opener: &opener, changes: &changes, may_build, is_final, reopen, jobs }.apply()?;
        let round = Round::current(&state, &opener.state);
        let mut call = Self { opener, site, shard, jobs, state, round, records: Vec::new(), played: 0, _claim: claim };
        call.read_records()?;
        Ok(call)
    }

    fn read_records(&mut self) -> Result<()> {
        let read = |entry: &_| Record::read(&self.round, entry, self.shard);
        self.records = parallel::map(&self.state.entries, self.jobs, read)?;
        Ok(())
    }

    /// Plays what is lacking. Ctrl-C and SIGTERM end it in good order.
    pub fn play(&mut self) -> Result<()> {
        interrupt::listen();
        let mut turns_had = HashMap::new();
        while self.play_turns(&mut turns_had)? == PlayEnd::FolderChanged && !interrupt::requested() {
            let Self { opener, jobs, .. } = self;
            let changes = &Changes::default();
            self.state =
                Update { opener, changes, may_build: false, is_final: false, reopen: false, jobs: *jobs }.apply()?;
            self.round = Round::current(&self.state, &self.opener.state);
            self.read_records()?;
        }
        Ok(())
    }

    /// Those that have had the fewest turns go first, so that a folder which keeps changing starves nobody.
    fn play_turns(&mut self, turns_had: &mut HashMap<String, u32>) -> Result<PlayEnd> {
        let Self { opener, site, shard, jobs, state, round, records, .. } = self;
        let entries = &state.entries;
        let is_waiting =
            |&entry: &usize| round.stage != Stage::Published && records[entry].needs_a_turn(&entries[entry]);
        let mut waiting: Vec<_> = (0..entries.len()).filter(is_waiting).collect();
        waiting.sort_by_key(|&entry| turns_had.get(&entries[entry].name).copied());
        let bar = progress::bar(waiting.iter().flat_map(|&entry| &records[entry].boards).map(|it| it.lacking).sum());
        let turns = Turns { opener, round, shard: *shard, bar: &bar };
        let take_turn = |entry: usize, jobs, time| {
            let end = turns.take(&entries[entry], jobs, time)?;
            let record = Record::read(turns.round, &entries[entry], turns.shard)?;
            let wants_more = end == TurnEnd::Unfinished && record.needs_a_turn(&entries[entry]);
            Ok((record, wants_more))
        };

        // A shard knows too little of the others' games to keep the site current.
        let site = site.as_ref().filter(|_| shard.is_none());
        // Other calls wait for this one, so a slow entry would keep newcomers off the site. But an entry that is not
        // sealed can change its own files, and might then be taken in without end.
        let takes_in_changes = round.stage == Stage::Provisional && round.settings.limits.sealed;
        let end = Cell::new(PlayEnd::NoMoreTurns);
        let mut next_refresh = Instant::now() + REFRESH_PERIOD;
        let mut has_news = false;
        let on_event = |event: Option<(usize, Record)>| {
            if let Some((entry, record)) = event {
                has_news |= record.is_settled();
                records[entry] = record;
                *turns_had.entry(entries[entry].name.clone()).or_default() += 1;
            }
            let started = Instant::now();
            let Some(site) = site.filter(|_| started > next_refresh) else { return Ok(()) };
            if mem::take(&mut has_news) {
                site.write(&Standings::new(round, state, records), *jobs)?;
            }
            let changed = |listed: Vec<_>| listing::changed_files(&opener.entries, entries, &listed);
            if takes_in_changes && !changed(opener.list(&round.settings.yardsticks)?).is_empty() {
                end.set(PlayEnd::FolderChanged);
            }
            next_refresh = Instant::now() + REFRESH_PERIOD.max(started.elapsed() * REFRESH_SHARE);
            Ok(())
        };
        let is_cancelled = || interrupt::requested() || end.get() == PlayEnd::FolderChanged;
        schedule::run(waiting, *jobs, is_cancelled, take_turn, on_event)?;
        self.played += bar.position();
        Ok(end.get())
    }

    /// Ends a final that is complete, saves the history, and writes the site.
    pub fn publish(&mut self) -> Result<()> {
        let _lock = self.opener.state.lock_state()?;
        let before = self.state.clone();
        if self.shard.is_some() {
            // Another shard may have drawn the final meanwhile, and this one's pages would hide that.
            if State::read(&self.opener.state.state_file())?.is_some_and(|now| now.round() != before.round()) {
                self.site = None;
            }
            self.read_records()?;
        } else if self.round.stage == Stage::Final && !interrupt::requested() {
            // With no other call at work, every entry has now played or failed.
            self.state.publish_final();
            self.round.stage = Stage::Published;
        }
        // A shard's copy of the state may be out of date.
        if self.shard.is_none() {
            self.state.history = self.standings().history;
        }
        if self.state != before {
            self.state.write(&self.opener.state.state_file())?;
        }
        self.site.as_ref().map_or(Ok(()), |site| site.write(&self.standings(), self.jobs))
    }

    pub fn print(&self, format: TextFormat, out: &mut dyn Write) -> Result<()> {
        let standings = self.standings();
        let document = match format {
            TextFormat::Table => report::sections_as_text(&text::sections(&standings)),
            TextFormat::Markdown => report::sections_as_markdown(&text::sections(&standings)),
            TextFormat::Csv => data::csv(&standings)?,
            TextFormat::Json => data::json(&standings, Some(self.played))?,
        };
        if matches!(format, TextFormat::Csv | TextFormat::Json) {
            standings.warnings().iter().for_each(stderr::warn);
        }
        Ok(out.write_all(document.as_bytes())?)
    }

    fn standings(&self) -> Standings<'_> {
        Standings::new(&self.round, &self.state, &self.records)
    }
}

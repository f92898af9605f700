//! One call of `league`, from the folder to the standings.

use std::io::Write;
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
use super::{data, files, host, parallel, schedule, text};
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
        let Self { opener, site, shard, jobs, state, round, records, .. } = self;
        let entries = &state.entries;
        let is_waiting =
            |&entry: &usize| round.stage != Stage::Published && records[entry].needs_a_turn(&entries[entry]);
        let waiting: Vec<_> = (0..entries.len()).filter(is_waiting).collect();
        let bar = progress::bar(waiting.iter().flat_map(|&entry| &records[entry].boards).map(|it| it.lacking).sum());
        let turns = Turns { opener, round, shard: *shard, bar: &bar };
        let take_turn = |entry: usize, jobs, time| {
            let end = turns.take(&entries[entry], jobs, time)?;
            let record = Record::read(turns.round, &entries[entry], turns.shard)?;
            let wants_more = end == TurnEnd::Unfinished && record.needs_a_turn(&entries[entry]);
            Ok((record, wants_more))
        };

        let mut next_refresh = Instant::now() + REFRESH_PERIOD;
        let mut has_news = false;
        let on_event = |event: Option<(usize, Record)>| {
            if let Some((entry, record)) = event {
                has_news |= record.is_settled();
                records[entry] = record;
            }
            // A shard knows too little of the others' games to keep the site current.
            if let Some(site) = site.as_ref().filter(|_| has_news && shard.is_none() && Instant::now() > next_refresh) {
                let started = Instant::now();
                site.write(&Standings::new(round, state, records), *jobs)?;
                next_refresh = Instant::now() + REFRESH_PERIOD.max(started.elapsed() * REFRESH_SHARE);
                has_news = false;
            }
            Ok(())
        };
        interrupt::listen();
        schedule::run(waiting, *jobs, interrupt::requested, take_turn, on_event)?;
        self.played = bar.position();
        Ok(())
    }

    /// Ends a final that is complete, saves the history, and writes the site.
    pub fn publish(&mut self) -> Result<()> {
        let _lock = self.opener.state.lock_state()?;
        let before = self.state.clone();
        if self.shard.is_some() {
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

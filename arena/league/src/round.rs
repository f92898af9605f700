//! The games on one seed, and where they are kept.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use arena_game::Rules;
use arena_results::{GameSet, Header, IfExists, ReadError, Results, Shard, Writer};
use solver_api::Board;

use crate::entry::Entry;
use crate::error::{LeagueError, Result, cannot_read, cannot_write};
use crate::files;
use crate::folders::Folders;
use crate::settings::Settings;
use crate::state::{Stage, State};

/// The seed of a plain `run`. What an entry does on it is no secret, and its author can play the same games.
pub(crate) const PUBLIC_SEED: u64 = 1;
/// The games on that seed which the site plays back while the ranked ones are secret.
const SHOW_GAMES: u64 = 3;

pub struct Round {
    pub settings: Settings,
    pub stage: Stage,
    /// How many finals the league has drawn.
    pub finals: usize,
    pub(crate) interval_floor: f64,
    seed: u64,
    folder: PathBuf,
}

impl Round {
    /// The round that counts.
    pub(crate) fn current(state: &State, folders: &Folders) -> Self {
        Self::new(state, folders, state.current)
    }

    /// The provisional round, which a final follows.
    pub(crate) fn provisional(state: &State, folders: &Folders) -> Option<Self> {
        Some(Self::new(state, folders, state.provisional_round()?))
    }

    fn new(state: &State, folders: &Folders, place: usize) -> Self {
        let stored = &state.rounds[place];
        Self {
            settings: state.settings.clone(),
            stage: stored.stage,
            finals: state.finals(),
            interval_floor: stored.interval_floor(),
            seed: stored.seed,
            folder: folders.games(place + 1),
        }
    }

    /// The seed, once it is no secret.
    pub fn published_seed(&self) -> Option<u64> {
        (self.stage == Stage::Published).then_some(self.seed)
    }

    /// The folder of this version of the entry.
    pub(crate) fn folder_of(&self, entry: &Entry) -> PathBuf {
        let version = files::short_hash(entry.identity.as_deref().unwrap_or_default());
        self.folder.join(format!("{}.{version}", files::slug(entry.key())))
    }

    pub fn ranked_games(&self, entry: &Entry, board: Board) -> GameFiles {
        let rules = self.rules(board, self.seed);
        GameFiles { folder: self.folder_of(entry), ending: "jsonl", rules, games: self.settings.games }
    }

    /// A final has none, since its own games will be shown. Their files have another ending, so that a pattern for the
    /// ranked games gives files of one seed.
    pub fn show_games(&self, entry: &Entry, board: Board) -> Option<GameFiles> {
        (self.stage == Stage::Provisional).then(|| GameFiles {
            folder: self.folder_of(entry),
            ending: "show",
            rules: self.rules(board, PUBLIC_SEED),
            games: self.show_game_count(),
        })
    }

    pub(crate) fn show_game_count(&self) -> u64 {
        SHOW_GAMES.min(self.settings.games)
    }

    pub(crate) fn rules(&self, board: Board, seed: u64) -> Rules {
        self.settings.rules.on(board, seed).expect("settings are checked when they are read or changed")
    }
}

/// One entry's games on one board and seed, which lie in a results file for each shard.
pub struct GameFiles {
    pub(crate) folder: PathBuf,
    ending: &'static str,
    pub rules: Rules,
    pub games: u64,
}

impl GameFiles {
    /// The file that `shard` writes.
    pub(crate) fn file(&self, shard: Option<Shard>) -> PathBuf {
        let shard = shard.map(|Shard { index, of }| format!(".shard-{index}-of-{of}")).unwrap_or_default();
        self.folder.join(format!("{}{shard}.{}", self.rules.board, self.ending))
    }

    pub fn game_set(&self, shard: Option<Shard>) -> GameSet {
        GameSet::Fixed { games: self.games, shard }
    }

    /// The games of all shards, as those of solver 0. `None` if no file has been started.
    pub fn results(&self) -> Result<Option<Results>> {
        let files = self.files()?;
        // The warnings are of lines that a kill cut short, or that another shard is writing.
        match Results::open(&files, drop) {
            Ok(mut results) if *results.rules() == self.rules && results.solvers().len() == 1 => {
                results.keep_games_below(self.games);
                Ok(Some(results))
            }
            Err(ReadError::Empty(_)) => Ok(None),
            _ if files.is_empty() => Ok(None),
            _ => Err(LeagueError::DamagedGames(self.folder.join(format!("{}.*{}", self.rules.board, self.ending)))),
        }
    }

    /// The games numbered below `end`, if there are any. Those after a withdrawal do not count.
    pub fn results_below(&self, end: u64) -> Result<Option<Results>> {
        let mut results = self.results()?;
        results.iter_mut().for_each(|results| results.keep_games_below(end));
        Ok(results.filter(|results| results.game_count() > 0))
    }

    /// Deletes the games numbered `end` or more. The rest, of all shards, move into one file.
    pub(crate) fn keep_below(&self, end: u64) -> Result<()> {
        let mut obsolete = self.files()?;
        if let Some(kept) = self.results_below(end)? {
            let (file, limits, solvers) = (self.file(None), kept.limits()[0], kept.solvers().to_vec());
            let header = Header { rules: self.rules.clone(), game_set: self.game_set(None), limits, solvers };
            let write = |draft: &Path| {
                let (mut writer, _) = Writer::open(draft, IfExists::Replace, &header, drop)?;
                kept.for_each_record(|solver, record| writer.write(solver, record))?;
                writer.sync()
            };
            files::replace_with(&file, |draft| write(draft).map_err(io::Error::other)).map_err(cannot_write(&file))?;
            obsolete.retain(|other| *other != file);
        }
        obsolete.iter().try_for_each(|file| fs::remove_file(file).map_err(cannot_write(file)))
    }

    fn files(&self) -> Result<Vec<PathBuf>> {
        let listed = match fs::read_dir(&self.folder).and_then(Iterator::collect::<Result<Vec<_>, _>>) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            listed => listed.map_err(cannot_read(&self.folder))?,
        };
        let [start, end] = [format!("{}.", self.rules.board), format!(".{}", self.ending)];
        let is_ours = |name: &str| name.starts_with(&start) && name.ends_with(&end);
        let ours = listed.iter().filter(|file| file.file_name().to_str().is_some_and(is_ours));
        let mut files: Vec<_> = ours.map(fs::DirEntry::path).collect();
        files.sort();
        Ok(files)
    }
}

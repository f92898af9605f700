//! The games that count at present, and where they are kept.

use std::path::PathBuf;

use arena_game::Rules;
use solver_api::Board;

use super::batch::Batch;
use super::entry::Entry;
use super::files;
use super::settings::Settings;
use super::state::{Stage, State};
use super::state_folder::StateFolder;
use crate::flags::DEFAULT_SEED;

/// The games that the site plays back while the seed is secret. They are the first of a plain `run`, so that an author
/// can play them too.
const SHOW_GAMES: u64 = 3;

pub(super) struct Round {
    pub settings: Settings,
    pub stage: Stage,
    /// How many finals the league has drawn.
    pub finals: usize,
    seed: u64,
    folder: PathBuf,
}

impl Round {
    pub fn current(state: &State, folder: &StateFolder) -> Self {
        let (number, draw) = state.round();
        let settings = state.settings.clone();
        Self { settings, stage: draw.stage, finals: state.finals(), seed: draw.seed, folder: folder.games(number) }
    }

    /// The seed, once it is no secret.
    pub fn published_seed(&self) -> Option<u64> {
        (self.stage == Stage::Published).then_some(self.seed)
    }

    /// The folder of this version of the entry.
    pub fn folder_of(&self, entry: &Entry) -> PathBuf {
        let version = files::short_hash(entry.identity.as_deref().unwrap_or_default());
        self.folder.join(format!("{}.{version}", files::slug(entry.key())))
    }

    pub fn ranked_games(&self, entry: &Entry, board: Board) -> Batch {
        let rules = self.rules(board, self.seed);
        Batch { folder: self.folder_of(entry), ending: "jsonl", rules, games: self.settings.games }
    }

    /// A final has none, since its own games will be shown. Their files have another ending, so that a pattern for the
    /// ranked games gives files of one seed.
    pub fn show_games(&self, entry: &Entry, board: Board) -> Option<Batch> {
        (self.stage == Stage::Provisional).then(|| Batch {
            ending: "show",
            rules: self.public_rules(board),
            games: SHOW_GAMES.min(self.settings.games),
            ..self.ranked_games(entry, board)
        })
    }

    pub fn public_rules(&self, board: Board) -> Rules {
        self.rules(board, DEFAULT_SEED)
    }

    fn rules(&self, board: Board, seed: u64) -> Rules {
        self.settings.rules.on(board, seed).expect("settings are checked when they are read or changed")
    }
}

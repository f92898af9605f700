//! All that a league remembers besides its games. It holds the seeds, so no message may quote it.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use arena_results::Limits;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::entry::Entry;
use super::files;
use super::history::Version;
use super::settings::{LeagueRules, MOST_GAMES, Settings, StoredLimits};
use crate::seed::Seed;

/// The version of a league that has only ever had the classic rules, which every release reads.
const CLASSIC_VERSION: u64 = 1;
const VERSION: u64 = 2;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct State {
    version: u64,
    pub settings: Settings,
    /// One for each round, oldest first.
    draws: Vec<Draw>,
    /// The place in `draws` of the round that counts.
    current: usize,
    /// In the order of their names. They no longer change once the final is drawn.
    pub entries: Vec<Entry>,
    pub history: Vec<Version>,
}

/// A seed, and what it was drawn for. Games under other rules or limits cannot be compared, so they have another.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Draw {
    pub seed: u64,
    pub stage: Stage,
    #[serde(with = "StoredLimits")]
    limits: Limits,
    #[serde(default, skip_serializing_if = "LeagueRules::are_classic")]
    rules: LeagueRules,
    /// Whether an entry that was not sealed could have read the seed of this sealed round.
    #[serde(default)]
    is_exposed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Stage {
    Provisional,
    /// The final is being played, and its seed is still secret.
    Final,
    /// The final is over, and its seed is public. Nothing more is played on it.
    Published,
}

impl State {
    /// `None` if there is no such file.
    pub fn read(path: &Path) -> Result<Option<Self>> {
        #[derive(Deserialize)]
        struct Opening {
            version: u64,
        }

        let Some(text) = files::read_text(path)? else { return Ok(None) };
        let read = || {
            let Opening { version } = parse(&text)?;
            ensure!(
                (CLASSIC_VERSION..=VERSION).contains(&version),
                "it has version {version}, and this arena reads up to {VERSION}; get a newer one"
            );
            let state: Self = parse(&text)?;
            ensure!(state.current < state.draws.len(), "it lacks the seed of its round");
            ensure!(!state.settings.boards.is_empty(), "it has no boards");
            ensure!((1..=MOST_GAMES).contains(&state.settings.games), "its games are not from 1 to {MOST_GAMES}");
            state.settings.ensure_rules_fit()?;
            Ok(Some(state))
        };
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        files::replace_durably(path, (serde_json::to_string_pretty(self)? + "\n").as_bytes())
    }

    /// The stage of a new league is provisional, though it has no seed yet.
    pub fn stage(&self) -> Stage {
        self.draws.get(self.current).map_or(Stage::Provisional, |draw| draw.stage)
    }

    /// The number of the round that counts, from 1, and its seed.
    pub fn round(&self) -> (usize, &Draw) {
        (self.current + 1, &self.draws[self.current])
    }

    /// How many finals have been drawn, with those that were set aside.
    pub fn finals(&self) -> usize {
        self.draws.iter().filter(|draw| draw.stage != Stage::Provisional).count()
    }

    pub fn has_drawn(&self, seed: u64) -> bool {
        self.draws.iter().any(|draw| draw.seed == seed)
    }

    /// Goes to the provisional round for the present rules and limits, and draws its seed if it is new.
    pub fn go_to_provisional(&mut self) -> Result<()> {
        let Settings { limits, ref rules, .. } = self.settings;
        self.draws.iter_mut().for_each(|draw| draw.is_exposed |= draw.limits.sealed && !limits.sealed);
        let fits = |draw: &Draw| {
            draw.stage == Stage::Provisional && draw.limits == limits && draw.rules == *rules && !draw.is_exposed
        };
        match self.draws.iter().position(fits) {
            Some(place) => self.current = place,
            None => self.draw(Stage::Provisional)?,
        }
        Ok(())
    }

    pub fn draw(&mut self, stage: Stage) -> Result<()> {
        let seed = Seed::draw().map_err(anyhow::Error::msg)?.number;
        let Settings { limits, ref rules, .. } = self.settings;
        self.current = self.draws.len();
        self.draws.push(Draw { seed, stage, limits, rules: rules.clone(), is_exposed: false });
        self.version = if self.draws.iter().all(|draw| draw.rules.are_classic()) { CLASSIC_VERSION } else { VERSION };
        Ok(())
    }

    pub fn publish_final(&mut self) {
        self.draws[self.current].stage = Stage::Published;
    }
}

/// The parser's own message could quote a seed, so only its place is given.
fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| {
        anyhow!("line {} is not as the arena wrote it; restore the file, and change settings by flags", error.line())
    })
}

//! All that a league remembers besides its games. It holds the seeds, so no message may quote it.

use std::path::Path;

use arena_results::Limits;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::entry::Entry;
use crate::error::{LeagueError, Result, StateFlaw, cannot_write};
use crate::files;
use crate::history::Version;
use crate::host::Host;
use crate::settings::{LeagueRules, MOST_GAMES, Settings, StoredLimits};

/// The version of a league that has only ever had the classic rules, which every release reads.
const CLASSIC_VERSION: u64 = 1;
const VERSION: u64 = 2;

/// However alike an entry's games are, its interval allows for a game that differs from them by this much merit.
pub const INTERVAL_FLOOR: f64 = 1.0;
/// A final keeps the figures with which it was published, and release 2 worked them out with this floor.
pub const RELEASE_2_INTERVAL_FLOOR: f64 = 1e-6;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct State {
    version: u64,
    pub settings: Settings,
    /// Oldest first.
    #[serde(rename = "draws")]
    pub rounds: Vec<StoredRound>,
    /// The place in `rounds` of the one that counts.
    pub current: usize,
    /// In the order of their names. They no longer change once the final is drawn.
    pub entries: Vec<Entry>,
    pub history: Vec<Version>,
}

/// A round's seed, and what that was drawn for. Games under other rules or limits cannot be compared, so they have
/// another round.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredRound {
    pub seed: u64,
    pub stage: Stage,
    #[serde(with = "StoredLimits")]
    limits: Limits,
    #[serde(default, skip_serializing_if = "LeagueRules::are_classic")]
    rules: LeagueRules,
    /// Whether an entry that was not sealed could have read the seed of this sealed round.
    #[serde(default)]
    is_exposed: bool,
    /// The floor with which the final was published, unless release 2 published it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    published_floor: Option<f64>,
}

impl StoredRound {
    pub fn interval_floor(&self) -> f64 {
        match self.stage {
            Stage::Published => self.published_floor.unwrap_or(RELEASE_2_INTERVAL_FLOOR),
            Stage::Provisional | Stage::Final => INTERVAL_FLOOR,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Provisional,
    /// The final is being played, and its seed is still secret.
    Final,
    /// The final is over, and its seed is public. Nothing more is played on it.
    Published,
}

impl State {
    /// It has no seed until it [goes to its first round](Self::go_to_provisional).
    pub fn new(settings: Settings) -> Self {
        Self {
            version: CLASSIC_VERSION,
            settings,
            rounds: Vec::new(),
            current: 0,
            entries: Vec::new(),
            history: Vec::new(),
        }
    }

    /// `None` if there is no such file.
    pub fn read(path: &Path) -> Result<Option<Self>> {
        let state = files::read_text(path)?.map(|text| Self::parse(&text)).transpose();
        state.map_err(|source| LeagueError::BadState { path: path.into(), source })
    }

    fn parse(text: &str) -> Result<Self, StateFlaw> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u64,
        }

        /// The parser's own message could quote a seed, so only its place is given.
        fn from_json<T: DeserializeOwned>(text: &str) -> Result<T, StateFlaw> {
            serde_json::from_str(text).map_err(|error| StateFlaw::Line(error.line()))
        }

        let Versioned { version } = from_json(text)?;
        if !(CLASSIC_VERSION..=VERSION).contains(&version) {
            return Err(StateFlaw::Version { found: version, latest: VERSION });
        }
        let state: Self = from_json(text)?;
        state.settings.ensure_rules_fit()?;
        if state.current >= state.rounds.len() {
            Err(StateFlaw::NoSeed)
        } else if state.settings.boards.is_empty() {
            Err(StateFlaw::NoBoards)
        } else if !(1..=MOST_GAMES).contains(&state.settings.games) {
            Err(StateFlaw::Games(MOST_GAMES))
        } else {
            Ok(state)
        }
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        let text = serde_json::to_string_pretty(self).map_err(|error| cannot_write(path)(error.into()))?;
        files::replace_durably(path, (text + "\n").as_bytes())
    }

    /// The stage of a new league is provisional, though it has no seed yet.
    pub fn stage(&self) -> Stage {
        self.rounds.get(self.current).map_or(Stage::Provisional, |round| round.stage)
    }

    /// The round that counts.
    pub fn round(&self) -> &StoredRound {
        &self.rounds[self.current]
    }

    /// How many finals have been drawn, with those that were set aside.
    pub fn finals(&self) -> usize {
        self.rounds.iter().filter(|round| round.stage != Stage::Provisional).count()
    }

    pub fn has_drawn(&self, seed: u64) -> bool {
        self.rounds.iter().any(|round| round.seed == seed)
    }

    /// The place of the provisional round for the present rules and limits, if that has a seed.
    pub fn provisional_round(&self) -> Option<usize> {
        let Settings { limits, ref rules, .. } = self.settings;
        self.rounds.iter().position(|round| {
            round.stage == Stage::Provisional && round.limits == limits && round.rules == *rules && !round.is_exposed
        })
    }

    /// Goes to that round, and draws its seed if it is new.
    pub fn go_to_provisional(&mut self, host: &dyn Host) -> Result<()> {
        let is_sealed = self.settings.limits.sealed;
        self.rounds.iter_mut().for_each(|round| round.is_exposed |= round.limits.sealed && !is_sealed);
        match self.provisional_round() {
            Some(place) => self.current = place,
            None => self.draw(Stage::Provisional, host)?,
        }
        Ok(())
    }

    pub fn draw(&mut self, stage: Stage, host: &dyn Host) -> Result<()> {
        let seed = host.draw_seed().map_err(LeagueError::NoSeed)?;
        let Settings { limits, ref rules, .. } = self.settings;
        self.current = self.rounds.len();
        self.rounds.push(StoredRound {
            seed,
            stage,
            limits,
            rules: rules.clone(),
            is_exposed: false,
            published_floor: None,
        });
        self.version =
            if self.rounds.iter().all(|round| round.rules.are_classic()) { CLASSIC_VERSION } else { VERSION };
        Ok(())
    }

    pub fn publish_final(&mut self) {
        let round = &mut self.rounds[self.current];
        (round.stage, round.published_floor) = (Stage::Published, Some(INTERVAL_FLOOR));
    }
}

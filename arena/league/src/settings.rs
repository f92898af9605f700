//! What a league remembers of its flags.

use std::path::PathBuf;
use std::time::Duration;

use arena_game::{RuleList, Rules, RulesError, Variant};
use arena_results::Limits;
use serde::{Deserialize, Deserializer, Serialize};
use solver_api::Board;

/// The ranking keeps a number in memory for each game of each entry.
pub const MOST_GAMES: u64 = 1_000_000;
const LEAST_TIME_FOR_RESTARTS: Duration = Duration::from_secs(3);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    pub title: String,
    pub note: String,
    /// Where entrants get the arena.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tool_url: Option<String>,
    #[serde(with = "boards_as_text")]
    pub boards: Vec<Board>,
    /// For each entry on each board.
    pub games: u64,
    pub yardsticks: Vec<String>,
    #[serde(with = "StoredLimits")]
    pub limits: Limits,
    #[serde(default, skip_serializing_if = "LeagueRules::are_classic")]
    pub rules: LeagueRules,
}

/// Makes a call's settings from those that the league remembers, unless it is new.
pub type ChooseSettings<'a> = &'a dyn Fn(Option<&Settings>) -> Result<Settings, RulesError>;

/// The rules that hold on each of a league's boards.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LeagueRules {
    /// Without one, each board has its default.
    pub stall: Option<u64>,
    pub variant: Variant,
}

impl LeagueRules {
    pub(crate) fn are_classic(&self) -> bool {
        *self == Self::default()
    }

    pub fn on(&self, board: Board, seed: u64) -> Result<Rules, RulesError> {
        Rules::checked(board, seed, self.stall, self.variant.clone())
    }

    pub fn unusual(&self) -> RuleList {
        self.variant.unusual_with_stall(self.stall)
    }
}

impl Settings {
    /// The time that an entry may spend on one board in loading again after faults: as long as its games may take.
    pub fn time_for_restarts(&self) -> Option<Duration> {
        Some(self.limits.game_timeout?.saturating_mul(self.games as u32).max(LEAST_TIME_FOR_RESTARTS))
    }

    /// Whether the same solvers play the same games under both.
    pub(crate) fn plays_like(&self, other: &Self) -> bool {
        let play = |it: &Self| (it.boards.clone(), it.games, it.yardsticks.clone(), it.limits, it.rules.clone());
        play(self) == play(other)
    }

    pub(crate) fn ensure_rules_fit(&self) -> Result<(), RulesError> {
        self.boards.iter().try_for_each(|&board| self.rules.on(board, 0).map(drop))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Limits", deny_unknown_fields)]
pub(crate) struct StoredLimits {
    move_timeout: Option<Duration>,
    game_timeout: Option<Duration>,
    fuel: Option<u64>,
    memory: u64,
    sandbox: bool,
    sealed: bool,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty", deserialize_with = "lasting_paths")]
    allow_read: LastingPaths,
}

/// This is an alias, or serde would try to borrow the paths from its input.
type LastingPaths = &'static [PathBuf];

fn lasting_paths<'de, D: Deserializer<'de>>(deserializer: D) -> Result<LastingPaths, D::Error> {
    Ok(Vec::deserialize(deserializer)?.leak())
}

mod boards_as_text {
    use serde::{Deserialize, Deserializer, Serializer, de};
    use solver_api::Board;

    pub fn serialize<S: Serializer>(boards: &[Board], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(boards.iter().map(Board::to_string))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Board>, D::Error> {
        Vec::<String>::deserialize(deserializer)?.iter().map(|size| size.parse().map_err(de::Error::custom)).collect()
    }
}

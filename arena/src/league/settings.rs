//! What a league remembers of its flags.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use arena_game::{RuleList, Rules, RulesError, Start, Variant};
use arena_results::Limits;
use arena_runner::stock;
use clap::builder::{PathBufValueParser, TypedValueParser};
use serde::{Deserialize, Deserializer, Serialize};
use solver_api::Board;

use crate::flags::{self, DEFAULT_GAMES, DEFAULT_SIZE, Fuel, MoveLimit, Timeout, VariantFlags, heading};

/// What a league calls its file of positions, wherever that came from, since its site publishes it.
const POSITIONS: &str = "positions.txt";

/// Unlike a batch, a league limits every game, so that it ends whatever is entered.
const DEFAULT_GAME_TIMEOUT: Duration = Duration::from_secs(10);
/// The ranking keeps a number in memory for each game of each entry.
pub(super) const MOST_GAMES: u64 = 1_000_000;
const NO_YARDSTICK: &str = "none";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Settings {
    pub title: String,
    pub note: String,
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

/// The rules that hold on each of a league's boards.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LeagueRules {
    /// Without one, each board has its default.
    pub stall: Option<u64>,
    pub variant: Variant,
}

impl LeagueRules {
    pub fn are_classic(&self) -> bool {
        *self == Self::default()
    }

    pub fn on(&self, board: Board, seed: u64) -> Result<Rules, RulesError> {
        Rules::checked(board, seed, self.stall, self.variant.clone())
    }

    pub fn unusual(&self) -> RuleList {
        self.variant.unusual_with_stall(self.stall)
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            title: "Snake league".into(),
            note: String::new(),
            boards: vec![DEFAULT_SIZE.parse().expect("a valid size")],
            games: DEFAULT_GAMES,
            yardsticks: Vec::new(),
            limits: Limits { game_timeout: Some(DEFAULT_GAME_TIMEOUT), sealed: true, ..Limits::default() },
            rules: LeagueRules::default(),
        }
    }
}

impl Settings {
    /// Whether the same solvers play the same games under both.
    pub fn plays_like(&self, other: &Self) -> bool {
        let play = |it: &Self| (it.boards.clone(), it.games, it.yardsticks.clone(), it.limits, it.rules.clone());
        play(self) == play(other)
    }

    pub fn ensure_rules_fit(&self) -> Result<(), RulesError> {
        self.boards.iter().try_for_each(|&board| self.rules.on(board, 0).map(drop))
    }
}

/// The flags that a league remembers. One that is not given keeps its last value.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Settings, which later calls remember")]
pub(crate) struct Changes {
    /// The boards, each counting equally, like 6,10,20x10 [default: 10x10]
    #[arg(long, value_name = "A,B,…", value_delimiter = ',', allow_hyphen_values = true)]
    size: Option<Vec<Board>>,
    /// Games per entry on each board [default: 2000]
    #[arg(short = 'n', long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MOST_GAMES))]
    games: Option<u64>,
    /// Stock solvers that play as yardsticks, or `none` [default: none]
    #[arg(long, value_name = "NAME,…", value_delimiter = ',', value_parser = yardstick)]
    with: Option<Vec<String>>,
    /// The longest a move may take, like 2s or 500ms [default: 2s]
    #[arg(long, value_name = "TIME", value_parser = flags::timeout, allow_hyphen_values = true)]
    move_timeout: Option<Timeout>,
    /// The longest that all the moves of one game may take [default: 10s]
    #[arg(long, value_name = "TIME", value_parser = flags::timeout, allow_hyphen_values = true)]
    game_timeout: Option<Timeout>,
    /// A portable plugin's work for one game, like 500000 or 20M [default: off]
    #[arg(long, value_name = "N", value_parser = flags::fuel, allow_hyphen_values = true)]
    fuel: Option<Fuel>,
    /// Resident memory per worker, like 2GiB or 500MB [default: 2GiB]
    #[arg(long, value_name = "SIZE", value_parser = flags::bytes, allow_hyphen_values = true)]
    memory: Option<u64>,
    /// Plays unsealed and unconfined, so that entries can cheat and reach your files; the pages say so
    #[arg(long)]
    no_sandbox: bool,
    /// Seals the games, as is the default; it undoes an earlier --no-sandbox
    #[arg(long, conflicts_with = "no_sandbox")]
    sealed: bool,
    /// Lets sealed entries read this file or folder too; give it once for each, or `none` [default: none]
    #[arg(long, value_name = "PATH", value_parser = PathBufValueParser::new().try_map(path_or_none))]
    allow_read: Option<Vec<MaybePath>>,
    /// The league's name [default: Snake league]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// Your own words for the site's rules, such as where to send an entry and by when
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
    /// Ends a game after this many moves in a row without a fruit, or `default` [default: 50 × tiles]
    #[arg(long, value_name = "MOVES", value_parser = |text: &str| flags::moves_or("default", text))]
    #[arg(help_heading = heading::RULES)]
    stall: Option<MoveLimit>,
    #[command(flatten)]
    variant: VariantFlags,
}

impl Changes {
    pub(super) fn applied_to(&self, old: &Settings) -> Result<Settings, RulesError> {
        let sealed = !self.no_sandbox && (self.sealed || old.limits.sealed);
        let mut yardsticks = without_repeats(self.with.as_ref().unwrap_or(&old.yardsticks));
        yardsticks.retain(|name| name != NO_YARDSTICK);
        let mut variant = self.variant.applied_to(old.rules.variant.clone())?;
        if let Some(suite) = variant.start.suite() {
            variant.start = Start::Positions(suite.renamed(POSITIONS));
        }
        let boards = self.size.clone().or(self.variant.board().map(|board| vec![board]));
        Ok(Settings {
            title: self.title.as_ref().unwrap_or(&old.title).clone(),
            note: self.note.as_ref().unwrap_or(&old.note).clone(),
            boards: without_repeats(boards.as_ref().unwrap_or(&old.boards)),
            games: self.games.unwrap_or(old.games),
            yardsticks,
            limits: Limits {
                move_timeout: self.move_timeout.unwrap_or(old.limits.move_timeout),
                game_timeout: self.game_timeout.unwrap_or(old.limits.game_timeout),
                fuel: self.fuel.unwrap_or(old.limits.fuel),
                memory: self.memory.unwrap_or(old.limits.memory),
                sandbox: sealed,
                sealed,
                allow_read: self.allow_read.as_ref().map_or(old.limits.allow_read, |paths| {
                    BTreeSet::from_iter(paths.iter().flatten().cloned()).into_iter().collect::<Vec<_>>().leak()
                }),
            },
            rules: LeagueRules { stall: self.stall.unwrap_or(old.rules.stall), variant },
        })
    }
}

fn without_repeats<T: Clone + PartialEq>(items: &[T]) -> Vec<T> {
    let firsts = items.iter().enumerate().filter(|&(place, item)| !items[..place].contains(item));
    firsts.map(|(_, item)| item.clone()).collect()
}

/// This is an alias, or clap would take the `Option` for its own.
type MaybePath = Option<PathBuf>;

fn path_or_none(path: PathBuf) -> Result<MaybePath, String> {
    if path.as_os_str() == "none" {
        return Ok(None);
    }
    let real = flags::readable_path(path)?;
    if real.to_str().is_some() { Ok(Some(real)) } else { Err("a league can remember only a path in UTF-8".into()) }
}

fn yardstick(text: &str) -> Result<String, String> {
    let known = stock::names().chain([NO_YARDSTICK]).find(|name| name.eq_ignore_ascii_case(text.trim()));
    let choices = || stock::names().collect::<Vec<_>>().join(", ");
    known.map(String::from).ok_or_else(|| format!("expected `none`, or some of {}", choices()))
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Limits", deny_unknown_fields)]
pub(super) struct StoredLimits {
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

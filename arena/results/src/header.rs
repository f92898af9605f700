//! The line that says what a run set out to play: the rules, the games, the solvers and their limits.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use arena_game::{Rules, Variant};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use solver_api::Board;

use crate::bounds::{self, CLASSIC_VERSION, VERSION};
use crate::error::{HeaderError, JsonError};
use crate::game_set::{GameSet, Shard};

const FORMAT: &str = "snake-arena-results";
/// How every header that we write begins. Its quotes keep it from occurring inside a JSON string.
pub const OPENING: &str = r#"{"format":"snake-arena-results""#;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    pub rules: Rules,
    pub game_set: GameSet,
    pub limits: Limits,
    pub solvers: Vec<SolverEntry>,
}

#[derive(Serialize, Deserialize)]
struct HeaderJson {
    format: String,
    version: u64,
    width: u64,
    height: u64,
    seed: u64,
    stall: u64,
    /// Version 2 has it, and version 1 does not.
    #[serde(skip_serializing_if = "Option::is_none")]
    rules: Option<Variant>,
    games: u64,
    only: Option<u64>,
    shard: Option<Shard>,
    until_decided: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    gated: bool,
    move_timeout_ns: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    game_timeout_ns: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fuel: Option<u64>,
    memory_bytes: u64,
    sandbox: bool,
    #[serde(default)]
    sealed: bool,
    solvers: Vec<SolverJson>,
}

impl HeaderJson {
    /// Checks each figure against its bounds, and returns the rules.
    fn check(&self) -> Result<Rules, HeaderError> {
        let Self { width, height, .. } = *self;
        if self.format != FORMAT {
            return Err(HeaderError::Format(FORMAT));
        }
        let side = |tiles| i32::try_from(tiles).unwrap_or(0);
        let board =
            Board::new(side(width), side(height)).map_err(|reason| HeaderError::Board { width, height, reason })?;
        if self.rules.is_none() != (self.version == CLASSIC_VERSION) {
            return Err(HeaderError::RulesAndVersion);
        }
        let rules = Rules::checked(board, self.seed, Some(self.stall), self.rules.clone().unwrap_or_default())?;
        if !(1..=bounds::GAMES).contains(&self.games) {
            return Err(HeaderError::Games(self.games));
        }
        if !(1..=bounds::SOLVERS).contains(&self.solvers.len()) {
            return Err(HeaderError::Solvers(self.solvers.len()));
        }
        match self.shard {
            Some(shard) if shard.index >= shard.of => Err(HeaderError::Shard(shard)),
            _ => Ok(rules),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct SolverJson {
    id: String,
    #[serde(flatten)]
    entry: SolverEntry,
}

impl Header {
    /// The line with its line break, unless a reader would refuse it.
    pub(crate) fn to_line(&self) -> Result<Vec<u8>, HeaderError> {
        let (games, only, shard) = match self.game_set {
            GameSet::Fixed { games, shard } => (games, None, shard),
            GameSet::UntilDecided { games } | GameSet::Gated { games } => (games, None, None),
            GameSet::Only(game) => (1, Some(game), None),
        };
        let nanos = |time: Duration| time.as_nanos().try_into().unwrap_or(u64::MAX);
        let Rules { board, seed, stall, ref variant } = self.rules;
        let mut line = serde_json::to_vec(&HeaderJson {
            format: FORMAT.into(),
            version: if variant.is_classic() { CLASSIC_VERSION } else { VERSION },
            width: board.width() as u64,
            height: board.height() as u64,
            seed,
            stall,
            rules: (!variant.is_classic()).then(|| variant.clone()),
            games,
            only,
            shard,
            until_decided: self.game_set.may_stop_early(),
            gated: matches!(self.game_set, GameSet::Gated { .. }),
            move_timeout_ns: self.limits.move_timeout.map(nanos),
            game_timeout_ns: self.limits.game_timeout.map(nanos),
            fuel: self.limits.fuel,
            memory_bytes: self.limits.memory,
            sandbox: self.limits.sandbox,
            sealed: self.limits.sealed,
            solvers: self.solvers.iter().map(|entry| SolverJson { id: entry.id(), entry: entry.clone() }).collect(),
        })
        .map_err(JsonError::from)?;
        Self::parse(&line)?;
        line.push(b'\n');
        Ok(line)
    }

    /// The header, and the `id` that it gives each solver.
    pub(crate) fn parse(line: &[u8]) -> Result<(Self, Vec<String>), HeaderError> {
        if line.len() > bounds::HEADER_BYTES {
            return Err(HeaderError::TooLong);
        }
        let json: HeaderJson = serde_json::from_slice(line).map_err(JsonError::from)?;
        let rules = json.check()?;
        let games = json.games;
        let game_set = match json.only {
            Some(game) => GameSet::Only(game),
            None if json.gated => GameSet::Gated { games },
            None if json.until_decided => GameSet::UntilDecided { games },
            None => GameSet::Fixed { games, shard: json.shard },
        };
        let limits = Limits {
            move_timeout: json.move_timeout_ns.map(Duration::from_nanos),
            game_timeout: json.game_timeout_ns.map(Duration::from_nanos),
            fuel: json.fuel,
            memory: json.memory_bytes,
            sandbox: json.sandbox,
            sealed: json.sealed,
            allow_read: &[],
        };
        let (ids, solvers) = json.solvers.into_iter().map(|solver| (solver.id, solver.entry)).unzip();
        Ok((Self { rules, game_set, limits, solvers }, ids))
    }
}

/// Each way in which `other` differs from `rules`, like "seed 2, not 1"; `None` if they are equal.
pub fn rules_difference(rules: &Rules, other: &Rules) -> Option<String> {
    if rules == other {
        return None;
    }
    let Rules { board, seed, stall, variant } = rules;
    let mut differences = Vec::new();
    if *board != other.board {
        differences.push(format!("board size {}, not {board}", other.board));
    }
    if *seed != other.seed {
        let remark = if bounds::are_confusable(*seed, other.seed) { bounds::ROUNDED_ONE } else { "" };
        differences.push(format!("seed {}, not {seed}{remark}", other.seed));
    }
    // Where each has its board's default, the boards are the difference.
    if *stall != other.stall && rules.unusual_stall().or(other.unusual_stall()).is_some() {
        differences.push(format!("stall limit {}, not {stall}", other.stall));
    }
    for (ours, theirs) in variant.differences(&other.variant) {
        let (flag, value) = (theirs.flag, theirs.value);
        differences.push(if value == ours.value {
            format!("other positions than --{flag} {value} has now")
        } else {
            format!("--{flag} {value}, not {}", ours.value)
        });
    }
    Some(differences.join(", and "))
}

/// Who played.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SolverEntry {
    pub label: String,
    /// As the solver declares it.
    pub name: String,
    pub version: String,
    /// Those that the user gave.
    pub options: BTreeMap<String, String>,
    /// The default of each option that the solver declares. Files from version 1.0 lack them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub defaults: BTreeMap<String, String>,
    /// `sha256:HASH` of a plugin's file or a program's files, or `stock:NAME@VERSION`.
    pub identity: String,
    /// Names the solver again on a command line, with its options and without its label.
    pub argument: String,
    /// What counted its fuel, if it is a portable plugin. Only fuel from the same meter can be compared.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fuel_meter: Option<String>,
}

impl SolverEntry {
    /// Numbers the solvers that share a label: `mine#1`, `mine#2`.
    pub fn distinguish<'a>(solvers: impl IntoIterator<Item = &'a mut Self>) {
        let labels: Vec<_> = solvers.into_iter().map(|solver| &mut solver.label).collect();
        let mut taken: Vec<String> = labels.iter().map(|label| label.to_string()).collect();
        for label in labels {
            if taken.iter().filter(|other| *other == label).count() > 1 {
                *label = (1..).map(|n| format!("{label}#{n}")).find(|free| !taken.contains(free)).expect("unbounded");
                taken.push(label.clone());
            }
        }
    }

    pub fn is_stock(&self) -> bool {
        self.identity.starts_with("stock:")
    }

    /// Options as they follow a solver's name: `,depth=5,hug=0.31`.
    pub fn spell(options: &BTreeMap<String, String>) -> String {
        options.iter().map(|(name, value)| format!(",{name}={value}")).collect()
    }

    /// The argument without its options.
    pub fn target(&self) -> &str {
        self.argument.strip_suffix(&Self::spell(&self.options)).unwrap_or(&self.argument)
    }

    /// Whether both play the same games, whatever they are called. To give an option its default changes nothing.
    pub fn plays_like(&self, other: &Self) -> bool {
        // One identity has one set of defaults, which only one of the two may know.
        let default = |name| self.defaults.get(name).or(other.defaults.get(name));
        let agree = |name| self.options.get(name).or(default(name)) == other.options.get(name).or(default(name));
        self.identity == other.identity && self.options.keys().chain(other.options.keys()).all(agree)
    }

    /// Tells this solver's game lines from those of another with the same label.
    pub(crate) fn id(&self) -> String {
        format!("{:.8x}", Sha256::digest(serde_json::json!([self.identity, self.options]).to_string()))
    }
}

/// What a solver may use. A results file keeps them, since they are needed to make a fault happen again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub move_timeout: Option<Duration>,
    /// The time for all the calls of one game together.
    pub game_timeout: Option<Duration>,
    /// The work for one game. It limits only portable plugins.
    pub fuel: Option<u64>,
    /// Resident bytes per worker.
    pub memory: u64,
    pub sandbox: bool,
    /// Whether the solver is kept from the seed, and so from the fruit to come.
    pub sealed: bool,
    /// What a sealed solver may read besides its own files, with no link in any path. A results file does not keep these,
    /// since they belong to one machine. They are given once and last for the whole process, so that limits stay `Copy`.
    pub allow_read: &'static [PathBuf],
}

impl Default for Limits {
    fn default() -> Self {
        Self { move_timeout: Some(Duration::from_secs(2)), memory: 2 << 30, sandbox: true, sealed: false, ..Self::NONE }
    }
}

impl Limits {
    pub(crate) const NONE: Self = Self {
        move_timeout: None,
        game_timeout: None,
        fuel: None,
        memory: u64::MAX,
        sandbox: false,
        sealed: true,
        allow_read: &[],
    };

    /// The tighter of each two limits. Games count as sealed only if all of them were.
    pub(crate) fn strictest(self, other: Self) -> Self {
        Self {
            move_timeout: self.move_timeout.into_iter().chain(other.move_timeout).min(),
            game_timeout: self.game_timeout.into_iter().chain(other.game_timeout).min(),
            fuel: self.fuel.into_iter().chain(other.fuel).min(),
            memory: self.memory.min(other.memory),
            sandbox: self.sandbox || other.sandbox,
            sealed: self.sealed && other.sealed,
            allow_read: if self.allow_read.is_empty() { other.allow_read } else { self.allow_read },
        }
    }
}

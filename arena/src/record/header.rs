//! The line that says what a run set out to play.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use serde::{Deserialize, Serialize};
use solver_api::Board;

use super::{SolverEntry, limit};
use crate::batch::Limits;
use crate::game::Rules;

pub(super) const VERSION: u64 = 1;
const FORMAT: &str = "snake-arena-results";
/// How every header that we write begins. Its quotes keep it from occurring inside a JSON string.
pub(super) const OPENING: &str = r#"{"format":"snake-arena-results""#;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Header {
    pub rules: Rules,
    pub batch: Batch,
    pub limits: Limits,
    pub solvers: Vec<SolverEntry>,
}

/// Which games were asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Batch {
    /// The games below `games`, or one shard's share of them.
    Fixed {
        games: u64,
        shard: Option<Shard>,
    },
    /// The games from 0 until the ranking is settled, `games` at most.
    UntilDecided {
        games: u64,
    },
    Only(u64),
}

impl Batch {
    pub fn is_sequential(self) -> bool {
        matches!(self, Self::UntilDecided { .. })
    }

    /// How many games from 0 on these batches may play, with all their shards.
    pub(super) fn planned_games<'a>(batches: impl IntoIterator<Item = &'a Self>) -> u64 {
        let games = |batch: &Self| match *batch {
            Self::Fixed { games, .. } | Self::UntilDecided { games } => games,
            Self::Only(_) => 0,
        };
        batches.into_iter().map(games).max().unwrap_or(0)
    }

    /// How many of those they play whatever their results.
    pub(super) fn fixed_games(batches: &[Self]) -> u64 {
        Self::planned_games(batches.iter().filter(|batch| !batch.is_sequential()))
    }
}

/// The games whose number leaves the remainder `index` when divided by `of`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Shard {
    pub index: u64,
    pub of: u64,
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.split_once('/').map(|(index, of)| (index.trim().parse(), of.trim().parse())) {
            Some((Ok(index), Ok(of))) if index < of => Ok(Self { index, of }),
            Some((Ok(_), Ok(of @ 1..))) => Err(format!("shards count from 0: use 0/{of} to {}/{of}", of - 1)),
            _ => Err("expected I/N with 0 ≤ I < N, like 0/4".into()),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.of)
    }
}

#[derive(Serialize, Deserialize)]
struct HeaderJson {
    format: String,
    version: u64,
    width: u64,
    height: u64,
    seed: u64,
    stall: u64,
    games: u64,
    only: Option<u64>,
    shard: Option<Shard>,
    until_decided: bool,
    move_timeout_ns: Option<u64>,
    memory_bytes: u64,
    sandbox: bool,
    solvers: Vec<SolverJson>,
}

#[derive(Serialize, Deserialize)]
struct SolverJson {
    id: String,
    #[serde(flatten)]
    entry: SolverEntry,
}

impl Header {
    /// The line with its line break, unless a reader would refuse it.
    pub(super) fn to_line(&self) -> Result<Vec<u8>> {
        let (games, only, shard) = match self.batch {
            Batch::Fixed { games, shard } => (games, None, shard),
            Batch::UntilDecided { games } => (games, None, None),
            Batch::Only(game) => (1, Some(game), None),
        };
        let mut line = serde_json::to_vec(&HeaderJson {
            format: FORMAT.into(),
            version: VERSION,
            width: self.rules.board.width() as u64,
            height: self.rules.board.height() as u64,
            seed: self.rules.seed,
            stall: self.rules.stall,
            games,
            only,
            shard,
            until_decided: self.batch.is_sequential(),
            move_timeout_ns: self.limits.move_timeout.map(|time| time.as_nanos().try_into().unwrap_or(u64::MAX)),
            memory_bytes: self.limits.memory,
            sandbox: self.limits.sandbox,
            solvers: self.solvers.iter().map(|entry| SolverJson { id: entry.id(), entry: entry.clone() }).collect(),
        })?;
        Self::parse(&line)?;
        line.push(b'\n');
        Ok(line)
    }

    /// The header, and the `id` that it gives each solver.
    pub(super) fn parse(line: &[u8]) -> Result<(Self, Vec<String>)> {
        ensure!(line.len() <= limit::HEADER_BYTES, "a header may be at most {} bytes long", limit::HEADER_BYTES);
        let json: HeaderJson = serde_json::from_slice(line).map_err(super::lines::json_error)?;
        ensure!(json.format == FORMAT, "`format` is not \"{FORMAT}\"");
        let side = |tiles| i32::try_from(tiles).unwrap_or(0);
        let board = Board::new(side(json.width), side(json.height))
            .map_err(|error| anyhow!("the board is {}x{}, but {error}", json.width, json.height))?;
        ensure!(json.stall > 0, "`stall` must be at least 1");
        let (games, solvers) = (json.games, json.solvers.len());
        ensure!((1..=limit::GAMES).contains(&games), "a results file plans 1 to {} games, not {games}", limit::GAMES);
        ensure!(
            (1..=limit::SOLVERS).contains(&solvers),
            "a results file holds 1 to {} solvers, not {solvers}",
            limit::SOLVERS
        );
        if let Some(shard) = json.shard {
            ensure!(shard.index < shard.of, "there is no shard {shard}");
        }
        let batch = match json.only {
            Some(game) => Batch::Only(game),
            None if json.until_decided => Batch::UntilDecided { games },
            None => Batch::Fixed { games, shard: json.shard },
        };
        let move_timeout = json.move_timeout_ns.map(Duration::from_nanos);
        let limits = Limits { move_timeout, memory: json.memory_bytes, sandbox: json.sandbox };
        let (ids, solvers) = json.solvers.into_iter().map(|solver| (solver.id, solver.entry)).unzip();
        Ok((Self { rules: Rules { board, seed: json.seed, stall: json.stall }, batch, limits, solvers }, ids))
    }
}

/// Each way in which `other` differs from `rules`, like "seed 2, not 1"; `None` if they are equal.
pub(super) fn rules_difference(rules: Rules, other: Rules) -> Option<String> {
    let has_usual_stall = |rules: Rules| rules == Rules::new(rules.board, rules.seed);
    let mut differences = Vec::new();
    if rules.board != other.board {
        differences.push(format!("board size {}, not {}", other.board, rules.board));
    }
    if rules.seed != other.seed {
        differences.push(format!("seed {}, not {}", other.seed, rules.seed));
    }
    if rules.stall != other.stall && !(has_usual_stall(rules) && has_usual_stall(other)) {
        differences.push(format!("stall limit {}, not {}", other.stall, rules.stall));
    }
    (!differences.is_empty()).then(|| differences.join(", and "))
}

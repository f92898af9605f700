//! The line that holds one game.

use std::borrow::Cow;

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Deserialize;
use solver_api::Direction;

use super::{SolverEntry, limit};
use crate::game::{GameRecord, GameSummary, Moves, Outcome};

const MOVES_PER_BYTE: u64 = 4;

#[derive(Debug, Deserialize)]
pub(super) struct GameLine<'a> {
    #[serde(borrow)]
    pub solver: Cow<'a, str>,
    #[serde(borrow)]
    pub id: Cow<'a, str>,
    pub game: u64,
    #[serde(borrow)]
    outcome: Cow<'a, str>,
    cause: Option<Cow<'a, str>>,
    score: u64,
    moves: u64,
    fatal: Option<char>,
    message: Option<String>,
    time_ns: u64,
    #[serde(borrow)]
    packed: Cow<'a, str>,
}

impl GameLine<'_> {
    /// The line's figures, if they are within the format's limits.
    pub fn summary(&self) -> Result<GameSummary> {
        let (name, cause) = (&*self.outcome, self.cause.as_deref());
        let Some(outcome) = Outcome::ALL.into_iter().find(|known| known.name() == name && known.cause() == cause)
        else {
            bail!("no game has the outcome `{name:.40}` with the cause `{:.40}`", cause.unwrap_or("null"));
        };
        ensure!(self.score <= limit::SCORE.into(), "score {} is over the limit of {}", self.score, limit::SCORE);
        ensure!(self.moves <= limit::MOVES, "{} moves are over the limit of {}", self.moves, limit::MOVES);
        Ok(GameSummary { outcome, score: self.score as u32, moves: self.moves, nanos: self.time_ns })
    }

    pub fn fatal(&self) -> Result<Option<Direction>> {
        self.fatal.map(|letter| Direction::from_letter(letter).context("`fatal` is not U, D, L or R")).transpose()
    }

    /// Replaces `bytes` with the packed moves, if there are as many as the line says.
    pub fn unpack(&self, bytes: &mut Vec<u8>) -> Result<()> {
        bytes.clear();
        STANDARD.decode_vec(&*self.packed, bytes).ok().context("`packed` is not base64")?;
        let needed = self.moves.div_ceil(MOVES_PER_BYTE);
        ensure!(bytes.len() as u64 == needed, "`packed` does not hold {} moves", self.moves);
        Ok(())
    }

    pub fn into_record(self) -> Result<GameRecord> {
        let GameSummary { outcome, score, moves: count, nanos } = self.summary()?;
        let mut bytes = Vec::new();
        self.unpack(&mut bytes)?;
        let word = |bytes: &[u8]| bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
        let mut moves = Moves::default();
        moves.extend_packed(bytes.chunks(8).map(word), count);
        Ok(GameRecord { game: self.game, outcome, score, moves, fatal: self.fatal()?, message: self.message, nanos })
    }
}

/// Writes game lines. A game can take two microseconds, so the parts that repeat are put together once.
pub(super) struct Encoder {
    /// By solver, up to the game's number.
    openings: Vec<String>,
    bytes: Vec<u8>,
}

impl Encoder {
    pub fn new(solvers: &[SolverEntry]) -> Self {
        let opening = |solver: &SolverEntry| {
            format!(r#"{{"solver":{},"id":"{}","game":"#, serde_json::json!(solver.label), solver.id())
        };
        Self { openings: solvers.iter().map(opening).collect(), bytes: Vec::new() }
    }

    pub fn append(&mut self, solver: usize, record: &GameRecord, line: &mut Vec<u8>) -> Result<()> {
        let moves = record.moves.len();
        ensure!(moves <= limit::MOVES, "game {} has more than the {} moves that fit", record.game, limit::MOVES);
        let mut digits = itoa::Buffer::new();
        let mut put = |text: &str| line.extend_from_slice(text.as_bytes());
        put(&self.openings[solver]);
        put(digits.format(record.game));
        put(r#","outcome":""#);
        put(record.outcome.name());
        match record.outcome.cause() {
            Some(cause) => {
                put(r#"","cause":""#);
                put(cause);
                put(r#"","score":"#);
            }
            None => put(r#"","cause":null,"score":"#),
        }
        put(digits.format(record.score));
        put(r#","moves":"#);
        put(digits.format(moves));
        if let Some(fatal) = record.fatal {
            put(r#","fatal":""#);
            put(fatal.letter().encode_utf8(&mut [0; 4]));
            put("\"");
        }
        if let Some(message) = &record.message {
            put(r#","message":"#);
            put(&serde_json::to_string(message)?);
        }
        put(r#","time_ns":"#);
        put(digits.format(record.nanos));
        put(r#","packed":""#);
        self.pack(&record.moves, line)?;
        line.extend_from_slice(b"\"}\n");
        Ok(())
    }

    fn pack(&mut self, moves: &Moves, line: &mut Vec<u8>) -> Result<()> {
        self.bytes.clear();
        self.bytes.extend(moves.words().iter().flat_map(|word| word.to_le_bytes()));
        self.bytes.truncate(moves.len().div_ceil(MOVES_PER_BYTE) as usize);
        let start = line.len();
        line.resize(start + self.bytes.len().div_ceil(3) * 4, 0);
        STANDARD.encode_slice(&self.bytes, &mut line[start..])?;
        Ok(())
    }
}

//! The line that holds one game.

use std::borrow::Cow;
use std::num::NonZeroU64;

use arena_game::{GameRecord, GameSummary, Moves, Outcome};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Deserialize;
use solver_api::Direction;

use crate::bounds;
use crate::error::{Impossibility, LineError, WriteError};
use crate::header::SolverEntry;

#[derive(Debug, Deserialize)]
pub(crate) struct GameLine<'a> {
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
    fuel: Option<NonZeroU64>,
    #[serde(borrow)]
    packed: Cow<'a, str>,
}

impl GameLine<'_> {
    /// The line's figures, if they are within the format's limits.
    pub fn summary(&self) -> Result<GameSummary, LineError> {
        let name = &*self.outcome;
        let cause = self.cause.as_deref();
        let Some(outcome) = Outcome::ALL.into_iter().find(|known| known.name() == name && known.cause() == cause)
        else {
            return Err(LineError::UnknownOutcome { name: name.into(), cause: cause.unwrap_or("null").into() });
        };
        if self.score > bounds::SCORE.into() {
            return Err(LineError::ScoreOverLimit(self.score));
        }
        if self.moves > bounds::MOVES {
            return Err(LineError::MovesOverLimit(self.moves));
        }
        Ok(GameSummary { outcome, score: self.score as u32, moves: self.moves, nanos: self.time_ns, fuel: self.fuel })
    }

    pub fn fatal(&self) -> Result<Option<Direction>, Impossibility> {
        self.fatal.map(|letter| Direction::from_letter(letter).ok_or(Impossibility::UnknownFatalMove)).transpose()
    }

    /// Replaces `bytes` with the packed moves, if there are as many as the line says.
    pub fn unpack(&self, bytes: &mut Vec<u8>) -> Result<(), Impossibility> {
        bytes.clear();
        STANDARD.decode_vec(&*self.packed, bytes).map_err(|_| Impossibility::NotBase64)?;
        if bytes.len() as u64 != Moves::bytes_for(self.moves) {
            return Err(Impossibility::WrongMoveCount(self.moves));
        }
        Ok(())
    }

    /// Returns `None` for a line that the indexer would have refused.
    pub fn into_record(self) -> Option<GameRecord> {
        let GameSummary { outcome, score, moves: count, nanos, fuel } = self.summary().ok()?;
        let mut bytes = Vec::new();
        self.unpack(&mut bytes).ok()?;
        let moves = Moves::from_bytes(&bytes, count);
        Some(GameRecord {
            game: self.game,
            outcome,
            score,
            moves,
            fatal: self.fatal().ok()?,
            message: self.message,
            nanos,
            fuel,
        })
    }
}

/// Writes game lines. A game can take two microseconds, so the parts that repeat are put together once.
pub(crate) struct Encoder {
    /// How each solver's lines begin, up to the game's number.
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

    pub fn append(&mut self, solver: usize, record: &GameRecord, line: &mut Vec<u8>) -> Result<(), WriteError> {
        let moves = record.moves.len();
        if moves > bounds::MOVES {
            return Err(WriteError::GameTooLong { game: record.game });
        }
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
            put(&serde_json::json!(message).to_string());
        }
        put(r#","time_ns":"#);
        put(digits.format(record.nanos));
        if let Some(fuel) = record.fuel {
            put(r#","fuel":"#);
            put(digits.format(fuel.get()));
        }
        put(r#","packed":""#);
        self.pack(&record.moves, line);
        line.extend_from_slice(b"\"}\n");
        Ok(())
    }

    fn pack(&mut self, moves: &Moves, line: &mut Vec<u8>) {
        moves.write_bytes(&mut self.bytes);
        let start = line.len();
        line.resize(start + self.bytes.len().div_ceil(3) * 4, 0);
        STANDARD.encode_slice(&self.bytes, &mut line[start..]).expect("room was just made");
    }
}

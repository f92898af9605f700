//! The value of `--start`, which may name a file of positions.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use arena_game::{Start, Suite, SuiteError};
use encoding_rs::UTF_8;

use crate::bounds::POSITIONS_BYTES;

#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error("expected random, centre, corner or a file of positions, but cannot read that file: {0}")]
    Unreadable(#[from] io::Error),
    #[error("a file of positions may have at most {} MiB", POSITIONS_BYTES >> 20)]
    TooLarge,
    #[error("line {0} is not text in UTF-8, nor in UTF-16 with a byte order mark; save the file as UTF-8")]
    NotText(usize),
    #[error("it is a results file; `snake-arena positions` takes positions from that")]
    ResultsFile,
    #[error(transparent)]
    Suite(#[from] SuiteError),
}

/// The start of this name, or else the positions of this file.
pub fn read_start(value: &Path) -> Result<Start, StartError> {
    value.to_str().and_then(Start::named).map_or_else(|| read_positions(value), Ok)
}

fn read_positions(path: &Path) -> Result<Start, StartError> {
    let mut bytes = Vec::new();
    File::open(path)?.take(POSITIONS_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    let (text, _, is_malformed) = UTF_8.decode(&bytes);
    if text.starts_with(crate::header::OPENING) {
        return Err(StartError::ResultsFile);
    }
    if bytes.len() > POSITIONS_BYTES {
        return Err(StartError::TooLarge);
    }
    let is_wrong = |symbol| symbol == '\0' || is_malformed && symbol == char::REPLACEMENT_CHARACTER;
    if let Some(index) = text.lines().position(|line| line.contains(is_wrong)) {
        return Err(StartError::NotText(index + 1));
    }
    Ok(Start::Positions(Suite::parse(&path.to_string_lossy(), &text)?))
}

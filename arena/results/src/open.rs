//! Opening results files, with or without checking their games.

use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use arena_game::verify;

use crate::decoding::decoded;
use crate::error::ReadError;
use crate::files::Input;
use crate::indexer::Indexer;
use crate::results::Results;
use crate::warning::Warning;

/// A stored game that cannot have been played as its line says.
pub struct FalseGame<'a> {
    pub label: &'a str,
    pub game: u64,
    pub reason: &'a dyn Display,
}

impl Results {
    /// Whether a path that could also name a solver is meant as results: it is a pipe, is named like a results file or
    /// starts like one.
    pub fn seem_to_be_at(path: &Path) -> bool {
        if !path.is_file() {
            return path == Path::new("-") || (path.exists() && !path.is_dir());
        }
        let mut start = Vec::new();
        let is_read = File::open(path).and_then(|file| decoded(file).take(16).read_to_end(&mut start)).is_ok();
        let is_json =
            String::from_utf8_lossy(&start).trim_start_matches(['\u{feff}', '\r', '\n', ' ']).starts_with('{');
        (is_read && is_json) || path.extension().is_some_and(|extension| extension == "jsonl")
    }

    /// Reads and merges files. A path may be a pipe, or `-` for standard input.
    pub fn open(paths: &[PathBuf], warn: impl FnMut(Warning)) -> Result<Self, ReadError> {
        read(Indexer::default(), paths, warn)
    }

    /// Like [`Results::open`], but replays every game, and calls `reject` with each false one. A game whose figures
    /// cannot even be counted is left out of the results.
    pub fn open_verified(
        paths: &[PathBuf],
        warn: impl FnMut(Warning),
        mut reject: impl FnMut(FalseGame),
    ) -> Result<Self, ReadError> {
        let results = read(Indexer::lenient(), paths, warn)?;
        let label = |solver: usize| results.solvers[solver].label.as_str();
        for impossible in &results.impossible {
            reject(FalseGame { label: label(impossible.solver), game: impossible.game, reason: &impossible.reason });
        }
        results.for_each_record(|solver, record| {
            if let Err(flaw) = verify(&results.rules, record) {
                reject(FalseGame { label: label(solver), game: record.game, reason: &flaw });
            }
            Ok::<_, ReadError>(())
        })?;
        Ok(results)
    }
}

fn read(mut indexer: Indexer, paths: &[PathBuf], mut warn: impl FnMut(Warning)) -> Result<Results, ReadError> {
    let mut empty = Vec::new();
    for path in paths {
        let extent = indexer.add(Input::Path(path))?;
        extent.warnings(path).for_each(&mut warn);
        if extent.intact == 0 {
            empty.push(path.clone());
        }
    }
    if let Some(path) = empty.first().filter(|_| empty.len() == paths.len()) {
        return Err(ReadError::Empty(path.clone()));
    }
    // A shard that was killed at its start leaves an empty file. Its games are merely missing.
    empty.into_iter().map(Warning::EmptyFile).for_each(&mut warn);
    let (results, _) = indexer.finish()?;
    if results.has_rounded_seed()? {
        warn(Warning::RoundedSeed(results.rules.seed));
    }
    for (alias, solver) in &results.aliases {
        warn(Warning::Alias { alias: alias.clone(), label: results.solvers[*solver].label.clone() });
    }
    Ok(results)
}

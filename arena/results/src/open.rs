//! Opening results files, with or without checking their games.

use std::fmt::Display;
use std::path::PathBuf;

use arena_game::verify;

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
            if let Err(flaw) = verify(results.rules, record) {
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

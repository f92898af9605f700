//! Opening results files, with or without checking their games.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use arena_game::{Rules, verify};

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

/// Files that are to be merged. A path may be a pipe, or `-` for standard input.
pub struct FileGroup<'a>(Vec<Input<'a>>);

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

    /// Reads and merges files, as one [`FileGroup`].
    pub fn open(paths: &[PathBuf], warn: impl FnMut(Warning)) -> Result<Self, ReadError> {
        FileGroup::of(paths).open(warn)
    }

    /// See [`FileGroup::open_verified`].
    pub fn open_verified(
        paths: &[PathBuf],
        warn: impl FnMut(Warning),
        reject: impl FnMut(FalseGame),
    ) -> Result<Self, ReadError> {
        FileGroup::of(paths).open_verified(warn, reject)
    }
}

impl<'a> FileGroup<'a> {
    pub fn of(paths: &'a [PathBuf]) -> Self {
        Self(paths.iter().map(|path| Input::Path(path)).collect())
    }

    /// A group for each `key` that the files' rules have, in the order of the keys. A file without a header goes with the
    /// file before it, or else with the first that has one.
    pub fn sorted_by<K: Ord + Copy>(paths: &'a [PathBuf], key: impl Fn(&Rules) -> K) -> Result<Vec<Self>, ReadError> {
        let files = paths.iter().map(|path| Input::with_rules(path)).collect::<Result<Vec<_>, _>>()?;
        let mut current = files.iter().find_map(|(rules, _)| rules.as_ref()).map(&key);
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (rules, input) in files {
            current = rules.as_ref().map(&key).or(current);
            groups.entry(current).or_default().push(input);
        }
        Ok(groups.into_values().map(Self).collect())
    }

    pub fn open(self, warn: impl FnMut(Warning)) -> Result<Results, ReadError> {
        read(Indexer::default(), self.0, warn)
    }

    /// Like [`Self::open`], but replays every game, and calls `reject` with each false one. A game whose figures cannot
    /// even be counted is left out of the results.
    pub fn open_verified(
        self,
        warn: impl FnMut(Warning),
        mut reject: impl FnMut(FalseGame),
    ) -> Result<Results, ReadError> {
        let results = read(Indexer::lenient(), self.0, warn)?;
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

fn read(mut indexer: Indexer, inputs: Vec<Input>, mut warn: impl FnMut(Warning)) -> Result<Results, ReadError> {
    let mut empty = Vec::new();
    let count = inputs.len();
    for input in inputs {
        let path = input.path();
        let extent = indexer.add(input)?;
        extent.warnings(path).for_each(&mut warn);
        if extent.intact == 0 {
            empty.push(path.to_owned());
        }
    }
    if let Some(path) = empty.first().filter(|_| empty.len() == count) {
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

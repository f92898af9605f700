//! Reads the releases' recordings, and runs the commands that they name.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::fixtures;
use crate::support::arena;

/// The place of a recording, which is named from `tests/fixtures`.
pub fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

pub fn read(name: &str) -> String {
    fs::read_to_string(path(name)).unwrap()
}

/// The first word and the rest of each line that is neither empty nor a comment.
pub fn rows(text: &str) -> Vec<(&str, &str)> {
    let lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let rows: Vec<_> = lines.map(|line| line.split_once(' ').unwrap()).collect();
    assert!(!rows.is_empty());
    rows
}

/// The JSON values that follow one another in `text`.
pub fn json_values(text: &str) -> Vec<Value> {
    serde_json::Deserializer::from_str(text).into_iter().map(Result::unwrap).collect()
}

/// A scratch folder in which the arena runs. It starts with two results files of release 1: `results.jsonl`, and
/// `shard.jsonl`, which has every kind of outcome.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (fixture, name) in [("release-1/results.jsonl", "results.jsonl"), ("results-v1.jsonl", "shard.jsonl")] {
            fs::copy(path(fixture), folder.path().join(name)).unwrap();
        }
        Self(folder)
    }

    /// The arena with these arguments, which spaces separate. `UNRULY` stands for the path of that plugin, and `PROGRAM`
    /// for that of release 2's program.
    pub fn arena(&self, arguments: &str) -> Command {
        let expand = |word: &str| match word.split_at(word.find(',').unwrap_or(word.len())) {
            ("UNRULY", options) => fixtures::plugin("unruly") + options,
            ("PROGRAM", options) => fixtures::program("protocol-1") + options,
            _ => word.to_owned(),
        };
        let mut command = arena(arguments.split(' ').map(expand));
        fixtures::share_builds(&mut command).current_dir(&self.0);
        command
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path().join(name)).unwrap()
    }

    pub fn write(&self, name: &str, text: &str) {
        fixtures::write(self.path().join(name), text);
    }
}

//! Results files: `run --out`, `--resume`, `--shard` and `report`.

mod changing;
mod crossing;
mod explaining;
mod gating;
mod publishing;
mod reporting;
mod resaved;
mod resuming;
mod running;
#[cfg(unix)]
mod stopping;
mod writing;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{self, Exits, Finished};

/// A scratch folder in which the arena runs.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// The arena with these arguments, which spaces separate.
    pub fn arena(&self, arguments: &str) -> Command {
        let mut command = support::arena(arguments.split(' '));
        command.current_dir(&self.0);
        command
    }

    #[track_caller]
    pub fn ok(&self, arguments: &str) -> Finished {
        self.arena(arguments).exits(0)
    }

    /// Asserts that the arena exits 2, with all of `words` in its message.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, words: &[&str]) {
        let Finished { stdout, stderr } = self.arena(arguments).exits(2);
        assert!(stdout.is_empty() && words.iter().all(|word| stderr.contains(word)), "{stdout}{stderr}");
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    pub fn lines(&self, name: &str) -> Vec<Value> {
        self.read(name).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The game lines of these files, sorted and without their times.
    fn games(&self, names: &[&str]) -> Vec<String> {
        let games = names.iter().flat_map(|name| self.lines(name)).filter(|line| line.get("game").is_some());
        let mut games: Vec<_> = games.map(|game| without(game, "time_ns").to_string()).collect();
        games.sort();
        games
    }

    /// Rewrites the line of this game, in a file of one solver.
    fn edit_game(&self, name: &str, game: u64, edit: impl Fn(&mut Value)) {
        let mut lines = self.lines(name);
        edit(lines.iter_mut().find(|line| line["game"] == game).unwrap());
        self.write(name, &lines.iter().map(|line| format!("{line}\n")).collect::<String>());
    }

    /// The JSON report of `run` or `report`, without its times.
    #[track_caller]
    pub fn figures(&self, arguments: &str) -> Value {
        let mut report = self.ok(&format!("{arguments} --format json")).json();
        for solver in report["solvers"].as_array_mut().unwrap() {
            *solver = without(solver.take(), "seconds_per_game");
        }
        report
    }
}

fn without(mut object: Value, key: &str) -> Value {
    object.as_object_mut().unwrap().remove(key).unwrap();
    object
}

/// `text` on one line, however it was wrapped.
fn unwrapped(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

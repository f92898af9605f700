//! Leagues. They are sealed, and so are tested where the system can seal.

mod entries;
mod fairness;
mod rules;
mod season;
mod secrecy;
mod sharing;
mod state;
mod verify;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::fixtures::write;
use crate::support::{Exits, arena};

/// A working folder that holds `entries`.
struct League(TempDir);

impl League {
    fn new() -> Self {
        let league = Self(tempfile::tempdir().unwrap());
        fs::create_dir(league.path("entries")).unwrap();
        league
    }

    fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    fn arena(&self, words: &str) -> Command {
        let mut command = arena(words.split_whitespace());
        command.current_dir(&self.0);
        command
    }

    fn command(&self, flags: &str) -> Command {
        self.arena(&format!("league entries {flags}"))
    }

    #[track_caller]
    fn call(&self, flags: &str) -> Value {
        self.command(flags).args(["--format", "json"]).exits(0).json()
    }

    #[track_caller]
    fn refusal(&self, flags: &str) -> String {
        self.command(flags).exits(2).stderr
    }

    fn write(&self, entry: &str, text: &str) {
        write(self.path("entries").join(entry), text);
    }

    fn copy(&self, entry: &str, original: &str) {
        self.write(entry, "");
        fs::copy(original, self.path("entries").join(entry)).unwrap();
    }

    /// Enters a program that goes round the top left four tiles, and so wins on 2×2. Elsewhere it soon gives up. It runs
    /// `each_turn` before it answers, with the turn in `$line` and the start of the game in `$game`.
    fn script(&self, entry: &str, version: &str, each_turn: &str) {
        let script = format!(
            r#"#!/bin/sh
echo '{{"protocol": 1, "name": "mine", "version": "{version}"}}'
while read -r line; do
  case $line in
    *'"type":"game"'*) game=$line; echo '{{"ready": true}}' ;;
    *'"type":"turn"'*)
      {each_turn}
      case $line in
        *'"tick":12,'*) move= ;;
        *'[[0,0]'*) move=R ;; *'[[1,0]'*) move=D ;; *'[[1,1]'*) move=L ;; *'[[0,1]'*) move=U ;; *) move= ;;
      esac
      echo "{{\"moves\": \"$move\"}}" ;;
  esac
done
"#
        );
        self.write(entry, &script);
        fs::set_permissions(self.path("entries").join(entry), fs::Permissions::from_mode(0o755)).unwrap();
    }

    /// Like [`Self::script`], in a folder with a manifest.
    fn folder(&self, entry: &str, each_turn: &str) {
        self.script(&format!("{entry}/play"), "1", each_turn);
        self.write(&format!("{entry}/solver.toml"), r#"run = ["./play"]"#);
    }

    fn files(&self, folder: &str) -> Vec<PathBuf> {
        let all = WalkDir::new(self.path(folder)).sort_by_file_name().into_iter().flatten();
        all.map(walkdir::DirEntry::into_path).filter(|path| path.is_file()).collect()
    }

    /// The whole lines of the state's files of ranked games, for the entries whose folders start with `prefix`.
    fn stored_lines(&self, prefix: &str) -> Vec<Value> {
        let is_wanted = |file: &PathBuf| {
            let folder = file.parent().unwrap().file_name().unwrap().to_str().unwrap();
            file.extension().is_some_and(|ending| ending == "jsonl") && folder.starts_with(prefix)
        };
        let text: String =
            self.files("entries/.league").into_iter().filter(is_wanted).map(|file| read(&file) + "\n").collect();
        text.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
    }

    fn stored_games(&self, prefix: &str) -> u64 {
        self.stored_lines(prefix).iter().filter(|line| line["outcome"].is_string()).count() as u64
    }

    /// The name and the contents of every file of the site.
    fn site(&self) -> String {
        self.files("site").iter().map(|file| format!("{file:?}\n{}", read(file))).collect()
    }
}

fn read(file: &Path) -> String {
    fs::read_to_string(file).unwrap()
}

#[track_caller]
fn entrant<'a>(standings: &'a Value, name: &str) -> &'a Value {
    let found = standings["entrants"].as_array().unwrap().iter().find(|entrant| entrant["name"] == name);
    found.unwrap_or_else(|| panic!("no {name} in {standings:#}"))
}

/// The names of the entrants that have `status`, in alphabetical order.
fn names(standings: &Value, status: &str) -> String {
    let entrants = standings["entrants"].as_array().unwrap().iter().filter(|entrant| entrant["status"] == status);
    let mut names: Vec<_> = entrants.map(|entrant| entrant["name"].as_str().unwrap()).collect();
    names.sort_unstable();
    names.join(" ")
}

#[track_caller]
fn assert_reason(standings: &Value, name: &str, words: &str) {
    let entrant = entrant(standings, name);
    assert!(entrant["reason"].as_str().is_some_and(|reason| reason.contains(words)), "no {words:?} in {entrant:#}");
}

#[track_caller]
fn wait_until(is_so: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !is_so() {
        assert!(Instant::now() < deadline, "it never came about");
        std::thread::sleep(Duration::from_millis(50));
    }
}

//! Running the arena and reading what it printed.

use std::ffi::OsStr;
use std::process::{Command, Stdio};

use serde_json::Value;

/// The arena with these arguments and no input.
pub fn arena(arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_snake-arena"));
    command.args(arguments).stdin(Stdio::null()).env_remove("RUST_BACKTRACE").env("CARGO_TERM_COLOR", "never");
    command
}

#[derive(Debug)]
pub struct Finished {
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }
}

pub trait Exits {
    /// Runs to the end and asserts the exit status.
    fn exits(&mut self, status: i32) -> Finished;
}

impl Exits for Command {
    #[track_caller]
    fn exits(&mut self, status: i32) -> Finished {
        let output = self.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(status), "{self:?}\n{stdout}\n{stderr}");
        Finished { stdout, stderr }
    }
}

/// Each solver's figures from a `run` or `report`, less the time taken and where the solver came from.
#[track_caller]
pub fn figures(command: &mut Command) -> Vec<Value> {
    let mut report = command.args(["--format", "json"]).exits(0).json();
    let solvers = report["solvers"].as_array_mut().unwrap();
    for key in ["seconds_per_game", "identity", "argument"] {
        solvers.iter_mut().for_each(|solver| solver[key] = Value::Null);
    }
    std::mem::take(solvers)
}

/// What a `run` prints, and its games as `replay` gives them once they have passed `--verify`.
#[track_caller]
pub fn played(run: &mut Command, status: i32) -> (Finished, Vec<Value>) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("results.jsonl");
    let report = run.arg("--out").arg(&file).exits(status);
    let verified = arena(["report", "--verify"]).arg(&file).exits(status);
    assert!(verified.stderr.starts_with("verified"), "{verified:#?}");
    let games = arena(["replay", "--game", "all", "--format", "json"]).arg(&file).exits(0).stdout;
    (report, games.lines().map(|line| serde_json::from_str(line).unwrap()).collect())
}

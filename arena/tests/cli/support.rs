//! Running the arena and reading what it printed.

use std::ffi::OsStr;
use std::process::{Command, Stdio};

use serde_json::Value;

/// The arena with these arguments and no input.
pub fn arena(arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_snake-arena"));
    command.args(arguments).stdin(Stdio::null());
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

//! The `solver.toml` of a program's folder.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use serde::Deserialize;

use super::command::ProgramCommand;
use super::error::ProgramError;
use super::script::{check_first_line, interpreter_of};
use crate::host::Host;

pub const MANIFEST: &str = "solver.toml";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Manifest {
    run: Vec<String>,
    pub build: Option<Vec<String>>,
}

impl Manifest {
    pub fn read(folder: &Path) -> Result<Self, ProgramError> {
        let path = folder.join(MANIFEST);
        let text = File::open(&path)
            .map(arena_results::decoded)
            .and_then(io::read_to_string)
            .map_err(ProgramError::unreadable(path))?;
        toml::from_str(&text).map_err(|error| ProgramError::BadManifest(error.into()))
    }

    /// Runs the build, if there is one, outside any sandbox.
    pub fn build(&self, folder: &Path, host: &dyn Host) -> Result<(), ProgramError> {
        let Some(words) = &self.build else { return Ok(()) };
        let mut build = command("build", words, folder)?.to_command();
        build.stdin(Stdio::null()).stdout(host.build_output()).stderr(host.build_output());
        let status = build.status().map_err(ProgramError::CannotBuild)?;
        if status.success() { Ok(()) } else { Err(ProgramError::BuildFailed(status)) }
    }

    pub fn run_command(&self, folder: &Path) -> Result<ProgramCommand, ProgramError> {
        command("run", &self.run, folder)
    }

    /// The files that words of `run` name. A virtual environment's Python is left out, as one on the `PATH` is.
    pub fn named_files(&self, folder: &Path) -> Vec<PathBuf> {
        let is_python = |path: &Path| {
            path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"python"))
                && path.ancestors().nth(2).is_some_and(|environment| environment.join("pyvenv.cfg").exists())
        };
        self.run.iter().map(|word| folder.join(word)).filter(|path| path.is_file() && !is_python(path)).collect()
    }
}

fn command(key: &'static str, words: &[String], folder: &Path) -> Result<ProgramCommand, ProgramError> {
    let (name, arguments) = words.split_first().ok_or(ProgramError::EmptyCommand(key))?;
    let command = ProgramCommand::find(name, arguments.iter().map(Into::into).collect(), Some(folder))
        .map_err(|error| corrected(name, arguments).map_or(error, |words| ProgramError::Miswritten { key, words }))?;
    check_first_line(command.executable.as_ref())?;
    Ok(command)
}

/// What was probably meant by a command whose first word is no executable.
fn corrected(name: &str, arguments: &[String]) -> Option<Vec<String>> {
    let mut words: Vec<_> = name.split_whitespace().collect();
    if let Some(interpreter) = interpreter_of(words.first()?.as_ref()) {
        words.splice(..0, interpreter.iter().copied());
    }
    (words.len() > 1).then(|| words.into_iter().map(String::from).chain(arguments.iter().cloned()).collect())
}

//! The `solver.toml` of a program's folder.

use std::fs;
use std::path::Path;
use std::process::Stdio;

use serde::Deserialize;

use super::command::ProgramCommand;
use super::error::ProgramError;
use crate::host::Host;

pub(crate) const MANIFEST: &str = "solver.toml";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Manifest {
    run: Vec<String>,
    build: Option<Vec<String>>,
}

impl Manifest {
    pub fn read(folder: &Path) -> Result<Self, ProgramError> {
        let path = folder.join(MANIFEST);
        let text = fs::read_to_string(&path).map_err(ProgramError::unreadable(path))?;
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
}

fn command(key: &'static str, words: &[String], folder: &Path) -> Result<ProgramCommand, ProgramError> {
    let (name, arguments) = words.split_first().ok_or(ProgramError::EmptyCommand(key))?;
    ProgramCommand::find(name, arguments.iter().map(Into::into).collect(), Some(folder))
}

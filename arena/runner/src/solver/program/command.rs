use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::{Deserialize, Serialize};

use super::error::ProgramError;

/// A command whose executable has been found. Its paths are `OsString`s, because those serialise even if not UTF-8.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ProgramCommand {
    /// An absolute path. Links are not resolved, since Python finds its virtual environment by the link's own place.
    pub executable: OsString,
    pub arguments: Vec<OsString>,
    /// Where it runs, if not in the arena's working folder.
    pub folder: Option<OsString>,
}

impl ProgramCommand {
    /// Looks for `name` as a shell would in `folder`, which must be absolute.
    pub(super) fn find(name: &str, arguments: Vec<OsString>, folder: Option<&Path>) -> Result<Self, ProgramError> {
        let executable = match folder.filter(|_| name.contains(std::path::is_separator)) {
            Some(folder) => which::which(folder.join(name)).map_err(|_| ProgramError::NotExecutable(name.into()))?,
            None => on_path(name).ok_or_else(|| ProgramError::NotOnPath(name.into()))?,
        };
        let executable = std::path::absolute(&executable).map_err(ProgramError::unreadable(executable))?;
        Ok(Self { executable: executable.into(), arguments, folder: folder.map(Into::into) })
    }

    pub fn to_command(&self) -> Command {
        let mut command = Command::new(&self.executable);
        command.args(&self.arguments);
        if let Some(folder) = &self.folder {
            command.current_dir(folder).env("PWD", folder);
        }
        command
    }
}

fn on_path(name: &str) -> Option<PathBuf> {
    // Python for Windows is called `python`, and a `python3` there is often only a link to Microsoft's store.
    let usual = (cfg!(windows) && name == "python3").then_some("python");
    usual.into_iter().chain([name]).find_map(|name| which::which(name).ok())
}

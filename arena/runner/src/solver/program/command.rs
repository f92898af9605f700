use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread;

use serde::{Deserialize, Serialize};

use super::error::ProgramError;

/// About what a Java virtual machine needs beside its heap: this much, and a seventh of the rest for its collector.
const JVM_OVERHEAD: u64 = 96 << 20;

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

    /// `java` sizes its heap by the machine and ignores `TMPDIR`, so it is told of `memory` and `scratch`. These flags set
    /// only defaults, so the program's own prevail.
    pub fn fit_jvm(&mut self, memory: u64, scratch: Option<&OsStr>) {
        if Path::new(&self.executable).file_stem().is_none_or(|name| name != "java") {
            return;
        }
        let heap = (memory.saturating_sub(JVM_OVERHEAD) / 7 * 6).max(memory / 4);
        // Without the second flag it would try to keep statistics in /tmp.
        let flags = [format!("-XX:ErgoHeapSizeLimit={}m", heap >> 20).into(), "-XX:-UsePerfData".into()];
        let temporary = scratch.map(|folder| OsString::from_iter(["-Djava.io.tmpdir=".as_ref(), folder]));
        // It counts the cores anew for each pool, and by then the thread that answers may be kept to one.
        let cores = thread::available_parallelism().map(|cores| format!("-XX:ActiveProcessorCount={cores}").into());
        self.arguments.splice(..0, flags.into_iter().chain(cores).chain(temporary));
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

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::command::ProgramCommand;
use super::error::ProgramError;
use super::fingerprint::Fingerprint;
use super::manifest::Manifest;
use super::script::{check_first_line, interpreter_of};
use crate::host::Host;

/// A program that is ready to start. It runs from the user's own files, which may change at any time.
#[derive(Debug)]
pub struct Program {
    pub(crate) command: ProgramCommand,
    /// The lone file or the folder, as an absolute path.
    pub(crate) path: PathBuf,
    fingerprint: Fingerprint,
    /// What it may read when sealed. Finding that takes a walk through each runtime, so it is done once.
    pub(crate) readable: OnceLock<Vec<PathBuf>>,
    /// The stacks of the tracebacks that have ended its processes.
    tracebacks: Mutex<BTreeSet<String>>,
}

impl Program {
    fn new(command: ProgramCommand, path: PathBuf, fingerprint: Fingerprint) -> Self {
        Self { command, path, fingerprint, readable: OnceLock::new(), tracebacks: Mutex::default() }
    }

    /// A script, or else an executable.
    pub(crate) fn from_file(path: &Path) -> Result<Self, ProgramError> {
        let path = path::absolute(path).map_err(ProgramError::unreadable(path))?;
        let command = match interpreter_of(&path).and_then(<[_]>::split_first) {
            Some((interpreter, flags)) => {
                let arguments = flags.iter().map(OsString::from).chain([path.clone().into()]);
                ProgramCommand::find(interpreter, arguments.collect(), None)?
            }
            None => {
                check_first_line(&path)?;
                ProgramCommand { executable: path.clone().into(), arguments: Vec::new(), folder: None }
            }
        };
        let fingerprint = Fingerprint::of_file(&path)?;
        Ok(Self::new(command, path, fingerprint))
    }

    /// A folder with a manifest. It is built first.
    pub(crate) fn from_folder(folder: &Path, host: &dyn Host) -> Result<Self, ProgramError> {
        let path = folder.canonicalize().map_err(ProgramError::unreadable(folder))?;
        Manifest::read(&path)?.build(&path, host)?;
        Self::from_built_folder(&path)
    }

    /// Whether the folder's manifest can be read, and has a build.
    pub(crate) fn has_build(folder: &Path) -> bool {
        Manifest::read(folder).is_ok_and(|manifest| manifest.build.is_some())
    }

    /// A folder with a manifest, as it is now.
    pub(crate) fn from_built_folder(folder: &Path) -> Result<Self, ProgramError> {
        let path = folder.canonicalize().map_err(ProgramError::unreadable(folder))?;
        let manifest = Manifest::read(&path)?;
        let command = manifest.run_command(&path)?;
        let fingerprint = Fingerprint::of_folder(&path, manifest.named_files(&path))?;
        Ok(Self::new(command, path, fingerprint))
    }

    pub(crate) fn hashed_files(&self) -> BTreeSet<PathBuf> {
        self.fingerprint.files()
    }

    /// The SHA-256 of its files, in hexadecimal.
    pub fn hash(&self) -> &str {
        &self.fingerprint.hash
    }

    /// Whether this is the first of its processes to end on a traceback with this stack.
    pub(crate) fn is_new_traceback(&self, stack: String) -> bool {
        self.tracebacks.lock().unwrap_or_else(PoisonError::into_inner).insert(stack)
    }

    /// A file whose change may have reached a process of this program. A lone file is read only as a process starts.
    pub(crate) fn changed_file(&self, is_new_process: bool) -> Option<PathBuf> {
        if is_new_process || self.command.folder.is_some() { self.fingerprint.changed_file() } else { None }
    }
}

//! Solvers that run as processes of their own, and how to start one.
//!
//! A program is a lone script or executable, or else a folder whose manifest gives the commands to build and run it.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Read};
use std::path::{self, Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::thread;

use arena_results::text::{printable, printable_lines, printable_path};
use serde::{Deserialize, Serialize};

use super::fingerprint::{Fingerprint, Unreadable, unreadable};
use crate::host::Host;

/// A program that is ready to start. It runs from the user's own files, which may change at any time.
#[derive(Debug)]
pub struct Program {
    pub(crate) command: ProgramCommand,
    /// The lone file or the folder, as an absolute path.
    pub(crate) path: PathBuf,
    pub(super) fingerprint: Fingerprint,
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
        let path = path::absolute(path).map_err(unreadable(path))?;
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
        let path = folder.canonicalize().map_err(unreadable(folder))?;
        Manifest::read(&path)?.build(&path, host)?;
        Self::from_built_folder(&path)
    }

    /// Whether the folder's manifest can be read, and has a build.
    pub(crate) fn has_build(folder: &Path) -> bool {
        Manifest::read(folder).is_ok_and(|manifest| manifest.build.is_some())
    }

    /// A folder with a manifest, as it is now.
    pub(crate) fn from_built_folder(folder: &Path) -> Result<Self, ProgramError> {
        let path = folder.canonicalize().map_err(unreadable(folder))?;
        let manifest = Manifest::read(&path)?;
        let run = command("run", &manifest.run, &path)?;
        let fingerprint = Fingerprint::of_folder(&path, manifest.named_files(&path))?;
        Ok(Self::new(run, path, fingerprint))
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

pub const MANIFEST: &str = "solver.toml";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    run: Vec<String>,
    build: Option<Vec<String>>,
}

impl Manifest {
    fn read(folder: &Path) -> Result<Self, ProgramError> {
        let path = folder.join(MANIFEST);
        let text =
            File::open(&path).map(arena_results::decoded).and_then(io::read_to_string).map_err(unreadable(path))?;
        toml::from_str(&text).map_err(|error| ProgramError::BadManifest(error.into()))
    }

    /// Runs the build, if there is one, outside any sandbox.
    fn build(&self, folder: &Path, host: &dyn Host) -> Result<(), ProgramError> {
        let Some(words) = &self.build else { return Ok(()) };
        let mut build = command("build", words, folder)?.to_command();
        build.stdin(Stdio::null()).stdout(host.build_output()).stderr(host.build_output());
        let status = build.status().map_err(ProgramError::CannotBuild)?;
        if status.success() { Ok(()) } else { Err(ProgramError::BuildFailed(status)) }
    }

    /// The files that words of `run` name. A virtual environment's Python is left out, as one on the `PATH` is.
    fn named_files(&self, folder: &Path) -> Vec<PathBuf> {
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
    fn find(name: &str, arguments: Vec<OsString>, folder: Option<&Path>) -> Result<Self, ProgramError> {
        let executable = match folder.filter(|_| name.contains(std::path::is_separator)) {
            Some(folder) => which::which(folder.join(name)).map_err(|_| ProgramError::NotExecutable(name.into()))?,
            None => on_path(name).ok_or_else(|| ProgramError::NotOnPath(name.into()))?,
        };
        let executable = std::path::absolute(&executable).map_err(unreadable(executable))?;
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

/// Linux reads no more of a file to tell how to run it.
pub(crate) const LONGEST_FIRST_LINE: u64 = 256;

/// The words that come before a file of this name in the command that runs it.
pub(crate) fn interpreter_of(path: &Path) -> Option<&'static [&'static str]> {
    match path.extension()?.to_ascii_lowercase().to_str()? {
        "py" => Some(&["python3"]),
        "js" | "mjs" | "cjs" => Some(&["node"]),
        "java" => Some(&["java"]),
        "jar" => Some(&["java", "-jar"]),
        _ => None,
    }
}

/// Refuses a script that the system would give to the wrong interpreter, whose complaints would not name the cause.
fn check_first_line(executable: &Path) -> Result<(), ProgramError> {
    let mut start = Vec::new();
    // A binary can be run even if it cannot be read.
    let is_read = File::open(executable).and_then(|file| file.take(LONGEST_FIRST_LINE).read_to_end(&mut start)).is_ok();
    match flaw(&start).filter(|_| is_read && cfg!(unix)) {
        Some(flaw) => Err(ProgramError::BadScript { path: executable.into(), flaw }),
        None => Ok(()),
    }
}

fn flaw(start: &[u8]) -> Option<&'static str> {
    if start.starts_with(b"#!") {
        let line = start.split(|&byte| byte == b'\n').next()?;
        line.ends_with(b"\r").then_some("has Windows line endings (CRLF) in its `#!` line; save it with LF")
    } else if start.starts_with("\u{feff}#!".as_bytes()) {
        Some("has a byte order mark (BOM) before its `#!` line; save it without one")
    } else {
        let is_text = !start.contains(&0);
        is_text.then_some("has no `#!` line; start it with one like `#!/usr/bin/env python3`")
    }
}

/// Why a program cannot be started.
#[derive(Debug, thiserror::Error)]
pub enum ProgramError {
    #[error(transparent)]
    Unreadable(#[from] Unreadable),
    #[error("its solver.toml is not valid: {}", printable_lines(.0.to_string().trim_end()))]
    BadManifest(Box<toml::de::Error>),
    #[error("in its solver.toml, `{0}` is empty; give a command, like [\"python3\", \"main.py\"]")]
    EmptyCommand(&'static str),
    #[error("it needs `{}`, which is not on the PATH; install that, or add its folder to the PATH", printable(.0))]
    NotOnPath(String),
    #[error("it needs `{}`, which is missing or not executable", printable(.0))]
    NotExecutable(String),
    #[error("in its solver.toml, the first word of `{key}` is no executable; did you mean {words:?}?")]
    Miswritten { key: &'static str, words: Vec<String> },
    #[error("the script {} {flaw}", printable_path(path))]
    BadScript { path: PathBuf, flaw: &'static str },
    #[error("cannot start its build")]
    CannotBuild(#[source] io::Error),
    #[error("its build failed ({0}): see the messages above")]
    BuildFailed(ExitStatus),
}

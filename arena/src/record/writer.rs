//! Appends a run to a results file.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use same_file::Handle;

use super::game_line::Encoder;
use super::index::Indexer;
use super::source::Input;
use super::syncer::Syncer;
use super::{Header, Played, Results, resume};
use crate::game::GameRecord;
use crate::text;

const BUFFER_BYTES: usize = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum IfExists {
    Refuse,
    Replace,
    Resume,
}

/// Holds the file's lock while it lives. Games are safe from a kill once [`Writer::flush`] returns.
pub(crate) struct Writer {
    path: PathBuf,
    file: File,
    /// None where there is nothing to keep: a pipe, a device or a temporary file.
    syncer: Option<Syncer>,
    encoder: Encoder,
    /// Whole lines only.
    buffer: Vec<u8>,
}

impl Writer {
    /// Writes the header at once. If the file is refused, it is left as it was.
    pub fn open(path: &Path, if_exists: IfExists, header: &Header) -> Result<(Self, Option<Played>)> {
        let mut opening = header.to_line()?;
        let failure = || format!("cannot write {}", path.display());
        let file = open_file(path, if_exists).with_context(failure)?;
        let mut played = None;
        match if_exists {
            _ if !file.metadata().with_context(failure)?.is_file() => {}
            IfExists::Refuse => {}
            IfExists::Replace => file.set_len(0).with_context(failure)?,
            IfExists::Resume => {
                let resumption = resume::prepare(path, file.try_clone().with_context(failure)?, header)?;
                file.set_len(resumption.intact).with_context(failure)?;
                if !resumption.needs_header {
                    opening.clear();
                }
                if resumption.intact > 0 {
                    opening.insert(0, b'\n');
                }
                played = Some(resumption.played);
            }
        }
        let mut writer = Self::start(path, file, header, opening)?;
        if writer.can_be_read_back() {
            writer.syncer = Some(writer.file.try_clone().and_then(Syncer::of).with_context(failure)?);
        }
        Ok((writer, played))
    }

    /// Writes to a file that has no name, and goes away with the process.
    pub fn temporary(header: &Header) -> Result<Self> {
        let folder = std::env::temp_dir();
        let failure = || format!("cannot make a temporary file in {}; give --out FILE", folder.display());
        Self::start(&folder, tempfile::tempfile().with_context(failure)?, header, header.to_line()?)
    }

    fn start(path: &Path, file: File, header: &Header, opening: Vec<u8>) -> Result<Self> {
        let encoder = Encoder::new(&header.solvers);
        let mut writer = Self { path: path.into(), file, syncer: None, encoder, buffer: opening };
        writer.flush()?;
        Ok(writer)
    }

    /// `solver` counts in the header's list.
    pub fn write(&mut self, solver: usize, record: &GameRecord) -> Result<()> {
        self.encoder.append(solver, record, &mut self.buffer)?;
        if self.buffer.len() >= BUFFER_BYTES { self.flush() } else { Ok(()) }
    }

    pub fn flush(&mut self) -> Result<()> {
        let written = self.file.write_all(&self.buffer);
        self.buffer.clear();
        let ended = self.syncer.take_if(|syncer| syncer.has_ended());
        written.and_then(|()| ended.map_or(Ok(()), Syncer::finish)).map_err(|error| self.explain(error))
    }

    /// Flushes, and waits until the games are on the disk.
    pub fn sync(&mut self) -> Result<()> {
        self.flush()?;
        self.syncer.take().map_or(Ok(()), Syncer::finish).map_err(|error| self.explain(error))
    }

    fn explain(&self, error: io::Error) -> anyhow::Error {
        let remedy = match self.can_be_read_back() {
            true => "; what reached the disk is kept: make room, then run again with --resume",
            false => "",
        };
        anyhow!("cannot write {}: {error}{remedy}", self.path.display())
    }

    /// False for a pipe or a device.
    pub fn can_be_read_back(&self) -> bool {
        self.file.metadata().is_ok_and(|metadata| metadata.is_file())
    }

    /// All that the file holds.
    pub fn into_results(mut self) -> Result<Results> {
        self.flush()?;
        let mut indexer = Indexer::default();
        indexer.add(Input::Open(&self.path, self.file.try_clone()?))?;
        Ok(indexer.finish()?.0)
    }
}

impl Drop for Writer {
    /// Saves the finished games when something else ends the run with an error.
    fn drop(&mut self) {
        if let Err(error) = self.flush() {
            text::warn(error);
        }
    }
}

/// Opens and locks the file without changing it.
fn open_file(path: &Path, if_exists: IfExists) -> Result<File> {
    ensure!(path != Path::new("-"), "standard output carries the report; name a file");
    ensure!(!path.is_dir(), "it is a folder; name a file");
    if path.exists() && !path.is_file() {
        // A pipe or a device has nothing to lose, and many runs may share it.
        ensure!(if_exists != IfExists::Resume, "--resume needs a regular file");
        return Ok(OpenOptions::new().write(true).open(path)?);
    }
    if let Ok(existing) = Handle::from_path(path) {
        let is_shared = [Handle::stdout(), Handle::stderr()].into_iter().flatten().any(|stream| stream == existing);
        ensure!(!is_shared, "this run's output is redirected to it, which would damage it; use two files");
    }
    let mut options = OpenOptions::new();
    options.read(true).append(true).create(true).create_new(if_exists == IfExists::Refuse);
    let file = match options.open(path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            bail!("it already exists; add --resume to continue it, or --force to replace it")
        }
        Err(error) if error.kind() == ErrorKind::NotFound => bail!("its folder does not exist; make that first"),
        opened => opened?,
    };
    match file.try_lock() {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => bail!("another run is writing it; wait for that run, or name another file"),
        Err(TryLockError::Error(error)) => {
            text::warn(format_args!("cannot lock {} ({error}); let no other run write it", path.display()));
        }
    }
    Ok(file)
}

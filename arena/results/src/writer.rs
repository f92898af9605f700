//! Appends a run to a results file.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use arena_game::GameRecord;
use same_file::Handle;

use crate::error::{OpenError, Warning, WriteError};
use crate::exclusive;
use crate::files::{Input, is_utf8};
use crate::game_line::Encoder;
use crate::header::Header;
use crate::results::{Indexer, Results};
use crate::resume::{self, EarlierGames};
use crate::syncer::Syncer;

type Result<T, E = WriteError> = std::result::Result<T, E>;

const BUFFER_BYTES: usize = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IfExists {
    Refuse,
    Replace,
    Resume,
}

/// Holds the file's lock while it lives. Games are safe from a kill once [`Writer::flush`] returns.
pub struct Writer {
    /// For a temporary file, this is its folder.
    path: PathBuf,
    file: File,
    is_temporary: bool,
    /// A pipe, a device or a temporary file has none, since there is nothing to keep on a disk.
    syncer: Option<Syncer>,
    encoder: Encoder,
    /// Whole lines only.
    buffer: Vec<u8>,
}

impl Writer {
    /// Writes the header at once. If the file is refused, it is left as it was.
    pub fn open(
        path: &Path,
        if_exists: IfExists,
        header: &Header,
        warn: impl FnMut(Warning),
    ) -> Result<(Self, Option<EarlierGames>)> {
        Self::open_if(path, if_exists, header, warn, |_| Ok(()))
    }

    /// Like [`Writer::open`], but `approve` sees the games of a file that is to be resumed, and may refuse it too.
    pub fn open_if<E: From<WriteError>>(
        path: &Path,
        if_exists: IfExists,
        header: &Header,
        mut warn: impl FnMut(Warning),
        approve: impl FnOnce(&EarlierGames) -> Result<(), E>,
    ) -> Result<(Self, Option<EarlierGames>), E> {
        let mut opening = header.to_line().map_err(WriteError::from)?;
        let refusal = |source| WriteError::Open { path: path.into(), source };
        let failure = |error| refusal(OpenError::Io(error));
        let mut file = open_file(path, if_exists, &mut warn).map_err(refusal)?;
        let mut earlier = None;
        match if_exists {
            _ if !file.metadata().map_err(failure)?.is_file() => {}
            IfExists::Refuse => {}
            IfExists::Replace => file.set_len(0).map_err(failure)?,
            IfExists::Resume => {
                let resumption = resume::prepare(path, file.try_clone().map_err(failure)?, header, &mut warn)?;
                approve(&resumption.earlier)?;
                if !is_utf8(&file).map_err(failure)? {
                    file = exclusive::convert_to_utf8(path, file).map_err(failure)?;
                    warn(Warning::Converted(path.into()));
                }
                file.set_len(resumption.intact).map_err(failure)?;
                if !resumption.needs_header {
                    opening.clear();
                }
                if resumption.intact > 0 {
                    opening.insert(0, b'\n');
                }
                earlier = Some(resumption.earlier);
            }
        }
        let mut writer = Self::new(path, file, header, opening);
        writer.flush()?;
        if writer.can_be_read_back() {
            writer.syncer = Some(writer.file.try_clone().and_then(Syncer::of).map_err(failure)?);
        }
        Ok((writer, earlier))
    }

    /// Writes to a file that has no name, and goes away with the process.
    pub fn temporary(header: &Header) -> Result<Self> {
        let folder = std::env::temp_dir();
        let failure = |source| WriteError::NoTemporaryFile { folder: folder.clone(), source };
        let mut writer = Self::new(&folder, tempfile::tempfile().map_err(failure)?, header, header.to_line()?);
        writer.is_temporary = true;
        Ok(writer)
    }

    fn new(path: &Path, file: File, header: &Header, opening: Vec<u8>) -> Self {
        let encoder = Encoder::new(&header.solvers);
        Self { path: path.into(), file, is_temporary: false, syncer: None, encoder, buffer: opening }
    }

    /// `solver` is a place in the header's list.
    pub fn write(&mut self, solver: usize, record: &GameRecord) -> Result<()> {
        self.encoder.append(solver, record, &mut self.buffer)?;
        if self.buffer.len() >= BUFFER_BYTES { self.flush() } else { Ok(()) }
    }

    pub fn flush(&mut self) -> Result<()> {
        let written = exclusive::append(&self.file, &self.buffer);
        self.buffer.clear();
        let ended = self.syncer.take_if(|syncer| syncer.has_ended());
        written.and_then(|()| ended.map_or(Ok(()), Syncer::finish)).map_err(|error| self.explain(error))
    }

    /// Flushes, and waits until the games are on the disk.
    pub fn sync(&mut self) -> Result<()> {
        self.flush()?;
        self.syncer.take().map_or(Ok(()), Syncer::finish).map_err(|error| self.explain(error))
    }

    fn explain(&self, error: io::Error) -> WriteError {
        let path = self.path.clone();
        if self.is_temporary {
            WriteError::Temporary { folder: path, error }
        } else if self.can_be_read_back() {
            WriteError::File { path, error }
        } else {
            WriteError::Stream { path, error }
        }
    }

    /// False for a pipe or a device.
    pub fn can_be_read_back(&self) -> bool {
        self.file.metadata().is_ok_and(|metadata| metadata.is_file())
    }

    /// All that the file holds.
    pub fn into_results(mut self) -> Result<Results> {
        self.flush()?;
        let mut indexer = Indexer::default();
        let file = self.file.try_clone().map_err(|error| self.explain(error))?;
        indexer.add(Input::Open(&self.path, file))?;
        Ok(indexer.finish()?)
    }
}

impl Drop for Writer {
    /// Saves what is buffered, if it can. Call [`Writer::flush`] first to learn of a failure.
    fn drop(&mut self) {
        let _ = self.flush();
    }
}

/// Opens and locks the file without changing it.
fn open_file(path: &Path, if_exists: IfExists, mut warn: impl FnMut(Warning)) -> Result<File, OpenError> {
    if path == Path::new("-") {
        return Err(OpenError::StandardOutput);
    }
    if path.is_dir() {
        return Err(OpenError::Folder);
    }
    if path.exists() && !path.is_file() {
        // A pipe or a device has nothing to lose, and many runs may share it.
        if if_exists == IfExists::Resume {
            return Err(OpenError::ResumingAStream);
        }
        return Ok(OpenOptions::new().write(true).open(path)?);
    }
    if let Ok(existing) = Handle::from_path(path) {
        let is_shared = [Handle::stdout(), Handle::stderr()].into_iter().flatten().any(|stream| stream == existing);
        if is_shared {
            return Err(OpenError::Redirected);
        }
    }
    let file = match exclusive::options().create(true).create_new(if_exists == IfExists::Refuse).open(path) {
        Err(error) if exclusive::is_taken(&error) => return Err(OpenError::Locked),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => return Err(OpenError::Exists),
        Err(error) if error.kind() == ErrorKind::NotFound => return Err(OpenError::NoFolder),
        opened => opened?,
    };
    match exclusive::lock(&file) {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => return Err(OpenError::Locked),
        Err(TryLockError::Error(error)) => warn(Warning::Unlocked { path: path.into(), error }),
    }
    Ok(file)
}

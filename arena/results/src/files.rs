//! The files behind a set of results, to which an index points by offset.
//!
//! A pipe has no offsets, and neither has a file in UTF-16, as PowerShell's `>` saves one. Those are copied as they are read.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use arena_game::{GameRecord, Rules};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::{FileError, LineError, ReadError};
use crate::game_line::GameLine;
use crate::lines::{self, Extent, Line};

const READ_BYTES: usize = 1 << 16;

/// Offsets run on from one file to the next, as if they were joined.
#[derive(Debug, Default)]
pub(crate) struct Files {
    files: Vec<StoredFile>,
    end: u64,
    /// One file at a time is open, since there may be more shards than file descriptors.
    cursor: Mutex<Option<Cursor>>,
}

#[derive(Debug)]
struct StoredFile {
    path: PathBuf,
    start: u64,
    /// The open file, if `path` cannot be opened again because it is locked. For a pipe or UTF-16, it is a copy.
    kept: Option<File>,
}

#[derive(Debug)]
struct Cursor {
    start: u64,
    reader: BufReader<File>,
    offset: u64,
}

/// A file to read.
pub(crate) enum Input<'a> {
    /// `-` is standard input.
    Path(&'a Path),
    Open(&'a Path, File),
}

impl<'a> Input<'a> {
    /// The rules of the file's first header, and the file to read from its start, even if it is a pipe.
    pub fn with_rules(path: &'a Path) -> Result<(Option<Rules>, Self), ReadError> {
        let mut rules = None;
        let read = read_through(Self::Path(path), |line, _| {
            if let Line::Header(header, _) = line {
                rules.get_or_insert(header.rules);
            }
            Ok(())
        });
        let (_, copy) = read.map_err(|source| ReadError::File { path: path.into(), source })?;
        Ok((rules, copy.map_or(Self::Path(path), |copy| Self::Open(path, copy))))
    }

    pub fn path(&self) -> &'a Path {
        let (Self::Path(path) | Self::Open(path, _)) = self;
        path
    }
}

impl Files {
    /// Reads one more file through, calling `visit` with each line and its offset.
    pub fn add(
        &mut self,
        input: Input,
        mut visit: impl FnMut(Line, u64) -> Result<(), LineError>,
    ) -> Result<Extent, ReadError> {
        let path = input.path();
        let start = self.end;
        let (extent, kept) = read_through(input, |line, offset| visit(line, start + offset))
            .map_err(|source| ReadError::File { path: path.into(), source })?;
        self.files.push(StoredFile { path: path.into(), start, kept });
        self.end += extent.bytes;
        Ok(extent)
    }

    /// The game at `offset`, which was game `game` when the file was first read.
    pub fn record(&self, offset: u64, game: u64) -> Result<GameRecord, ReadError> {
        let read = |reader: &mut BufReader<File>| {
            // Reading on to the next line break would be too much where a file has lost its line breaks.
            let mut text = Vec::new();
            while reader.take(4096 + text.len() as u64).read_until(b'\n', &mut text)? > 0 {
                match lines::first_value::<GameLine>(&text) {
                    Some((_, Ok(line))) if line.game == game => {
                        return Ok((text.len() as u64, line.into_record().ok_or(FileError::Changed)?));
                    }
                    Some((_, Err(error))) if error.is_eof() => {}
                    _ => break,
                }
            }
            Err(FileError::Changed)
        };
        self.read_at(offset, read).map_err(|source| ReadError::File { path: self.file_at(offset).path.clone(), source })
    }

    /// The file and line of `offset`, for a message. Counting the lines takes a while.
    pub fn place(&self, offset: u64) -> String {
        let stored = self.file_at(offset);
        let count = |reader: &mut BufReader<File>| {
            let mut before = reader.take(offset - stored.start + 1);
            let mut number = 0;
            while before.skip_until(b'\n')? > 0 {
                number += 1;
            }
            Ok((offset - stored.start + 1 - before.limit(), number))
        };
        match self.read_at::<u64>(stored.start, count) {
            Ok(number) => format!("{}: line {number}", stored.path.display()),
            Err(_) => stored.path.display().to_string(),
        }
    }

    fn file_at(&self, offset: u64) -> &StoredFile {
        &self.files[self.files.partition_point(|stored| stored.start <= offset) - 1]
    }

    /// `read` says how many bytes it took, so that the next nearby read can use what is buffered.
    fn read_at<T>(
        &self,
        offset: u64,
        read: impl FnOnce(&mut BufReader<File>) -> Result<(u64, T), FileError>,
    ) -> Result<T, FileError> {
        let stored = self.file_at(offset);
        let mut slot = self.cursor.lock().unwrap_or_else(PoisonError::into_inner);
        let mut reader = match slot.take().filter(|cursor| cursor.start == stored.start) {
            Some(mut cursor) => {
                cursor.reader.seek_relative(offset.wrapping_sub(cursor.offset) as i64)?;
                cursor.reader
            }
            None => {
                let mut file = stored.kept.as_ref().map_or_else(|| File::open(&stored.path), File::try_clone)?;
                file.seek(SeekFrom::Start(offset - stored.start))?;
                BufReader::new(file)
            }
        };
        let (length, value) = read(&mut reader)?;
        *slot = Some(Cursor { start: stored.start, reader, offset: offset + length });
        Ok(value)
    }
}

/// Also gives the file to keep, if its path will not do for reading it again.
fn read_through(
    input: Input,
    visit: impl FnMut(Line, u64) -> Result<(), LineError>,
) -> Result<(Extent, Option<File>), FileError> {
    let pipe: Box<dyn Read> = match input {
        Input::Open(_, file) if !is_utf8(&file)? => Box::new(file),
        Input::Open(_, file) => {
            return Ok((lines::read(BufReader::with_capacity(READ_BYTES, &file), visit)?, Some(file)));
        }
        Input::Path(path) if path == Path::new("-") => Box::new(io::stdin()),
        Input::Path(path) => {
            if path.is_dir() {
                return Err(FileError::Folder(path.into()));
            }
            let file = File::open(path)?;
            if file.metadata()?.is_file() && is_utf8(&file)? {
                return Ok((lines::read(BufReader::with_capacity(READ_BYTES, file), visit)?, None));
            }
            Box::new(file)
        }
    };
    let copy = tempfile::tempfile().map_err(FileError::NoTemporaryFile)?;
    let extent = lines::read(BufReader::with_capacity(READ_BYTES, Tee { pipe: decoded(pipe), copy: &copy }), visit)?;
    Ok((extent, Some(copy)))
}

/// Copies what is read, so that junk is refused before all of it has arrived.
struct Tee<'a, R> {
    pipe: R,
    copy: &'a File,
}

impl<R: Read> Read for Tee<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.pipe.read(buffer)?;
        let explain = |error| io::Error::other(format!("cannot copy it to a temporary file: {error}"));
        self.copy.write_all(&buffer[..length]).map_err(explain)?;
        Ok(length)
    }
}

/// `bytes` as UTF-8.
pub fn decoded(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).build(bytes)
}

/// Whether the file's own bytes are UTF-8, so that lines can be found by offset and appended. This rewinds the file.
pub(crate) fn is_utf8(mut file: &File) -> io::Result<bool> {
    let mut start = Vec::new();
    file.rewind()?;
    file.take(3).read_to_end(&mut start)?;
    file.rewind()?;
    Ok(Encoding::for_bom(&start).is_none_or(|(encoding, _)| encoding == UTF_8))
}

//! Files in UTF-16, as PowerShell's `>` saves them.

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::exclusive;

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

/// Puts a copy in UTF-8 in the place of `file`, in one step, and returns it locked and open for appending.
pub(crate) fn convert(path: &Path, mut file: File) -> io::Result<File> {
    let path = fs::canonicalize(path)?;
    let create = |name: &Path| exclusive::options().create_new(true).open(name);
    let mut copy = tempfile::Builder::new().make_in(path.parent().unwrap_or(&path), create)?;
    copy.as_file().set_permissions(file.metadata()?.permissions())?;
    file.rewind()?;
    io::copy(&mut decoded(&file), &mut copy)?;
    copy.as_file().sync_all()?;
    // No other run knows of the copy yet. This fails only on a system without locks, of which the user has been warned.
    let _ = exclusive::lock(copy.as_file());
    if cfg!(windows) {
        // An open file cannot be replaced there.
        drop(file);
    }
    Ok(copy.persist(path)?)
}

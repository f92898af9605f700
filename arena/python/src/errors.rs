//! The exceptions that errors become.

use std::io;

use arena_results::text::printable_lines;
use arena_results::{FileError, OpenError, ReadError, WriteError};
use pyo3::exceptions::PyValueError;
use pyo3::{PyErr, PyResult};

/// An `OSError` if the file could not be read, and a `ValueError` if what it holds is wrong.
pub fn from_read_error(error: ReadError) -> PyErr {
    match &error {
        ReadError::File { source: FileError::Io(cause), .. } => os_error(cause.kind(), describe(error)),
        ReadError::File { source: FileError::Folder(_), .. } => os_error(io::ErrorKind::IsADirectory, describe(error)),
        _ => PyValueError::new_err(describe(error)),
    }
}

/// An `OSError`, without the advice on flags that the command line gives.
pub fn from_write_error(error: WriteError) -> PyErr {
    match error {
        WriteError::Open { path, source: OpenError::Exists } => {
            os_error(io::ErrorKind::AlreadyExists, format!("{} already exists", path.display()))
        }
        WriteError::File { path, error } | WriteError::Open { path, source: OpenError::Io(error) } => {
            os_error(error.kind(), format!("cannot write {}: {error}", path.display()))
        }
        error => os_error(io::ErrorKind::Other, describe(error)),
    }
}

pub fn check_action_count(actions: &[u8], games: usize) -> PyResult<()> {
    if actions.len() != games {
        return Err(PyValueError::new_err(format!("there are {} actions for {games} games", actions.len())));
    }
    Ok(())
}

/// The subclass of `OSError` that goes with `kind`.
fn os_error(kind: io::ErrorKind, message: String) -> PyErr {
    io::Error::new(kind, message).into()
}

/// The error and its causes, as one sentence.
fn describe(error: impl Into<anyhow::Error>) -> String {
    printable_lines(&format!("{:#}", error.into())).into()
}

//! Where a solver's code comes from.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::file::PluginFile;
use crate::os::SharedFile;

#[derive(Clone, Debug)]
pub enum Source {
    Stock(&'static str),
    File(Arc<PluginFile>),
}

/// A [`Source`] as a worker is told of it.
#[derive(Serialize, Deserialize)]
pub(crate) enum Location {
    Stock(String),
    File { path: PathBuf, symbol: String },
}

impl Source {
    pub(crate) fn location(&self) -> Location {
        match self {
            Self::Stock(name) => Location::Stock((*name).into()),
            Self::File(file) => Location::File { path: file.copy.path(), symbol: file.symbol.clone() },
        }
    }
}

impl Location {
    /// The same place, in a form that a worker can still reach once it is confined.
    pub fn adopt(self) -> io::Result<Self> {
        match self {
            Self::Stock(_) => Ok(self),
            Self::File { path, symbol } => Ok(Self::File { path: SharedFile::adopt(&path)?, symbol }),
        }
    }
}

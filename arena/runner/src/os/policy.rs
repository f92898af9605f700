use std::ffi::OsString;

use serde::{Deserialize, Serialize};

/// What a confined process may do. By default it may read any file and start threads, and no more.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Policy {
    /// The programs that it starts are confined as it is.
    pub may_start_programs: bool,
    /// If given, the only files and folders that it may read.
    pub readable: Option<Vec<OsString>>,
}

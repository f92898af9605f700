//! What a solver's process may do, and what it was refused. Paths are `OsString`s, which serialise even if not UTF-8.

use std::ffi::OsString;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Policy {
    pub confinement: Confinement,
    /// The programs that it starts are confined as it is.
    pub may_start_programs: bool,
    /// The one folder in which it may write.
    pub scratch: Option<OsString>,
    /// Whether others' scratch folders must be closed to it. That slows its start, and a stock solver opens no file.
    pub may_open_files: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Confinement {
    Unconfined,
    /// It may read files and start threads. Where the system cannot enforce that, it runs all the same.
    Sandboxed,
    /// It may read only these files and folders. Where the system cannot enforce that, it must not run.
    Sealed {
        readable: Vec<OsString>,
    },
}

impl Policy {
    pub fn is_sealed(&self) -> bool {
        matches!(self.confinement, Confinement::Sealed { .. })
    }
}

/// What a traced process has done.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Trace {
    /// This shows that it has carried on after what it was refused.
    OpenedFile,
    Denied(Denial),
}

/// Something that a process was refused, and that it could have done outside the sandbox. Paths are absolute.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Denial {
    Read(OsString),
    Write(OsString),
    /// A Java virtual machine tries the network as it starts, whatever its program does.
    Network {
        is_jvm: bool,
    },
    /// To change a file's mode or times.
    Attributes,
    /// Any other system call, by its number.
    Call(i64),
    /// The system does not let the arena see what is refused.
    Unknown,
}

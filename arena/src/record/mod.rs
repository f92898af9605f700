//! The results file.

mod entry;

pub(crate) use self::entry::SolverEntry;

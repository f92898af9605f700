//! Playing games in worker processes, under a supervisor that loads no plugin.

mod limits;

pub(crate) use self::limits::Limits;

/// A solver that faults this many games in a row plays no more.
pub(crate) const FAULTS_TO_WITHDRAW: u32 = 10;

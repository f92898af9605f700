//! Playing games in worker processes, under a supervisor that loads no plugin.

mod limits;

pub(crate) use self::limits::Limits;

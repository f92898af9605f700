//! The supervisor's side of the workers: starting them, enforcing their limits, and turning what they do into events.

mod denial;
mod event;
mod failure;
mod handle;
mod output;
mod process;
mod single;
mod watchdog;
mod workers;

pub(crate) use self::event::Event;
pub use self::event::Turn;
pub(crate) use self::failure::Failure;
pub(crate) use self::process::Assignment;
pub(crate) use self::single::SingleWorker;
pub(crate) use self::watchdog::SAMPLE_PERIOD;
pub use self::watchdog::time_to_load;
pub(crate) use self::workers::{ProcessPool, WorkerId, WorkerPool};

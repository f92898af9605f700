//! Playing a batch: deciding who plays what next, and putting the finished games back in order.

mod plan;
mod rows;
mod schedule;
mod supervisor;
#[cfg(test)]
mod tests;
mod worker_tasks;

pub use self::plan::{BatchEnd, Observer, Plan};
pub(crate) use self::supervisor::Supervisor;

//! What runs inside a worker process. This is the only code that calls a solver.

mod child;
mod games;
mod launch;
mod link;
mod native;
#[cfg(feature = "portable")]
mod portable;
mod program;
mod sealed;
mod seam;
mod serve;
mod timed;
mod watched;

pub use self::serve::serve;

//! What runs inside a worker process. This is the only code that calls a solver.

mod games;
mod link;
mod native;
mod seam;
mod serve;
mod timed;
mod watched;

pub use self::serve::serve;

//! What runs inside a worker process. This is the only code that calls a solver.

mod games;
mod link;
mod native;
mod seam;
mod serve;

pub use self::serve::serve;

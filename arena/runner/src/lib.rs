//! Loads solvers and plays their games in worker processes, under a supervisor that runs no solver's code.
//!
//! Start at [`Runner`]. It admits solvers, plays batches and watches single games, all through one `pool` of workers.
//! A worker is this same executable, running [`serve`]. It loads one solver and plays whole games, so a move costs a
//! function call. It writes each move to a `journal` in shared memory, which shows that the worker is alive and still
//! holds the game if it dies. Orders and replies (the `protocol`) pass only between runs of games.
//!
//! This crate is an internal part of `snake-arena`, and its interface may change in any release.

#![allow(missing_docs)]
#![warn(clippy::print_stdout, clippy::print_stderr)]

mod admission;
mod batch;
mod call_times;
mod error;
mod host;
mod journal;
mod os;
mod pool;
mod protocol;
mod runner;
mod solver;
mod worker;

pub use arena_plugin_files::cargo;

pub use self::admission::AdmissionError;
pub use self::batch::{BatchEnd, Observer, Plan};
pub use self::call_times::CallTimes;
pub use self::error::RunError;
pub use self::host::{Host, Warning};
pub use self::os::prepare_process;
pub use self::pool::{Turn, time_to_load};
pub use self::protocol::WORKER_ARGUMENT;
pub use self::runner::{Runner, Watching};
pub use self::solver::{Entrant, MANIFEST, Source, needs_build, shows_seed, stock};
pub use self::worker::serve;

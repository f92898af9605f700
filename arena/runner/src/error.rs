//! Why games could not be played.

use std::io;
use std::path::PathBuf;

use arena_results::bounds;
use arena_results::text::{printable, printable_path};

/// The most moves in a row without a fruit that are played, whatever the stall limit. They take 25 MB.
pub(crate) const LONGEST_STALL: u64 = 100_000_000;

/// A game cannot be played to its end, because its moves would fill the memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GameTooLong {
    #[error(
        "it has gone {LONGEST_STALL} moves without a fruit, which is the arena's limit; give a --stall of at most that"
    )]
    WithoutFruit,
    #[error("it has passed {} moves, which is the arena's limit; give a lower --stall", bounds::MOVES)]
    InAll,
}

/// Why games could not be played, through no fault of a solver's moves.
#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error("interrupted")]
    Cancelled,
    #[error("cannot start a worker process{}", advice_on_starting(.0))]
    StartWorker(#[source] io::Error),
    #[error("game {game} of {} is too long", printable(label))]
    GameTooLong { label: String, game: u64, source: GameTooLong },
    #[error(
        "{} has changed since its solver was admitted, and to go on would mix two players' games; start again, or undo \
         the change and resume",
        printable_path(.0)
    )]
    SolverChanged(PathBuf),
    /// The solver did not load, for this reason.
    #[error("{0}")]
    Unloadable(String),
    /// A signal ended the solver as it loaded, as when the system runs out of memory.
    #[error("{0}")]
    KilledWhileLoading(String),
}

fn advice_on_starting(error: &io::Error) -> &'static str {
    if error.kind() == io::ErrorKind::NotFound { "" } else { "; if the system has run short, lower --jobs" }
}

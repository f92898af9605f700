use std::io;

/// Why games could not be played, through no fault of a solver's moves.
#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error("interrupted")]
    Cancelled,
    #[error("cannot start a worker process; if the system has run short, lower --jobs")]
    StartWorker(#[source] io::Error),
    /// The solver did not load, for this reason.
    #[error("{0}")]
    Unloadable(String),
}

//! How a command ends.

use std::io;

/// The exit statuses. A command that returns an error ends with [`Status::BadInput`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    Done = 0,
    /// A solver faulted, failed `check` or was left out, or a game failed `--verify`.
    Failed = 1,
    BadInput = 2,
    /// A solver is not shown to be within the margin of the baseline.
    GateFailed = 3,
    Interrupted = 130,
}

/// Whether the error only means that a reader such as `head` has seen enough.
pub(crate) fn is_closed_pipe(error: &anyhow::Error) -> bool {
    stdout_error(error).is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

/// A bare I/O error is about stdout, since any other is wrapped in one that names its file.
pub(crate) fn stdout_error(error: &anyhow::Error) -> Option<&io::Error> {
    error.chain().next()?.downcast_ref()
}

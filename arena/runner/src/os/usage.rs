use std::time::Duration;

/// A sample of what a worker is doing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Usage {
    /// How long its threads have run on a core.
    pub cpu: Duration,
    /// Whether all of them are asleep or stopped, as opposed to running or waiting for a core.
    pub blocked: bool,
    pub resident_bytes: u64,
}

use std::time::Duration;

/// What a plugin may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Limits {
    pub move_timeout: Option<Duration>,
    /// Resident bytes per worker.
    pub memory: u64,
    pub sandbox: bool,
}

impl Default for Limits {
    fn default() -> Self {
        Self { move_timeout: Some(Duration::from_secs(2)), memory: 2 << 30, sandbox: true }
    }
}

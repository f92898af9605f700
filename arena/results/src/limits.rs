use std::path::PathBuf;
use std::time::Duration;

/// What a solver may use. A results file keeps them, since they are needed to make a fault happen again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub move_timeout: Option<Duration>,
    /// The time for all the calls of one game together.
    pub game_timeout: Option<Duration>,
    /// The work for one game. It limits only portable plugins.
    pub fuel: Option<u64>,
    /// Resident bytes per worker.
    pub memory: u64,
    pub sandbox: bool,
    /// Whether the solver is kept from the seed, and so from the fruit to come.
    pub sealed: bool,
    /// What a sealed solver may read besides its own files, with no link in any path. A results file does not keep these,
    /// since they belong to one machine. They are given once and last for the whole process, so that limits stay `Copy`.
    pub allow_read: &'static [PathBuf],
}

impl Default for Limits {
    fn default() -> Self {
        Self { move_timeout: Some(Duration::from_secs(2)), memory: 2 << 30, sandbox: true, sealed: false, ..Self::NONE }
    }
}

impl Limits {
    pub(crate) const NONE: Self = Self {
        move_timeout: None,
        game_timeout: None,
        fuel: None,
        memory: u64::MAX,
        sandbox: false,
        sealed: true,
        allow_read: &[],
    };

    /// The tighter of each two limits. Games count as sealed only if all of them were.
    pub(crate) fn strictest(self, other: Self) -> Self {
        Self {
            move_timeout: self.move_timeout.into_iter().chain(other.move_timeout).min(),
            game_timeout: self.game_timeout.into_iter().chain(other.game_timeout).min(),
            fuel: self.fuel.into_iter().chain(other.fuel).min(),
            memory: self.memory.min(other.memory),
            sandbox: self.sandbox || other.sandbox,
            sealed: self.sealed && other.sealed,
            allow_read: if self.allow_read.is_empty() { other.allow_read } else { self.allow_read },
        }
    }
}

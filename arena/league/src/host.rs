//! What a league needs from the program that uses it.

use std::fs::File;
use std::path::Path;
use std::process::Stdio;
use std::sync::Arc;

use arena_runner::cargo::BuildHost;
use arena_runner::{Runner, Warning};

/// Its methods may be called from any thread.
pub trait Host: Send + Sync {
    /// Whether to stop as soon as the finished games are safe.
    fn is_cancelled(&self) -> bool;

    /// A seed that no solver can guess, or why there is none.
    fn draw_seed(&self) -> Result<u64, String>;

    fn notify(&self, event: Event);
}

/// Something that the organiser should know. None tells of a ranked game.
pub enum Event<'a> {
    WaitingForAnotherCall,
    /// The games that were played under the earlier rules no longer count.
    RulesChanged,
    LimitsChanged,
    Building {
        file: &'a str,
    },
    BuildFailed {
        log: &'a Path,
    },
    /// These files were added, changed or removed after the final was drawn.
    TooLate {
        files: &'a [String],
    },
    /// So many ranked games are about to be played.
    Playing {
        games: u64,
    },
    GamePlayed,
}

/// A runner that repeats nothing that an entry says, since that could tell of the fruit in a ranked game. A build's
/// messages go to `build_log`.
pub(crate) fn quiet_runner(host: &Arc<dyn Host>, build_log: Option<File>) -> Runner {
    Runner::new(Arc::new(QuietHost { host: host.clone(), build_log }))
}

struct QuietHost {
    host: Arc<dyn Host>,
    build_log: Option<File>,
}

impl arena_runner::Host for QuietHost {
    /// A warning may quote a fault's message.
    fn warn(&self, _: Warning) {}

    fn solver_printed(&self, _: &str) {}
}

impl BuildHost for QuietHost {
    fn is_cancelled(&self) -> bool {
        self.host.is_cancelled()
    }

    fn build_output(&self) -> Stdio {
        self.build_log.as_ref().and_then(|log| log.try_clone().ok()).map_or_else(Stdio::null, Stdio::from)
    }
}

//! A runner that repeats nothing that an entry says, since that could tell of the fruit in a ranked game.

use std::fs::File;
use std::process::Stdio;
use std::sync::Arc;

use arena_runner::{Host, Runner, Warning};

use crate::interrupt;

/// A build's messages go to `build_log`.
pub(super) fn quiet_runner(build_log: Option<File>) -> Runner {
    Runner::new(Arc::new(QuietHost { build_log }))
}

struct QuietHost {
    build_log: Option<File>,
}

impl Host for QuietHost {
    fn is_cancelled(&self) -> bool {
        interrupt::requested()
    }

    /// A warning may quote a fault's message.
    fn warn(&self, _: Warning) {}

    fn solver_printed(&self, _: &str) {}

    fn build_output(&self) -> Stdio {
        self.build_log.as_ref().and_then(|log| log.try_clone().ok()).map_or_else(Stdio::null, Stdio::from)
    }
}

//! Connects a league to this process's stderr and signals.

use std::sync::{Mutex, MutexGuard, PoisonError};

use arena_league::{Event, Host};
use arena_results::text::printable;
use indicatif::ProgressBar;

use super::text::some_names;
use crate::seed::Seed;
use crate::{interrupt, stderr};

#[derive(Default)]
pub(crate) struct TerminalHost {
    bar: Mutex<Option<ProgressBar>>,
}

impl TerminalHost {
    pub fn clear_progress(&self) {
        *self.bar() = None;
    }

    fn bar(&self) -> MutexGuard<'_, Option<ProgressBar>> {
        self.bar.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Host for TerminalHost {
    fn is_cancelled(&self) -> bool {
        interrupt::requested()
    }

    fn draw_seed(&self) -> Result<u64, String> {
        Ok(Seed::draw()?.number)
    }

    fn notify(&self, event: Event) {
        let tell_of_change = |what| {
            stderr::tell(format!("the {what} have changed, so games that were played under others no longer count"))
        };
        match event {
            Event::WaitingForAnotherCall => stderr::tell("waiting for another call on this league"),
            Event::RulesChanged => tell_of_change("rules"),
            Event::LimitsChanged => tell_of_change("limits"),
            Event::Building { file } => stderr::tell(format_args!("building {}", printable(file))),
            Event::BuildFailed { log } => {
                stderr::warn(format_args!("a build failed; its messages are in {}", log.display()));
            }
            Event::TooLate { files } => stderr::warn(format_args!(
                "the final has been drawn, and takes in no change to {}; --reopen sets it aside",
                some_names(files.iter()).unwrap_or_default()
            )),
            Event::Playing { games } => {
                self.clear_progress();
                *self.bar() = Some(stderr::progress_bar(games));
            }
            Event::GamePlayed => self.bar().iter().for_each(|bar| bar.inc(1)),
        }
    }
}

//! Has a worker compile a portable plugin, once for all its games. In a worker a compile can be limited, and stopped.

use std::fs;
use std::sync::Arc;
use std::time::Duration;

use arena_results::Limits;

use crate::error::RunError;
use crate::host::Host;
use crate::os::SharedFile;
use crate::pool::{Assignment, Event, Failure, SingleWorker};
use crate::protocol::WorkerConfig;

/// This holds even under `--move-timeout off`.
const COMPILE_TIME: Duration = Duration::from_secs(30);

/// The machine code for the portable plugin of `assignment`.
pub(crate) fn compile(host: &Arc<dyn Host>, assignment: &Assignment) -> Result<SharedFile, RunError> {
    let no_room = |error| RunError::Unloadable(format!("the arena cannot keep its machine code: {error}"));
    let output = SharedFile::new().map_err(no_room)?;
    let config = WorkerConfig { compile_into: Some(output.path()), ..assignment.config.clone() };
    let limits = Limits { move_timeout: Some(COMPILE_TIME), game_timeout: None, ..assignment.limits };
    let mut worker = SingleWorker::spawn(host, &Assignment { config, limits, ..*assignment })?;
    Err(RunError::Unloadable(match worker.next_event()? {
        Event::Finished { .. } => {
            return fs::read(output.path()).and_then(|code| SharedFile::frozen(&code)).map_err(no_room);
        }
        Event::Failed { failure: Failure::Unloadable(reason), .. } => reason,
        Event::Failed { failure: Failure::Fault(_, what), .. } => {
            format!("its compiler {}", what.trim_end_matches(" while loading"))
        }
        other => unreachable!("a worker that only compiles cannot report {other:?}"),
    }))
}

//! How long the threads of this process's descendants have run, and waited for a core.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::process;
use std::time::Duration;

use procfs_core::FromRead;
use procfs_core::process::Schedstat;

use super::descendants::Descendants;

pub(super) struct DescendantTimes {
    descendants: Descendants,
    /// Each thread's `schedstat`, and what it last said.
    threads: BTreeMap<PathBuf, (File, Option<Schedstat>)>,
}

/// What the threads did between two readings.
#[derive(Default)]
pub(super) struct Activity {
    /// The longest that any one of them ran.
    pub ran: Duration,
    /// The sum of their waits for a core.
    pub waited_for_core: Duration,
}

impl DescendantTimes {
    pub fn new() -> Self {
        let mut times = Self { descendants: Descendants::of(process::id()), threads: BTreeMap::new() };
        times.find_new_threads();
        times
    }

    /// This is slow. The next reading counts all that the new threads have ever waited, and none of their running.
    pub fn find_new_threads(&mut self) {
        for process in self.descendants.look() {
            for thread in fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten() {
                let path = thread.path().join("schedstat");
                if !self.threads.contains_key(&path)
                    && let Ok(file) = File::open(&path)
                {
                    self.threads.insert(path, (file, None));
                }
            }
        }
    }

    pub fn since_last_reading(&mut self) -> Activity {
        let mut activity = Activity::default();
        self.threads.retain(|_, (file, last)| {
            let Some(now) = read_schedstat(file) else { return false };
            let (ran, waited) = last.as_ref().map_or((u64::MAX, 0), |last| (last.sum_exec_runtime, last.run_delay));
            activity.ran = activity.ran.max(Duration::from_nanos(now.sum_exec_runtime.saturating_sub(ran)));
            activity.waited_for_core += Duration::from_nanos(now.run_delay.saturating_sub(waited));
            *last = Some(now);
            true
        });
        activity
    }
}

pub(super) fn read_schedstat(file: &File) -> Option<Schedstat> {
    let mut buffer = [0; 128];
    let length = file.read_at(&mut buffer, 0).ok()?;
    Schedstat::from_read(&buffer[..length]).ok()
}

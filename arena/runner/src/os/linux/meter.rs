use std::fs::{self, File};
use std::os::unix::fs::FileExt;
use std::time::Duration;

use procfs_core::FromRead;
use procfs_core::process::Stat;
use rustix::param::{clock_ticks_per_second, page_size};

use super::machine::cores;
use crate::os::usage::Usage;

/// Reads the kernel's figures for a process.
pub(crate) struct Meter {
    process: u32,
    /// The process's `stat` file, which is kept open because it is read a hundred times a second.
    stat: Option<File>,
}

impl Meter {
    pub fn new(process: u32) -> Self {
        Self { process, stat: File::open(format!("/proc/{process}/stat")).ok() }
    }

    pub fn sample(&self) -> Option<Usage> {
        let mut buffer = [0; 2048];
        let length = self.stat.as_ref()?.read_at(&mut buffer, 0).ok()?;
        let stat = Stat::from_read(&buffer[..length]).ok()?;
        let parallel_threads =
            if stat.num_threads > 1 { self.runnable_threads().min(cores()) } else { is_runnable(&stat).into() };
        Some(Usage {
            cpu: Duration::from_millis((stat.utime + stat.stime) * 1000 / clock_ticks_per_second()),
            parallel_threads,
            resident_bytes: stat.rss * page_size() as u64,
        })
    }

    fn runnable_threads(&self) -> u32 {
        let threads = fs::read_dir(format!("/proc/{}/task", self.process)).into_iter().flatten().flatten();
        threads.filter_map(|thread| Stat::from_file(thread.path().join("stat")).ok()).filter(is_runnable).count() as u32
    }
}

fn is_runnable(stat: &Stat) -> bool {
    stat.state == 'R'
}

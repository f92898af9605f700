use std::fs::{self, File};
use std::os::unix::fs::FileExt;
use std::time::Duration;

use rustix::param::{clock_ticks_per_second, page_size};

use crate::os::Usage;

/// Reads the kernel's figures for a process.
pub(crate) struct Meter {
    process: u32,
    stat: Option<File>,
}

impl Meter {
    pub fn new(process: u32) -> Self {
        Self { process, stat: File::open(format!("/proc/{process}/stat")).ok() }
    }

    pub fn sample(&self) -> Option<Usage> {
        let mut buffer = [0; 1024];
        let length = self.stat.as_ref()?.read_at(&mut buffer, 0).ok()?;
        let stat = Stat::new(&buffer[..length])?;
        let ticks = stat.number(Stat::USER_TICKS)? + stat.number(Stat::SYSTEM_TICKS)?;
        let is_runnable = stat.is_runnable() || (stat.number(Stat::THREADS)? > 1 && self.has_runnable_thread());
        Some(Usage {
            cpu: Duration::from_millis(ticks * 1000 / clock_ticks_per_second()),
            blocked: !is_runnable,
            resident_bytes: stat.number(Stat::RESIDENT_PAGES)? * page_size() as u64,
        })
    }

    fn has_runnable_thread(&self) -> bool {
        let threads = fs::read_dir(format!("/proc/{}/task", self.process)).into_iter().flatten().flatten();
        let mut lines = threads.filter_map(|thread| fs::read(thread.path().join("stat")).ok());
        lines.any(|line| Stat::new(&line).is_some_and(|stat| stat.is_runnable()))
    }
}

/// A `stat` line from its third field on. The second is the thread's name, in parentheses, and may hold any bytes.
struct Stat<'a>(&'a str);

impl<'a> Stat<'a> {
    // As numbered in proc_pid_stat(5).
    const STATE: usize = 3;
    const USER_TICKS: usize = 14;
    const SYSTEM_TICKS: usize = 15;
    const THREADS: usize = 20;
    const RESIDENT_PAGES: usize = 24;

    fn new(line: &'a [u8]) -> Option<Self> {
        str::from_utf8(line.rsplit(|&byte| byte == b')').next()?).ok().map(Self)
    }

    fn field(&self, number: usize) -> Option<&'a str> {
        self.0.split_ascii_whitespace().nth(number - Self::STATE)
    }

    fn number(&self, number: usize) -> Option<u64> {
        self.field(number)?.parse().ok()
    }

    fn is_runnable(&self) -> bool {
        self.field(Self::STATE) == Some("R")
    }
}

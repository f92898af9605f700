use std::fs::File;
use std::os::unix::fs::FileExt;
use std::time::Duration;

use rustix::param::{clock_ticks_per_second, page_size};

use crate::os::Usage;

/// Reads the kernel's figures for a process's main thread.
pub(crate) struct Meter(Option<File>);

impl Meter {
    pub fn new(process: u32) -> Self {
        Self(File::open(format!("/proc/{process}/task/{process}/stat")).ok())
    }

    pub fn sample(&self) -> Option<Usage> {
        let mut buffer = [0; 1024];
        let length = self.0.as_ref()?.read_at(&mut buffer, 0).ok()?;
        // Field 2 is the thread's name, in parentheses, and may hold any bytes.
        let after_name = buffer[..length].rsplit(|&byte| byte == b')').next()?;
        let fields: Vec<_> = str::from_utf8(after_name).ok()?.split_ascii_whitespace().collect();
        let field = |number_in_proc_5: usize| fields.get(number_in_proc_5 - 3)?.parse::<u64>().ok();
        Some(Usage {
            cpu: Duration::from_millis((field(14)? + field(15)?) * 1000 / clock_ticks_per_second()),
            blocked: *fields.first()? != "R",
            resident_bytes: field(24)? * page_size() as u64,
        })
    }
}

//! Answers on Linux what `macos.rs` answers on macOS, so that the tests can run everything else that macOS runs.

use std::fs;

use procfs_core::FromRead;
use procfs_core::process::Stat;
use rustix::param::page_size;
use rustix::process::Pid;

pub(super) fn members_of_group(group: Pid) -> Vec<Pid> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let processes = entries.filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?));
    processes.filter(|&process| stat(process).is_some_and(|stat| stat.pgrp == group.as_raw_pid())).collect()
}

pub(super) fn resident_bytes(process: Pid) -> Option<u64> {
    Some(stat(process)?.rss * page_size() as u64)
}

fn stat(process: Pid) -> Option<Stat> {
    Stat::from_file(format!("/proc/{}/stat", process.as_raw_pid())).ok()
}

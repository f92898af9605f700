//! On any other Unix the arena learns nothing of other processes, and so has no memory limit.

use rustix::process::Pid;

pub(super) fn members_of_group(_group: Pid) -> Vec<Pid> {
    Vec::new()
}

pub(super) fn resident_bytes(_process: Pid) -> Option<u64> {
    None
}

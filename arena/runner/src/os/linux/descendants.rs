//! The processes that a worker has started, directly or not: finding them, and ending them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Read};
use std::{mem, thread};

use rustix::io::Errno;
use rustix::process::{self, Pid, Signal};
use signal_hook::consts::SIGHUP;
use signal_hook::iterator::Signals;

/// Keeps track of one process's descendants. Not every kernel lists a process's children, so it asks each new process
/// of the system for its parent.
pub(super) struct Descendants {
    ancestor: u32,
    /// Every process that was alive at the last look, and whether it is a descendant.
    known: BTreeMap<u32, bool>,
}

impl Descendants {
    pub fn of(ancestor: u32) -> Self {
        Self { ancestor, known: BTreeMap::new() }
    }

    /// How many processes the last look went through.
    pub fn processes_seen(&self) -> usize {
        self.known.len()
    }

    pub fn look(&mut self) -> BTreeSet<u32> {
        let before = mem::take(&mut self.known);
        let mut parents = BTreeMap::new();
        let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
        for id in entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()) {
            if let Some(&is_descendant) = before.get(&id) {
                self.known.insert(id, is_descendant);
            } else if let Some(parent) = parent_of(id) {
                parents.insert(id, parent);
            }
        }
        // Ids wrap round, so a child can come before its parent.
        let is_inside = |known: &BTreeMap<u32, bool>, id| id == self.ancestor || known.get(&id) == Some(&true);
        while let Some((&id, _)) = parents.iter().find(|&(_, &parent)| is_inside(&self.known, parent)) {
            parents.remove(&id);
            self.known.insert(id, true);
        }
        self.known.extend(parents.into_keys().map(|id| (id, false)));
        self.known.iter().filter_map(|(&id, &is_descendant)| is_descendant.then_some(id)).collect()
    }
}

/// Each worker has this asked of every process of the system several times, so it takes one read and parses one field.
fn parent_of(id: u32) -> Option<u32> {
    let mut start = [0; 128];
    let length = File::open(format!("/proc/{id}/stat")).ok()?.read(&mut start).ok()?;
    // The line starts `ID (NAME) STATE PARENT `, and the name can hold any bytes.
    let after_name = start[..length].rsplit(|&byte| byte == b')').next()?;
    str::from_utf8(after_name).ok()?.split(' ').nth(2)?.parse().ok()
}

/// Makes this worker answer for every process that it starts.
///
/// They stay its descendants even if their parents end. They share a new process group with it, which the sandbox does
/// not let them leave. And when the worker exits or the supervisor dies, the worker kills them all.
pub(crate) fn lead_descendants() -> io::Result<()> {
    extern "C" fn on_exit() {
        kill_descendants();
    }

    // SAFETY: `on_exit` lives as long as the process, and does not call `exit`.
    unsafe { libc::atexit(on_exit) };
    process::setsid()?;
    match process::set_child_subreaper(Some(process::getpid())) {
        // qemu-user 7.2 lacks the call. There a process whose parent has ended is no longer measured.
        Ok(()) | Err(Errno::INVAL) => {}
        Err(error) => return Err(error.into()),
    }
    let mut orphaned = Signals::new([SIGHUP])?;
    thread::Builder::new().spawn(move || {
        orphaned.forever().next();
        kill_with_descendants(std::process::id());
    })?;
    Ok(process::set_parent_process_death_signal(Some(Signal::HUP))?)
}

/// Kills what this worker has started.
pub(crate) fn kill_descendants() {
    kill_descendants_of(std::process::id());
}

fn kill_descendants_of(leader: u32) {
    for id in Descendants::of(leader).look().into_iter().filter_map(pid) {
        let _ = process::kill_process(id, Signal::KILL);
    }
}

/// Kills a worker that has called [`lead_descendants`], and all that it has started. It must not have been waited for.
pub(super) fn kill_with_descendants(leader: u32) {
    // The first step reaches those that have left the group, and the second those that were started meanwhile.
    kill_descendants_of(leader);
    if let Some(group) = pid(leader) {
        let _ = process::kill_process_group(group, Signal::KILL);
    }
}

fn pid(id: u32) -> Option<Pid> {
    Pid::from_raw(id.try_into().ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_hides_a_process_from_its_ancestor() {
        // A thread has a `stat` of its own, with its name and its process's parent.
        let ask = || parent_of(rustix::thread::gettid().as_raw_pid().cast_unsigned());
        let parent = thread::Builder::new().name("a) R 7 (\n".into()).spawn(ask).unwrap().join().unwrap();
        assert_eq!(parent, Some(std::os::unix::process::parent_id()));
    }
}

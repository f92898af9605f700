//! Measuring and killing a worker together with the processes that it starts. The figures are the kernel's, from `/proc`.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::Path;
use std::process::Child;
use std::time::{Duration, Instant};

use procfs_core::FromRead;
use procfs_core::process::Stat;
use rustix::param::{clock_ticks_per_second, page_size};
use rustix::process::{Pid, Signal, kill_process};

use super::descendants::{Descendants, kill_with_descendants};
use super::machine::cores;
use super::pairing::Pairing;
use crate::os::usage::Usage;

/// A look for new descendants costs about a microsecond for each process of the system. The next comes after this long
/// for each, so that looking takes a small share of a core on any machine.
const PAUSE_PER_PROCESS: Duration = Duration::from_micros(200);

/// A worker and the processes that it starts, as the supervisor sees them.
pub(crate) struct ProcessTree {
    worker_id: Pid,
    worker: Process,
    /// A worker that runs its solver itself has neither of these.
    descendants: Option<MeteredDescendants>,
    pairing: Option<Pairing>,
}

impl ProcessTree {
    pub fn of(worker: &Child, has_descendants: bool) -> io::Result<Self> {
        let worker_id = Pid::from_child(worker);
        let descendants = has_descendants.then(|| MeteredDescendants {
            finder: Descendants::of(worker.id()),
            found: BTreeMap::new(),
            next_look: Instant::now(),
        });
        let pairing = has_descendants.then(|| Pairing::of(worker_id)).flatten();
        Ok(Self { worker_id, worker: Process::new(worker.id()), descendants, pairing })
    }

    pub fn sample(&mut self) -> Option<Usage> {
        let mut usage = self.worker.usage()?;
        if let Some(descendants) = &mut self.descendants {
            descendants.look_if_due();
            for more in descendants.found.values().filter_map(Process::usage) {
                usage.cpu += more.cpu;
                usage.parallel_threads += more.parallel_threads;
                usage.resident_bytes += more.resident_bytes;
                usage.has_jvm |= more.has_jvm;
            }
            usage.awaits_input = usage.parallel_threads == 0 && descendants.is_any_reading_from(self.worker.id);
        }
        if usage.parallel_threads > 1 {
            usage.parallel_threads = usage.parallel_threads.min(cores());
        }
        Some(usage)
    }

    pub fn begin_order(&mut self) {
        self.pairing.iter_mut().for_each(Pairing::start_window);
    }

    /// Decides whether the worker and its child should share a core. It is called often while they play.
    pub fn review_cores(&mut self) {
        if let (Some(pairing), Some(descendants)) = (&mut self.pairing, &mut self.descendants) {
            pairing.review(|| descendants.finder.look());
        }
    }

    /// The size of the files that were deleted from `folder`, and that the solver still has open.
    pub fn deleted_bytes(&self, folder: &Path) -> u64 {
        let processes = self.descendants.iter().flat_map(|descendants| descendants.found.keys());
        let descriptors = processes.flat_map(|id| fs::read_dir(format!("/proc/{id}/fd"))).flatten().flatten();
        let inside = descriptors.map(|it| it.path()).filter(|it| it.read_link().is_ok_and(|to| to.starts_with(folder)));
        let deleted = inside.flat_map(fs::metadata).filter(|file| file.nlink() == 0);
        let sizes: BTreeMap<_, _> = deleted.map(|file| (file.ino(), file.len())).collect();
        sizes.into_values().fold(0, u64::saturating_add)
    }

    /// The worker must not have been waited for.
    pub fn kill(&self) {
        if self.descendants.is_some() {
            kill_with_descendants(self.worker.id);
        }
        let _ = kill_process(self.worker_id, Signal::KILL);
    }
}

struct MeteredDescendants {
    finder: Descendants,
    found: BTreeMap<u32, Process>,
    next_look: Instant,
}

impl MeteredDescendants {
    fn look_if_due(&mut self) {
        if self.found.is_empty() || Instant::now() >= self.next_look {
            let kept_or_new = |id| (id, self.found.remove(&id).unwrap_or_else(|| Process::new(id)));
            self.found = self.finder.look().into_iter().map(kept_or_new).collect();
            self.next_look = Instant::now() + PAUSE_PER_PROCESS * self.finder.processes_seen() as u32;
        }
    }

    /// Whether one of them is blocked in a read from its stdin, and that is a pipe which `worker` holds too.
    fn is_any_reading_from(&self, worker: u32) -> bool {
        let mut readers = self.found.values().filter(|process| process.is_reading_stdin());
        readers.any(|reader| {
            let Ok(stdin) = fs::read_link(format!("/proc/{}/fd/0", reader.id)) else { return false };
            let mut held = fs::read_dir(format!("/proc/{worker}/fd")).into_iter().flatten().flatten();
            held.any(|descriptor| descriptor.path().read_link().is_ok_and(|file| file == stdin))
        })
    }
}

struct Process {
    id: u32,
    /// The process's `stat` file, which is kept open because it is read a hundred times a second.
    stat: Option<File>,
}

impl Process {
    fn new(id: u32) -> Self {
        Self { id, stat: File::open(format!("/proc/{id}/stat")).ok() }
    }

    /// Its CPU time includes that of the children which it has waited for.
    fn usage(&self) -> Option<Usage> {
        let mut buffer = [0; 2048];
        let length = self.stat.as_ref()?.read_at(&mut buffer, 0).ok()?;
        let stat = Stat::from_read(&buffer[..length]).ok()?;
        let ticks = (stat.utime + stat.stime).saturating_add_signed(stat.cutime + stat.cstime);
        Some(Usage {
            cpu: Duration::from_millis(ticks * 1000 / clock_ticks_per_second()),
            parallel_threads: if stat.num_threads > 1 { self.runnable_threads() } else { is_runnable(&stat).into() },
            resident_bytes: stat.rss * page_size() as u64,
            awaits_input: false,
            has_jvm: stat.comm == "java",
        })
    }

    fn runnable_threads(&self) -> u32 {
        let threads = fs::read_dir(format!("/proc/{}/task", self.id)).into_iter().flatten().flatten();
        threads.filter_map(|thread| Stat::from_file(thread.path().join("stat")).ok()).filter(is_runnable).count() as u32
    }

    fn is_reading_stdin(&self) -> bool {
        let call = fs::read_to_string(format!("/proc/{}/syscall", self.id)).unwrap_or_default();
        call.starts_with(&format!("{} 0x0 ", libc::SYS_read))
    }
}

fn is_runnable(stat: &Stat) -> bool {
    stat.state == 'R'
}

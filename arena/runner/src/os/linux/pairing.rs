//! Keeping a worker and its child on one core while they take quick turns.
//!
//! Left alone, the kernel wakes each of the two on an idle core, which can take far longer than the turn itself. So the
//! supervisor pins the worker and the one thread that answers it to the core where that thread last ran. The solver's
//! other threads keep every core.
//!
//! The two are let go when the turns grow slow, or when they get too little of their core. That happens if another pair
//! has chosen the same core, or if the answering thread starts threads, which inherit its pin.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::time::{Duration, Instant};

use procfs_core::FromRead;
use procfs_core::process::{Schedstat, Stat};
use rustix::process::Pid;
use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

use super::descendant_times::read_schedstat;

/// Turns that take longer than this on average lose little by a slow wake-up.
const QUICK_TURN: Duration = Duration::from_millis(1);
/// A shorter time says too little to act on.
const SHORTEST_WINDOW: Duration = Duration::from_millis(4);
/// A pair with a core to itself runs for nearly all the time, and two pairs on one core for half of it each.
const LEAST_SHARE: f64 = 0.7;
/// The pause before another try doubles with each that fails at once, within these bounds.
const SHORTEST_PAUSE: Duration = Duration::from_millis(5);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);

pub(super) struct Pairing {
    worker: Thread,
    /// The cores that the arena may use.
    allowed: CpuSet,
    pin: Option<Pin>,
    window_start: Reading,
    next_try: Instant,
    pause: Duration,
}

struct Pin {
    partner: Thread,
    core: CpuSet,
}

#[derive(Clone, Copy)]
struct Reading {
    at: Instant,
    /// How often the worker has been given a core, which is about once for each turn.
    turns: u64,
    /// How long the worker and its partner, if it has one, have run.
    ran: Duration,
}

impl Pairing {
    /// There is none if the arena has one core, or the kernel keeps no account of threads.
    pub fn of(worker: Pid) -> Option<Self> {
        let allowed = sched_getaffinity(Some(worker)).ok().filter(|cores| cores.count() > 1)?;
        let window_start = Reading { at: Instant::now(), turns: 0, ran: Duration::ZERO };
        let worker = Thread::open(worker)?;
        Some(Self { worker, allowed, pin: None, window_start, next_try: window_start.at, pause: SHORTEST_PAUSE })
    }

    /// Forgets the time since the last review, as when the worker has been waiting for an order.
    pub fn start_window(&mut self) {
        self.window_start = self.read();
    }

    /// Pins the pair or lets it go, by what it did since the last review. `descendants` finds the solver's processes.
    pub fn review(&mut self, descendants: impl FnMut() -> BTreeSet<u32>) {
        let (before, now) = (self.window_start, self.read());
        let elapsed = now.at - before.at;
        if elapsed < SHORTEST_WINDOW {
            return;
        }
        let is_quick = now.turns.saturating_sub(before.turns) as f64 > elapsed.div_duration_f64(QUICK_TURN);
        let has_core = now.ran.saturating_sub(before.ran) > elapsed.mul_f64(LEAST_SHARE);
        match &self.pin {
            Some(_) if is_quick && has_core => self.pause = (self.pause / 2).max(SHORTEST_PAUSE),
            Some(Pin { core, .. }) => {
                self.release(core, descendants);
                self.pin = None;
                self.next_try = now.at + self.pause;
                self.pause = (self.pause * 2).min(LONGEST_PAUSE);
            }
            None if is_quick && now.at >= self.next_try => {
                self.pin = self.try_to_pin(descendants);
                self.next_try = now.at + LONGEST_PAUSE;
            }
            None => {}
        }
        self.start_window();
    }

    fn try_to_pin(&self, mut descendants: impl FnMut() -> BTreeSet<u32>) -> Option<Pin> {
        let threads = threads_of(descendants()).filter_map(Thread::open);
        let partner = threads.max_by_key(|thread| thread.account().map(|account| account.pcount))?;
        // A solver that has chosen its own cores keeps them.
        sched_getaffinity(Some(partner.id)).ok().filter(|cores| *cores == self.allowed)?;
        let last_core = Stat::from_file(format!("{}/stat", Thread::folder(partner.id))).ok()?.processor?;
        let mut core = CpuSet::new();
        core.set(usize::try_from(last_core).ok().filter(|&number| number < CpuSet::MAX_CPU)?);
        sched_setaffinity(Some(partner.id), &core).ok()?;
        let _ = sched_setaffinity(Some(self.worker.id), &core);
        Some(Pin { partner, core })
    }

    /// Gives every core back to the pair, and to the threads that have inherited its pin.
    fn release(&self, core: &CpuSet, mut descendants: impl FnMut() -> BTreeSet<u32>) {
        // The second pass finds the threads that were started during the first.
        for _ in 0..2 {
            for thread in threads_of(descendants()).chain([self.worker.id]) {
                if sched_getaffinity(Some(thread)).is_ok_and(|cores| cores == *core) {
                    let _ = sched_setaffinity(Some(thread), &self.allowed);
                }
            }
        }
    }

    fn read(&self) -> Reading {
        let worker = self.worker.account();
        let partner = self.pin.as_ref().and_then(|pin| pin.partner.account());
        let nanos = worker.iter().chain(&partner).map(|account| account.sum_exec_runtime).sum();
        Reading { at: Instant::now(), turns: worker.map_or(0, |it| it.pcount), ran: Duration::from_nanos(nanos) }
    }
}

struct Thread {
    id: Pid,
    schedstat: File,
}

impl Thread {
    fn folder(id: Pid) -> String {
        format!("/proc/{0}/task/{0}", id.as_raw_pid())
    }

    fn open(id: Pid) -> Option<Self> {
        Some(Self { id, schedstat: File::open(format!("{}/schedstat", Self::folder(id))).ok()? })
    }

    fn account(&self) -> Option<Schedstat> {
        read_schedstat(&self.schedstat)
    }
}

fn threads_of(processes: BTreeSet<u32>) -> impl Iterator<Item = Pid> {
    let entries = processes.into_iter().flat_map(|id| fs::read_dir(format!("/proc/{id}/task"))).flatten().flatten();
    entries.filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?))
}

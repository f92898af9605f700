//! Timing a call without counting the time that it waits for a core.

use std::fs::File;
use std::mem::MaybeUninit;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rustix::time::{ClockId, clock_gettime};

use super::descendant_times::{DescendantTimes, read_schedstat};
use super::machine::cores;

/// Other threads that used less CPU time than this are taken to have slept. The two clocks are read one after the other.
const NOISE: Duration = Duration::from_micros(50);

/// Times calls on the thread that made it.
pub(crate) struct Stopwatch {
    /// The kernel's account of how long this thread has waited for a core.
    schedstat: Option<File>,
    /// A reading takes several system calls, so one is reused for calls that start within this time of it.
    reuse_for: Duration,
    before: Reading,
    /// Present if the calls' work is done by processes that this one has started.
    descendants: Option<DescendantTimes>,
    /// Whether the process has been stopped and continued since that reading, as by Ctrl-Z and `fg`.
    was_suspended: Arc<AtomicBool>,
}

#[derive(Clone, Copy)]
struct Reading {
    at: Instant,
    thread_cpu: Duration,
    process_cpu: Duration,
    waited_for_core: Option<Duration>,
    /// How often the thread has gone to sleep.
    sleeps: libc::c_long,
}

impl Stopwatch {
    /// A call may be charged too little by up to `tolerance`, but never too much.
    pub fn new(tolerance: Duration, with_descendants: bool) -> Self {
        let mut descendants = with_descendants.then(DescendantTimes::new);
        descendants.as_mut().map(DescendantTimes::since_last_reading);
        let schedstat = File::open("/proc/thread-self/schedstat").ok();
        let was_suspended = Arc::default();
        signal_hook::flag::register(libc::SIGCONT, Arc::clone(&was_suspended)).expect("SIGCONT can be caught");
        Self { before: Reading::take(schedstat.as_ref()), schedstat, reuse_for: tolerance, descendants, was_suspended }
    }

    /// Call this just before the call to be timed. It reads the clock, and seldom does more.
    #[inline]
    pub fn start(&mut self) -> Instant {
        let now = Instant::now();
        if now - self.before.at <= self.reuse_for {
            return now;
        }
        self.descendants.as_mut().map(DescendantTimes::since_last_reading);
        self.was_suspended.store(false, Ordering::Relaxed);
        self.before = Reading::take(self.schedstat.as_ref());
        Instant::now()
    }

    /// The least time that the call which began at `started` and took `elapsed` would have taken on an idle machine.
    ///
    /// If this thread slept while no other ran, that is the elapsed time less its wait for a core. Otherwise only CPU
    /// time is sure to be the call's own, since it may have slept to wait for threads that were waiting for a core.
    pub fn time_used(&mut self, started: Instant, elapsed: Duration) -> Duration {
        let before = self.before;
        let after = Reading::take(self.schedstat.as_ref());
        let was_suspended = self.was_suspended.load(Ordering::Relaxed);
        if let Some(descendants) = &mut self.descendants {
            descendants.find_new_threads();
            let theirs = descendants.since_last_reading();
            let own_wait = before.waited_for_core.zip(after.waited_for_core).map(|(before, after)| after - before);
            // This thread may have waited for the very core that they ran on, so their running counts in any case.
            let not_waiting = elapsed.saturating_sub(own_wait.unwrap_or(elapsed) + theirs.waited_for_core);
            let ran = theirs.ran.saturating_sub(self.reuse_for);
            return if was_suspended { ran } else { ran.max(not_waiting) }.min(elapsed);
        }
        let outside_call = (after.at - before.at).saturating_sub(elapsed).max(started - before.at);
        let own_cpu = after.thread_cpu - before.thread_cpu;
        let all_cpu = after.process_cpu - before.process_cpu;
        let has_slept = after.sleeps != before.sleeps && !was_suspended;
        let has_slept_alone = has_slept && all_cpu.saturating_sub(own_cpu) < NOISE;
        let used = match before.waited_for_core.zip(after.waited_for_core) {
            Some((before, after)) if has_slept_alone => elapsed.saturating_sub(after - before),
            _ => own_cpu.max(all_cpu / cores()).saturating_sub(outside_call.min(self.reuse_for + NOISE)),
        };
        used.min(elapsed)
    }
}

impl Reading {
    fn take(schedstat: Option<&File>) -> Self {
        let cpu = |clock| Duration::try_from(clock_gettime(clock)).unwrap_or_default();
        Self {
            at: Instant::now(),
            waited_for_core: schedstat.and_then(time_waited_for_core),
            sleeps: sleeps(),
            thread_cpu: cpu(ClockId::ThreadCPUTime),
            process_cpu: cpu(ClockId::ProcessCPUTime),
        }
    }
}

fn time_waited_for_core(schedstat: &File) -> Option<Duration> {
    Some(Duration::from_nanos(read_schedstat(schedstat)?.run_delay))
}

fn sleeps() -> libc::c_long {
    let mut usage = MaybeUninit::<libc::rusage>::zeroed();
    // SAFETY: the pointer is to room for a `rusage`, which is valid both as zeros and as the call fills it.
    unsafe {
        libc::getrusage(libc::RUSAGE_THREAD, usage.as_mut_ptr());
        usage.assume_init().ru_nvcsw
    }
}

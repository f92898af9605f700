//! Enforces the limits by sampling, so that a move costs no clock call.

use std::time::{Duration, Instant};

use super::Limits;
use super::journal::{Pulse, Stage};
use crate::game::Fault;
use crate::os::Usage;

/// The time between samples.
pub(super) const PERIOD: Duration = Duration::from_millis(10);

/// The least time allowed for loading, and for anything else that is not a call to a solver.
const PATIENCE: Duration = Duration::from_secs(3);

pub(super) struct Watchdog {
    limits: Limits,
    last: Option<Sample>,
    /// Time spent running or blocked since the pulse last changed.
    charged: Duration,
}

#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub at: Instant,
    pub pulse: Pulse,
    /// Where the system does not tell, all time is charged.
    pub usage: Option<Usage>,
}

impl Watchdog {
    pub fn new(limits: Limits) -> Self {
        Self { limits, last: None, charged: Duration::ZERO }
    }

    pub fn reset(&mut self) {
        self.last = None;
    }

    /// The limit that the worker has broken, if any, and words that complete "the plugin …".
    pub fn judge(&mut self, now: Sample) -> Option<(Fault, String)> {
        if now.usage.is_some_and(|usage| usage.resident_bytes > self.limits.memory) {
            return Some((Fault::Memory, format!("used more than {} MiB of memory", self.limits.memory >> 20)));
        }
        self.charged = match self.last.replace(now) {
            Some(last) if last.pulse == now.pulse => self.charged + time_used(last, now),
            _ => Duration::ZERO,
        };
        let limit = match now.pulse.stage {
            Stage::Loading | Stage::Idle => self.limits.move_timeout?.max(PATIENCE),
            Stage::Creating | Stage::Moving | Stage::Dropping => self.limits.move_timeout?,
        };
        // The kernel counts CPU time in ticks of about a period, so one may belong to earlier calls.
        (self.charged > limit + PERIOD).then(|| (Fault::Timeout, format!("took longer than {limit:?}")))
    }
}

fn time_used(last: Sample, now: Sample) -> Duration {
    // A long gap means that the supervisor was away, and cannot say what the worker did meanwhile.
    let elapsed = now.at - last.at;
    let witnessed = elapsed.min(20 * PERIOD);
    let (Some(before), Some(after)) = (last.usage, now.usage) else { return witnessed };
    let asleep = if after.blocked { witnessed } else { Duration::ZERO };
    elapsed.min(after.cpu.saturating_sub(before.cpu) + asleep)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first of 1,000 samples, 10 ms apart, at which a worker breaks the default limits.
    fn first_offence(worker: impl Fn(u32) -> (u64, Duration, bool)) -> Option<u32> {
        let (mut watchdog, start) = (Watchdog::new(Limits::default()), Instant::now());
        (0..1000).find(|&sample| {
            let (moves, cpu, blocked) = worker(sample);
            let usage = Some(Usage { cpu, blocked, resident_bytes: 0 });
            let at = start + PERIOD * sample;
            watchdog.judge(Sample { at, pulse: Pulse { stage: Stage::Moving, open: 0, count: moves }, usage }).is_some()
        })
    }

    #[test]
    fn running_and_sleeping_are_charged() {
        assert_eq!(first_offence(|sample| (0, PERIOD * sample, false)), Some(202));
        assert_eq!(first_offence(|_| (0, Duration::ZERO, true)), Some(202));
    }

    #[test]
    fn waiting_for_a_core_is_free() {
        assert_eq!(first_offence(|sample| (0, PERIOD * sample / 4, false)), Some(805));
    }

    #[test]
    fn each_move_starts_afresh() {
        assert_eq!(first_offence(|sample| (u64::from(sample / 190), PERIOD * sample, false)), None);
    }
}

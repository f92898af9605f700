//! Enforces the limits by sampling, so that a move costs no clock call. A worker itself enforces a short move timeout,
//! and the game timeout for as long as its calls return.

use std::time::{Duration, Instant};

use arena_results::Limits;

use crate::journal::{Heartbeat, Stage};
use crate::os::Usage;
use crate::protocol::TimeLimit;

/// The time between samples.
pub(crate) const SAMPLE_PERIOD: Duration = Duration::from_millis(10);

/// The least time allowed for loading, and for anything else that is not a call to a solver.
const LOADING_TIME: Duration = Duration::from_secs(3);

/// The least time allowed for a program to send its first line, which may follow a large import.
const PROGRAM_LOADING_TIME: Duration = Duration::from_secs(60);

/// A program that has waited this long for input before its first line will never send that.
const LONGEST_EARLY_READ: Duration = Duration::from_secs(1);

const LEAST_MARKING_TIME: Duration = Duration::from_secs(1);

pub(super) struct Watchdog {
    limits: Limits,
    is_program: bool,
    last: Option<Sample>,
    /// Time spent running or blocked since the heartbeat last changed.
    charged: Duration,
    /// The part of that time for which a program has been waiting for input without a break.
    awaited_input: Duration,
}

#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub at: Instant,
    pub heartbeat: Heartbeat,
    /// Where the system does not tell, all time is charged.
    pub usage: Option<Usage>,
    pub scratch_bytes: u64,
}

/// A limit that a worker has broken.
pub(super) enum Overrun {
    Memory {
        scratch_bytes: u64,
        has_jvm: bool,
    },
    Time {
        limit: TimeLimit,
        at: Heartbeat,
        /// Whether a program and the worker were each waiting for the other.
        awaits_input: bool,
        /// If a program wrote anything during this call, why the last of that was no answer.
        why_no_answer: Option<String>,
    },
}

impl Watchdog {
    pub fn new(limits: Limits, is_program: bool) -> Self {
        Self { limits, is_program, last: None, charged: Duration::ZERO, awaited_input: Duration::ZERO }
    }

    pub fn reset(&mut self) {
        self.last = None;
    }

    /// Takes the next sample, and returns the limit that the worker has broken, if any.
    pub fn check(&mut self, now: Sample) -> Option<Overrun> {
        let resident_bytes = now.usage.map_or(0, |usage| usage.resident_bytes);
        if resident_bytes.saturating_add(now.scratch_bytes) > self.limits.memory {
            let has_jvm = now.usage.is_some_and(|usage| usage.has_jvm);
            return Some(Overrun::Memory { scratch_bytes: now.scratch_bytes, has_jvm });
        }
        let last = self.last.replace(now).filter(|last| last.heartbeat == now.heartbeat);
        let used = last.map(|last| time_used(last, now));
        let awaits_input = self.is_program && now.usage.is_some_and(|usage| usage.awaits_input);
        self.charged = used.map_or(Duration::ZERO, |used| self.charged + used);
        self.awaited_input = used.filter(|_| awaits_input).map_or(Duration::ZERO, |used| self.awaited_input + used);
        let stage = now.heartbeat.stage;
        // The kernel counts CPU time in ticks of about a period, so one may belong to earlier calls.
        let is_passed = |limit: &Duration| self.charged > limit.saturating_add(SAMPLE_PERIOD);
        let Limits { move_timeout, game_timeout, .. } = self.limits;
        let limit = match move_timeout.map(|limit| self.time_allowed(stage, limit)).filter(is_passed) {
            Some(limit) => TimeLimit::Call(limit),
            // No one call may take longer than the whole game.
            None => {
                let limit = game_timeout.map(|limit| self.time_allowed(stage, limit)).filter(is_passed)?;
                if Some(limit) == game_timeout { TimeLimit::Game(limit) } else { TimeLimit::Call(limit) }
            }
        };
        Some(Overrun::Time { limit, at: now.heartbeat, awaits_input, why_no_answer: None })
    }

    /// The time for a stage, if a call may take `limit`.
    fn time_allowed(&self, stage: Stage, limit: Duration) -> Duration {
        match stage {
            Stage::Loading if self.awaited_input > LONGEST_EARLY_READ => LONGEST_EARLY_READ,
            Stage::Loading if self.is_program => limit.max(PROGRAM_LOADING_TIME),
            Stage::Loading | Stage::Idle => limit.max(LOADING_TIME),
            Stage::Creating | Stage::Moving | Stage::Dropping => limit,
            // Marks may take longer than a move under a short limit, since watching must not change how a game ends.
            Stage::Marking => limit.max(LEAST_MARKING_TIME),
        }
    }
}

/// How long a solver may take to load, if there is a limit.
pub fn time_to_load(limits: Limits, is_program: bool) -> Option<Duration> {
    let watchdog = Watchdog::new(limits, is_program);
    let limit = limits.move_timeout.into_iter().chain(limits.game_timeout).min()?;
    Some(watchdog.time_allowed(Stage::Loading, limit))
}

/// How long the worker would have needed, on an idle machine, for what it did between two samples.
fn time_used(last: Sample, now: Sample) -> Duration {
    // A long gap means that the supervisor was away, and cannot say what the worker did meanwhile.
    let elapsed = now.at - last.at;
    let witnessed = elapsed.min(20 * SAMPLE_PERIOD);
    let (Some(before), Some(after)) = (last.usage, now.usage) else { return witnessed };
    let asleep = if after.parallel_threads == 0 { witnessed } else { Duration::ZERO };
    let side_by_side = before.parallel_threads.max(after.parallel_threads).max(1);
    elapsed.min(after.cpu.saturating_sub(before.cpu) / side_by_side + asleep)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first of 1,000 samples, 10 ms apart, at which a worker breaks the default limits.
    fn first_offence(worker: impl Fn(u32) -> (u64, Duration, u32)) -> Option<u32> {
        let (mut watchdog, start) = (Watchdog::new(Limits::default(), false), Instant::now());
        (0..1000).find(|&sample| {
            let (moves, cpu, parallel_threads) = worker(sample);
            let usage = Some(Usage { cpu, parallel_threads, ..Usage::of_memory_alone(0) });
            let at = start + SAMPLE_PERIOD * sample;
            let heartbeat = Heartbeat { stage: Stage::Moving, open: 0, count: moves };
            watchdog.check(Sample { at, heartbeat, usage, scratch_bytes: 0 }).is_some()
        })
    }

    #[test]
    fn running_and_sleeping_are_charged() {
        assert_eq!(first_offence(|sample| (0, SAMPLE_PERIOD * sample, 1)), Some(202));
        assert_eq!(first_offence(|_| (0, Duration::ZERO, 0)), Some(202));
    }

    #[test]
    fn waiting_for_a_core_is_free() {
        assert_eq!(first_offence(|sample| (0, SAMPLE_PERIOD * sample / 4, 1)), Some(805));
    }

    #[test]
    fn threads_that_share_a_core_are_charged_as_if_each_had_its_own() {
        assert_eq!(first_offence(|sample| (0, SAMPLE_PERIOD * sample * 2, 2)), Some(202));
        assert_eq!(first_offence(|sample| (0, SAMPLE_PERIOD * sample, 2)), Some(403));
    }

    #[test]
    fn each_move_starts_afresh() {
        assert_eq!(first_offence(|sample| (u64::from(sample / 190), SAMPLE_PERIOD * sample, 1)), None);
    }
}

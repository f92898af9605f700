//! How long a solver's calls to `next_move` took.

use std::time::Duration;

use hdrhistogram::Histogram;
use serde::{Deserialize, Serialize};

/// The wall-clock times of any number of calls, each kept to within a percent.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "Counts", from = "Counts")]
pub struct CallTimes {
    nanos: Histogram<u64>,
    longest: Option<TimedCall>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TimedCall {
    pub time: Duration,
    pub game: u64,
    /// The move that the call chose, counted from 1.
    pub move_number: u64,
}

impl Default for CallTimes {
    fn default() -> Self {
        Self { nanos: Histogram::new(2).expect("two digits are a valid precision"), longest: None }
    }
}

impl CallTimes {
    pub(crate) fn add(&mut self, call: TimedCall) {
        self.add_calls(call.time.as_nanos() as u64, 1);
        self.note_if_longest(call);
    }

    pub fn merge(&mut self, other: &Self) {
        other.counts().for_each(|(nanos, calls)| self.add_calls(nanos, calls));
        other.longest.into_iter().for_each(|call| self.note_if_longest(call));
    }

    pub fn calls(&self) -> u64 {
        self.nanos.len()
    }

    /// The time that this share of the calls did not exceed: 0.5 gives the median. There is none without calls.
    pub fn quantile(&self, share: f64) -> Option<Duration> {
        Some(Duration::from_nanos(self.nanos.value_at_quantile(share)).min(self.longest?.time))
    }

    pub fn longest(&self) -> Option<TimedCall> {
        self.longest
    }

    fn add_calls(&mut self, nanos: u64, calls: u64) {
        // This fails only for a time of centuries, which a broken plugin alone could report.
        let _ = self.nanos.record_n(nanos, calls);
    }

    fn note_if_longest(&mut self, call: TimedCall) {
        if self.longest.is_none_or(|longest| call.time > longest.time) {
            self.longest = Some(call);
        }
    }

    fn counts(&self) -> impl Iterator<Item = (u64, u64)> {
        self.nanos.iter_recorded().map(|bucket| (bucket.value_iterated_to(), bucket.count_at_value()))
    }
}

/// [`CallTimes`] as a worker sends them: each time in nanoseconds with its number of calls, and the longest call.
#[derive(Serialize, Deserialize)]
struct Counts(Vec<(u64, u64)>, Option<TimedCall>);

impl From<CallTimes> for Counts {
    fn from(times: CallTimes) -> Self {
        Self(times.counts().collect(), times.longest)
    }
}

impl From<Counts> for CallTimes {
    fn from(Counts(counts, longest): Counts) -> Self {
        let mut times = Self { longest, ..Self::default() };
        counts.into_iter().for_each(|(nanos, calls)| times.add_calls(nanos, calls));
        times
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_from_several_workers_give_the_quantiles_of_all() {
        let mut all = CallTimes::default();
        assert_eq!(all.quantile(0.5), None);
        for game in 0..4 {
            let mut times = CallTimes::default();
            for move_number in 1..=250 {
                times.add(TimedCall { time: Duration::from_micros(move_number * 4 - game), game, move_number });
            }
            all.merge(&serde_json::from_str(&serde_json::to_string(&times).unwrap()).unwrap());
        }
        for (share, micros) in [(0.5, 500.0), (0.99, 990.0), (1.0, 1000.0)] {
            assert!((all.quantile(share).unwrap().as_secs_f64() * 1e6 / micros - 1.0).abs() < 0.01, "{share}");
        }
        let longest = TimedCall { time: Duration::from_millis(1), game: 0, move_number: 250 };
        assert_eq!((all.calls(), all.longest()), (1000, Some(longest)));
    }
}

//! Sharing the cores among entries, so that a slow one holds up nobody.
//!
//! Entries queue for turns. One that does not finish goes to the back, and its next turn is twice as long, so that a
//! quick entry soon has its result and a slow one is seldom loaded again. Only the entries that are playing are loaded.

use std::collections::VecDeque;
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};

const FIRST_TURN: Duration = Duration::from_secs(1);
/// Cores that fall idle may wait this long for the last entries to take them over.
const LONGEST_TURN: Duration = Duration::from_secs(32);
const TICK_PERIOD: Duration = Duration::from_millis(500);

/// Gives `entries` their turns, until none wants another or there is an error.
///
/// `take_turn` gets an entry, its cores and its time, on a thread of its own. It returns a result, and whether the entry
/// wants another turn. `on_event` gets each result, and `None` about twice a second while there is none.
pub(super) fn run<T: Send>(
    entries: impl IntoIterator<Item = usize>,
    cores: usize,
    is_cancelled: impl Fn() -> bool,
    take_turn: impl Fn(usize, usize, Duration) -> Result<(T, bool)> + Sync,
    mut on_event: impl FnMut(Option<(usize, T)>) -> Result<()>,
) -> Result<()> {
    let mut queue: VecDeque<_> = entries.into_iter().map(|entry| (entry, FIRST_TURN)).collect();
    let mut free = cores;
    let (sender, ended) = mpsc::channel();
    thread::scope(|scope| {
        loop {
            while free > 0
                && !is_cancelled()
                && let Some((entry, time)) = queue.pop_front()
            {
                let jobs = free.div_ceil(queue.len() + 1);
                let (sender, take_turn) = (sender.clone(), &take_turn);
                let turn = move || {
                    let result = panic::catch_unwind(AssertUnwindSafe(|| take_turn(entry, jobs, time)));
                    drop(sender.send((entry, jobs, time, result)));
                };
                thread::Builder::new().spawn_scoped(scope, turn).context("cannot start a thread; lower --jobs")?;
                free -= jobs;
            }
            if free == cores {
                return Ok(());
            }
            let Ok((entry, jobs, time, result)) = ended.recv_timeout(TICK_PERIOD) else {
                on_event(None)?;
                continue;
            };
            free += jobs;
            let (result, wants_more) = result.unwrap_or_else(|panic| panic::resume_unwind(panic))?;
            queue.extend(wants_more.then(|| (entry, LONGEST_TURN.min(2 * time))));
            on_event(Some((entry, result)))?;
        }
    })
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use super::*;

    /// Each turn's entry, cores and seconds, for entries that need so many seconds.
    fn turns(needs: &[u64], cores: usize) -> Vec<(usize, usize, u64)> {
        let left = Mutex::new(needs.to_vec());
        let mut turns = Vec::new();
        let take_turn = |entry: usize, jobs, time: Duration| {
            let left = &mut left.lock().unwrap()[entry];
            *left = left.saturating_sub(time.as_secs());
            Ok(((jobs, time.as_secs()), *left > 0))
        };
        let on_event = |event: Option<(usize, (usize, u64))>| {
            turns.extend(event.map(|(entry, (jobs, seconds))| (entry, jobs, seconds)));
            Ok(())
        };
        run(0..needs.len(), cores, || false, take_turn, on_event).unwrap();
        turns
    }

    #[test]
    fn a_slow_entry_makes_way_even_on_one_core() {
        assert_eq!(turns(&[7, 1, 2], 1), [(0, 1, 1), (1, 1, 1), (2, 1, 1), (0, 1, 2), (2, 1, 2), (0, 1, 4)]);
    }

    #[test]
    fn a_few_entries_have_all_the_cores_between_them() {
        let mut shared = turns(&[1, 1, 1], 8);
        shared.sort_unstable();
        assert_eq!(shared, [(0, 3, 1), (1, 3, 1), (2, 2, 1)]);
        assert_eq!(turns(&[200], 8).last(), Some(&(0, 8, LONGEST_TURN.as_secs())));
    }
}

//! Sharing the cores among entries, so that a slow one holds up nobody.
//!
//! Entries queue for slices of time. One that does not finish goes to the back, and its next slice is twice as long, so
//! that a quick entry soon has its result and a slow one is seldom loaded again. Only those that are playing are loaded.

use std::collections::VecDeque;
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use crate::error::{LeagueError, Result};

const FIRST_SLICE: Duration = Duration::from_secs(1);
/// Cores that fall idle may wait this long for the last entries to take them over.
const LONGEST_SLICE: Duration = Duration::from_secs(32);
const TICK_PERIOD: Duration = Duration::from_millis(500);

#[derive(Clone, Copy)]
pub(crate) struct TimeSlice {
    pub cores: usize,
    pub time: Duration,
}

/// Gives `entries` their slices, until none wants another or there is an error.
///
/// `play` runs on a thread of its own. It returns a result, and whether the entry wants another slice. `on_result` gets
/// each result, and `None` about twice a second while there is none. It says whether more slices may begin.
pub(crate) fn run<T: Send, R: Send>(
    entries: impl IntoIterator<Item = T>,
    cores: usize,
    play: impl Fn(&mut T, TimeSlice) -> Result<(R, bool)> + Sync,
    mut on_result: impl FnMut(Option<(&T, R)>) -> Result<bool>,
) -> Result<()> {
    let mut queue: VecDeque<_> = entries.into_iter().map(|entry| (entry, FIRST_SLICE)).collect();
    let (mut free, mut may_begin) = (cores, true);
    let (sender, ended) = mpsc::channel();
    thread::scope(|scope| {
        loop {
            while free > 0
                && may_begin
                && let Some((mut entry, time)) = queue.pop_front()
            {
                let slice = TimeSlice { cores: free.div_ceil(queue.len() + 1), time };
                let (sender, play) = (sender.clone(), &play);
                let work = move || {
                    let result = panic::catch_unwind(AssertUnwindSafe(|| play(&mut entry, slice)));
                    drop(sender.send((entry, slice, result)));
                };
                thread::Builder::new().spawn_scoped(scope, work).map_err(LeagueError::NoThread)?;
                free -= slice.cores;
            }
            if free == cores {
                return Ok(());
            }
            let Ok((entry, slice, result)) = ended.recv_timeout(TICK_PERIOD) else {
                may_begin = on_result(None)?;
                continue;
            };
            free += slice.cores;
            let (result, wants_more) = result.unwrap_or_else(|panic| panic::resume_unwind(panic))?;
            may_begin = on_result(Some((&entry, result)))?;
            queue.extend(wants_more.then(|| (entry, LONGEST_SLICE.min(2 * slice.time))));
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each slice's entry, cores and seconds, for entries that need so many seconds.
    fn slices(needs: &[u64], cores: usize) -> Vec<(usize, usize, u64)> {
        let mut slices = Vec::new();
        let play = |(entry, left): &mut (usize, u64), TimeSlice { cores, time }| {
            *left = left.saturating_sub(time.as_secs());
            Ok(((*entry, cores, time.as_secs()), *left > 0))
        };
        run(needs.iter().copied().enumerate(), cores, play, |ended| {
            slices.extend(ended.map(|(_, slice)| slice));
            Ok(true)
        })
        .unwrap();
        slices
    }

    #[test]
    fn a_slow_entry_makes_way_even_on_one_core() {
        assert_eq!(slices(&[7, 1, 2], 1), [(0, 1, 1), (1, 1, 1), (2, 1, 1), (0, 1, 2), (2, 1, 2), (0, 1, 4)]);
    }

    #[test]
    fn a_few_entries_have_all_the_cores_between_them() {
        let mut shared = slices(&[1, 1, 1], 8);
        shared.sort_unstable();
        assert_eq!(shared, [(0, 3, 1), (1, 3, 1), (2, 2, 1)]);
        assert_eq!(slices(&[200], 8).last(), Some(&(0, 8, LONGEST_SLICE.as_secs())));
    }
}

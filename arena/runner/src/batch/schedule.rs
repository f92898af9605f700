//! Decides who plays what next. An index is a game's place in the plan's `GameSet`.

use std::ops::Range;
use std::time::Duration;

/// How long a task should take: long enough to hide the cost of an order, but so short that all cores finish together.
const TASK_TIME: Duration = Duration::from_millis(20);
const LONGEST_TASK: u64 = 4096;

/// Consecutive games for one worker to play.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Task {
    pub solver: usize,
    pub indices: Range<u64>,
}

impl Task {
    pub fn is_empty(&self) -> bool {
        self.indices.is_empty()
    }
}

pub(super) struct Schedule {
    games: u64,
    jobs: u64,
    backlogs: Vec<Backlog>,
}

/// What is left for one solver to play.
#[derive(Clone)]
struct Backlog {
    /// The games that no worker has been given. The earliest come last.
    waiting: Vec<Range<u64>>,
    /// How many games its next task should have.
    task_length: u64,
}

impl Schedule {
    pub fn new(solvers: usize, games: u64, jobs: usize) -> Self {
        let backlog = Backlog { waiting: Vec::new(), task_length: 1 };
        let mut schedule = Self { games, jobs: jobs as u64, backlogs: vec![backlog; solvers] };
        (0..solvers).for_each(|solver| schedule.give_back(Task { solver, indices: 0..games }));
        schedule
    }

    /// Returns a task for the solver that is furthest behind, so that a slow one has every core and rows fill evenly.
    /// Nothing starts far beyond `first_unfinished`, which bounds the memory that waiting rows take.
    pub fn next(&mut self, first_unfinished: u64) -> Option<Task> {
        let starts = self
            .backlogs
            .iter()
            .enumerate()
            .filter_map(|(solver, backlog)| Some((backlog.waiting.last()?.start, solver)));
        let (start, solver) = starts.min()?;
        if start.saturating_sub(first_unfinished) >= LONGEST_TASK * (self.jobs + 4) * 2 {
            return None;
        }
        let backlog = &mut self.backlogs[solver];
        let range = backlog.waiting.pop()?;
        let fair_share = (self.games - start).div_ceil(2 * self.jobs);
        let end = range.end.min(start + backlog.task_length.min(fair_share));
        self.give_back(Task { solver, indices: end..range.end });
        Some(Task { solver, indices: start..end })
    }

    pub fn has_games_for(&self, solver: usize) -> bool {
        !self.backlogs[solver].waiting.is_empty()
    }

    pub fn is_empty(&self) -> bool {
        self.backlogs.iter().all(|backlog| backlog.waiting.is_empty())
    }

    pub fn give_back(&mut self, task: Task) {
        if !task.is_empty() {
            let waiting = &mut self.backlogs[task.solver].waiting;
            waiting.insert(waiting.partition_point(|range| range.start > task.indices.start), task.indices);
        }
    }

    /// Sizes the solver's next tasks from its last. They grow at most fourfold, since a few games may be quick by chance.
    pub fn learn(&mut self, solver: usize, games: u64, took: Duration) {
        let fitting = TASK_TIME.as_nanos() * u128::from(games) / took.as_nanos().max(1);
        let backlog = &mut self.backlogs[solver];
        backlog.task_length = (fitting as u64).clamp(1, LONGEST_TASK.min(backlog.task_length.max(4 * games)));
    }

    /// Goes back to tasks of one game, for a solver that has just faulted and may soon be withdrawn.
    pub fn shorten_tasks(&mut self, solver: usize) {
        self.backlogs[solver].task_length = 1;
    }

    pub fn withdraw(&mut self, solver: usize) {
        self.backlogs[solver].waiting.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// When each of `jobs` cores falls idle, for solvers that take these times per game.
    fn finishing_times(per_game: &[Duration], games: u64, jobs: usize) -> Vec<Duration> {
        let (mut schedule, mut cores) = (Schedule::new(per_game.len(), games, jobs), vec![Duration::ZERO; jobs]);
        let mut played = vec![0; per_game.len()];
        while let Some(Task { solver, indices }) = schedule.next(0) {
            assert_eq!(indices.start, played[solver]);
            played[solver] = indices.end;
            let took = per_game[solver] * (indices.end - indices.start) as u32;
            *cores.iter_mut().min().unwrap() += took;
            schedule.learn(solver, indices.end - indices.start, took);
        }
        assert!(played.iter().all(|&count| count == games));
        cores
    }

    #[test]
    fn a_slow_solver_beside_a_fast_one_keeps_every_core_busy() {
        let slow = Duration::from_millis(30);
        let cores = finishing_times(&[Duration::from_micros(2), slow], 2000, 8);
        assert!(*cores.iter().max().unwrap() - *cores.iter().min().unwrap() <= slow);
    }

    #[test]
    fn a_few_long_games_get_a_core_each() {
        assert_eq!(finishing_times(&[Duration::from_secs(9)], 4, 4), [Duration::from_secs(9); 4]);
    }

    #[test]
    fn nothing_starts_far_ahead_of_an_unfinished_game() {
        let mut schedule = Schedule::new(1, u64::MAX, 2);
        let started = std::iter::from_fn(|| schedule.next(0)).take(1_000_000).count() as u64;
        assert!(started < 100_000);
        assert_eq!(schedule.next(1), Some(Task { solver: 0, indices: started..started + 1 }));
    }
}

//! Playing a batch. A [`Plan`] goes in, and an [`Observer`] takes the games that come out.
//!
//! The [`Supervisor`] is the event loop between them. It hands the tasks of the `schedule` to workers, replaces the workers
//! that fail, and puts the finished games back in order as `rows`.

mod rows;
mod schedule;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use arena_game::{GameRecord, GameSummary, Rules};
use arena_results::{GameSet, Limits};

use self::rows::{Row, Rows};
use self::schedule::{Schedule, Task};
use crate::call_times::CallTimes;
use crate::error::RunError;
use crate::host::{Host, Warning};
use crate::pool::{Assignment, Event, Failure, SAMPLE_PERIOD, WorkerId, WorkerPool};
use crate::protocol::Order;
use crate::solver::Entrant;

/// The solvers, games, job count and limits of a batch.
#[derive(Clone, Copy)]
pub struct Plan<'a> {
    pub rules: &'a Rules,
    pub entrants: &'a [Entrant],
    pub games: GameSet,
    /// How many workers may play at once.
    pub jobs: usize,
    pub limits: Limits,
}

/// Receives a batch's games. Solvers are numbered as in [`Plan::entrants`]. An error from any method ends the batch.
pub trait Observer {
    type Error: From<RunError>;

    /// The result of a game that need not be played. The game still appears in its row.
    fn already_played(&self, _solver: usize, _game: u64) -> Option<GameSummary> {
        None
    }

    /// Whether more games may begin. Once this is false, the batch stops early as soon as those under way are finished.
    fn takes_more_games(&self) -> bool {
        true
    }

    /// Takes each game as soon as it is finished, in no fixed order, and before its row.
    fn game(&mut self, solver: usize, record: &GameRecord) -> Result<(), Self::Error>;

    /// Takes all solvers' results for one game. Rows come in game order, and end with the last game that any solver was
    /// given. A result is `None` if its solver was withdrawn or the batch was cancelled. `Break` stops the batch.
    fn row(&mut self, _game: u64, _row: &[Option<GameSummary>]) -> Result<ControlFlow<()>, Self::Error> {
        Ok(ControlFlow::Continue(()))
    }

    /// Whether to time every call to `next_move`, and to load plugins so that a profiler can name their functions.
    fn wants_profile(&self) -> bool {
        false
    }

    /// Takes the times of some of a solver's calls, if a profile is wanted.
    fn call_times(&mut self, _solver: usize, _times: &CallTimes) {}

    /// Is called about ten times a second, for work such as flushing a file or showing progress.
    fn tick(&mut self) -> Result<(), Self::Error> {
        Ok(())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BatchEnd {
    Finished,
    /// The observer had seen enough.
    StoppedEarly,
    Cancelled,
}

const TICK_PERIOD: Duration = Duration::from_millis(100);

pub(crate) struct Supervisor<'a, E, W> {
    plan: &'a Plan<'a>,
    observer: &'a mut dyn Observer<Error = E>,
    host: &'a dyn Host,
    schedule: Schedule,
    rows: Rows,
    tasks: WorkerTasks<W>,
    /// Each solver and game that was lost with a worker, and is being played once more before the solver is blamed.
    retried: BTreeSet<(usize, u64)>,
}

impl<'a, E: From<RunError>, W: WorkerPool> Supervisor<'a, E, W> {
    pub fn new(plan: &'a Plan<'a>, observer: &'a mut dyn Observer<Error = E>, pool: W, host: &'a dyn Host) -> Self {
        let solvers = plan.entrants.len();
        let schedule = Schedule::new(solvers, plan.games.count(), plan.jobs);
        let tasks = WorkerTasks::new(pool, solvers, plan.jobs);
        Self { plan, observer, host, schedule, rows: Rows::new(solvers), tasks, retried: BTreeSet::new() }
    }

    pub fn run(mut self) -> Result<BatchEnd, E> {
        let mut ticked = Instant::now();
        while !self.host.is_cancelled() {
            let first_unfinished = self.rows.front();
            self.hand_out_tasks()?;
            self.withdraw_broken_solvers();
            self.tasks.dismiss(|_, task| task.is_empty() && !self.schedule.has_games_for(task.solver));
            if self.deliver_rows(Rows::pop_complete)?.is_break() {
                return Ok(BatchEnd::StoppedEarly);
            }
            if self.tasks.busy() == 0 && self.schedule.is_empty() {
                return Ok(BatchEnd::Finished);
            }
            if self.tasks.busy() == 0 && !self.observer.takes_more_games() {
                return Ok(BatchEnd::StoppedEarly);
            }
            // If rows were delivered, the schedule may now allow more tasks, so the loop does not wait.
            let wait = if self.rows.front() == first_unfinished { SAMPLE_PERIOD } else { Duration::ZERO };
            if let Some((worker, event)) = self.tasks.pool.next_event(wait) {
                self.handle(worker, event)?;
            }
            if ticked.elapsed() >= TICK_PERIOD {
                ticked = Instant::now();
                self.observer.tick()?;
            }
        }
        self.keep_finished_games()?;
        Ok(BatchEnd::Cancelled)
    }

    fn hand_out_tasks(&mut self) -> Result<(), RunError> {
        let mut free_jobs = self.plan.jobs - self.tasks.busy();
        while free_jobs > 0
            && self.observer.takes_more_games()
            && let Some(task) = self.schedule.next(self.rows.front())
        {
            let task = self.skip_played_games(task);
            if !task.is_empty() {
                let worker = self.idle_worker_for(task.solver)?;
                self.tasks.pool.send(worker, Order::Play { games: self.plan.games, indices: task.indices.clone() });
                self.tasks.by_worker.insert(worker, task);
                free_jobs -= 1;
            }
        }
        Ok(())
    }

    /// Returns the first stretch of `task` that has not been played before. The games before that stretch go straight
    /// to their rows, and those after it go back to the schedule.
    fn skip_played_games(&mut self, Task { solver, mut indices }: Task) -> Task {
        let stored = |index| self.observer.already_played(solver, self.plan.games.nth(index));
        while !indices.is_empty()
            && let Some(summary) = stored(indices.start)
        {
            self.rows.put(solver, indices.start, summary);
            indices.start += 1;
        }
        let end = indices.clone().find(|&index| stored(index).is_some()).unwrap_or(indices.end);
        self.schedule.give_back(Task { solver, indices: end..indices.end });
        Task { solver, indices: indices.start..end }
    }

    /// Starts a worker if the solver has no idle one.
    fn idle_worker_for(&mut self, solver: usize) -> Result<WorkerId, RunError> {
        if let Some(worker) = self.tasks.idle_worker_of(solver) {
            return Ok(worker);
        }
        let mut assignment = Assignment::new(&self.plan.entrants[solver], self.plan.rules, self.plan.limits);
        assignment.config.print_panics = self.plan.games.is_one_game();
        assignment.config.profile = self.observer.wants_profile();
        self.tasks.start(&assignment)
    }

    fn handle(&mut self, worker: WorkerId, event: Event) -> Result<(), E> {
        let Some(solver) = self.tasks.by_worker.get(&worker).map(|task| task.solver) else { return Ok(()) };
        // A process that has just started, or has failed to, may have read an edited file.
        if matches!(event, Event::Loaded(_) | Event::Failed { .. }) {
            self.ensure_unchanged(solver, true)?;
        }
        match event {
            Event::Loaded(_) | Event::Traced(_) | Event::Turn(_) | Event::Paused => {}
            Event::CallTimes(times) => self.observer.call_times(solver, &times),
            Event::Progressed { games } => self.accept(worker, &games)?,
            Event::Finished { games, took } => {
                self.schedule.learn(solver, games.len() as u64, took);
                self.accept(worker, &games)?;
            }
            Event::Failed { games, faulted, failure, may_be_blameless } => {
                self.accept(worker, &games)?;
                if let Failure::GameTooLong(source) = failure {
                    let label = self.plan.entrants[solver].entry.label.clone();
                    let game = self.plan.games.nth(self.tasks.by_worker[&worker].indices.start);
                    self.keep_finished_games()?;
                    return Err(RunError::GameTooLong { label, game, source }.into());
                }
                if let Some(record) = faulted.filter(|record| self.blames(solver, record, may_be_blameless)) {
                    self.accept(worker, &[record])?;
                    self.schedule.shorten_tasks(solver);
                }
                // The next task of this solver starts a new worker.
                if let Some(rest) = self.tasks.by_worker.remove(&worker) {
                    self.schedule.give_back(rest);
                }
            }
        }
        Ok(())
    }

    /// Whether a game that was lost with its worker counts as the solver's fault. If not, it is played again.
    fn blames(&mut self, solver: usize, record: &GameRecord, may_be_blameless: bool) -> bool {
        let game = record.game;
        // Whatever cancelled the batch may have killed the worker too.
        if self.host.is_cancelled() {
            return false;
        }
        let is_second_try = self.retried.remove(&(solver, game));
        if may_be_blameless && !is_second_try {
            self.retried.insert((solver, game));
            let label = self.plan.entrants[solver].entry.label.clone();
            let what = record.message.as_deref().unwrap_or("failed").into();
            self.host.warn(Warning::GamePlayedAgain { label, game, what });
            return false;
        }
        true
    }

    /// Takes `games`, which are the next of the worker's task.
    fn accept(&mut self, worker: WorkerId, games: &[GameRecord]) -> Result<(), E> {
        if let Some(task) = self.tasks.by_worker.get(&worker).filter(|_| !games.is_empty()) {
            self.ensure_unchanged(task.solver, false)?;
        }
        let Some(task) = self.tasks.by_worker.get_mut(&worker) else { return Ok(()) };
        for (record, index) in games.iter().zip(&mut task.indices) {
            self.rows.put(task.solver, index, record.summary());
            self.observer.game(task.solver, record)?;
        }
        Ok(())
    }

    fn ensure_unchanged(&self, solver: usize, is_new_process: bool) -> Result<(), RunError> {
        let changed = self.plan.entrants[solver].source.changed_file(is_new_process);
        changed.map_or(Ok(()), |file| Err(RunError::SolverChanged(file)))
    }

    fn withdraw_broken_solvers(&mut self) {
        for solver in 0..self.plan.entrants.len() {
            if self.rows.is_withdrawn(solver) {
                self.schedule.withdraw(solver);
                self.tasks.dismiss(|_, task| task.solver == solver);
            }
        }
    }

    /// Gives the observer each row that `pop` takes.
    fn deliver_rows(&mut self, pop: impl Fn(&mut Rows) -> Option<Row<'_>>) -> Result<ControlFlow<()>, E> {
        while let Some((index, row)) = pop(&mut self.rows) {
            let game = self.plan.games.nth(index);
            for (solver, cell) in row.iter_mut().enumerate().filter(|(_, cell)| cell.is_none()) {
                *cell = self.observer.already_played(solver, game);
            }
            if self.observer.row(game, row)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// When the batch ends early, delivers every game that was finished, and blames nobody for the rest.
    fn keep_finished_games(&mut self) -> Result<(), E> {
        for (worker, games) in self.tasks.pool.dismiss_all() {
            self.accept(worker, &games)?;
        }
        self.deliver_rows(Rows::pop).map(drop)
    }
}

/// Which workers a batch has, and which of them to keep.
///
/// A solver may take long to start, as when it loads a model. So an idle worker is kept, however long it waits, until
/// its solver has no games left, there are too many workers, or memory is short.
struct WorkerTasks<W> {
    pool: W,
    /// For each worker, its solver and the games that it has yet to report. An idle worker has no games.
    by_worker: BTreeMap<WorkerId, Task>,
    most_workers: usize,
}

impl<W: WorkerPool> WorkerTasks<W> {
    fn new(pool: W, solvers: usize, jobs: usize) -> Self {
        // Every solver can keep one worker, and a few solvers can each keep one for every job.
        Self { pool, by_worker: BTreeMap::new(), most_workers: (solvers + jobs).max(4 * jobs) }
    }

    fn busy(&self) -> usize {
        self.by_worker.values().filter(|task| !task.is_empty()).count()
    }

    fn idle_worker_of(&self, solver: usize) -> Option<WorkerId> {
        self.by_worker.iter().find(|(_, task)| task.solver == solver && task.is_empty()).map(|(&worker, _)| worker)
    }

    /// Starts a worker, after making room for it if that is needed.
    fn start(&mut self, assignment: &Assignment) -> Result<WorkerId, RunError> {
        if self.by_worker.len() >= self.most_workers || self.pool.is_short_of_memory() {
            self.dismiss_a_spare_worker();
        }
        self.pool.start(assignment).or_else(|_| {
            // The system may be out of processes or descriptors, and idle workers hold some.
            self.dismiss(|_, task| task.is_empty());
            self.pool.start(assignment)
        })
    }

    /// Ends an idle worker of the solver that has the most workers.
    fn dismiss_a_spare_worker(&mut self) {
        let workers_of = |solver| self.by_worker.values().filter(|task| task.solver == solver).count();
        let idle = self.by_worker.iter().filter(|(_, task)| task.is_empty());
        let spare = idle.max_by_key(|(_, task)| workers_of(task.solver)).map(|(&worker, _)| worker);
        self.dismiss(|worker, _| Some(worker) == spare);
    }

    fn dismiss(&mut self, is_unwanted: impl Fn(WorkerId, &Task) -> bool) {
        self.by_worker.retain(|&worker, task| {
            let is_unwanted = is_unwanted(worker, task);
            if is_unwanted {
                self.pool.dismiss(worker);
            }
            !is_unwanted
        });
    }
}

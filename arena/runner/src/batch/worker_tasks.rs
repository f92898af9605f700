//! Which workers a batch has, and which of them to keep.
//!
//! A solver may take long to start, as when it loads a model. So an idle worker is kept, however long it waits, until
//! its solver has no games left, there are too many workers, or memory is short.

use std::collections::BTreeMap;

use super::schedule::Task;
use crate::error::RunError;
use crate::pool::{Assignment, WorkerId, WorkerPool};

pub(super) struct WorkerTasks<W> {
    pub pool: W,
    /// For each worker, its solver and the games that it has yet to report. An idle worker has no games.
    pub by_worker: BTreeMap<WorkerId, Task>,
    most_workers: usize,
}

impl<W: WorkerPool> WorkerTasks<W> {
    pub fn new(pool: W, solvers: usize, jobs: usize) -> Self {
        // Every solver can keep one worker, and a few solvers can each keep one for every job.
        Self { pool, by_worker: BTreeMap::new(), most_workers: (solvers + jobs).max(4 * jobs) }
    }

    pub fn busy(&self) -> usize {
        self.by_worker.values().filter(|task| !task.is_empty()).count()
    }

    pub fn idle_worker_of(&self, solver: usize) -> Option<WorkerId> {
        self.by_worker.iter().find(|(_, task)| task.solver == solver && task.is_empty()).map(|(&worker, _)| worker)
    }

    /// Starts a worker, after making room for it if that is needed.
    pub fn start(&mut self, assignment: &Assignment) -> Result<WorkerId, RunError> {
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

    pub fn dismiss(&mut self, is_unwanted: impl Fn(WorkerId, &Task) -> bool) {
        self.by_worker.retain(|&worker, task| {
            let is_unwanted = is_unwanted(worker, task);
            if is_unwanted {
                self.pool.dismiss(worker);
            }
            !is_unwanted
        });
    }
}

//! The event loop of a batch: hands tasks to workers, collects their games, and replaces those that break.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::journal::{Page, Reader, Stage};
use super::process::{Loss, Message, Process};
use super::progress::Progress;
use super::protocol::{Order, Reply, Setting};
use super::rows::{Row, Rows};
use super::schedule::{Schedule, Task};
use super::watchdog::PERIOD;
use super::{Ending, Observer, Plan};
use crate::game::{GameRecord, Outcome};
use crate::{interrupt, stderr};

const PAUSE_PERIOD: Duration = Duration::from_millis(100);

type WorkerId = u64;

struct Worker {
    process: Process,
    reader: Reader,
    /// What it has yet to report; no games when it is idle.
    task: Task,
    /// When it started on the task.
    since: Instant,
    /// The time of the task's finished games.
    nanos_reported: u64,
    has_played: bool,
}

impl Worker {
    fn is_busy(&self) -> bool {
        !self.task.indices.is_empty()
    }
}

pub(super) struct Supervisor<'a, O> {
    plan: &'a Plan<'a>,
    observer: &'a mut O,
    progress: Progress,
    schedule: Schedule,
    rows: Rows,
    workers: BTreeMap<WorkerId, Worker>,
    spawned: WorkerId,
    sender: Sender<(WorkerId, Message)>,
    messages: Receiver<(WorkerId, Message)>,
}

impl<'a, O: Observer> Supervisor<'a, O> {
    pub fn new(plan: &'a Plan<'a>, observer: &'a mut O, progress: Progress) -> Self {
        let (solvers, (sender, messages)) = (plan.entrants.len(), mpsc::channel());
        let (schedule, rows) = (Schedule::new(solvers, plan.games.len(), plan.jobs), Rows::new(solvers));
        Self { plan, observer, progress, schedule, rows, workers: BTreeMap::new(), spawned: 0, sender, messages }
    }

    pub fn run(mut self) -> Result<Ending> {
        let ending = self.supervise();
        self.workers.values_mut().for_each(|worker| worker.process.kill());
        self.workers.clear();
        stderr::flush();
        ending
    }

    fn supervise(&mut self) -> Result<Ending> {
        let (mut patrolled, mut paused) = (Instant::now(), Instant::now());
        while !interrupt::requested() {
            let front = self.rows.front();
            self.dispatch()?;
            self.withdraw_the_broken();
            if self.deliver(Rows::pop_complete)?.is_break() {
                return Ok(Ending::Stopped);
            }
            if self.busy() == 0 && self.schedule.is_empty() {
                return Ok(Ending::Finished);
            }
            // Rows that have left may have made room for more tasks.
            let wait = if self.rows.front() == front { PERIOD } else { Duration::ZERO };
            if let Ok((id, message)) = self.messages.recv_timeout(wait) {
                self.hear(id, message)?;
            }
            if is_due(&mut patrolled, PERIOD) {
                self.patrol()?;
            }
            if is_due(&mut paused, PAUSE_PERIOD) {
                self.progress.show(self.rows.front());
                self.observer.pause()?;
            }
        }
        self.wind_up()
    }

    fn busy(&self) -> usize {
        self.workers.values().filter(|worker| worker.is_busy()).count()
    }

    fn dispatch(&mut self) -> Result<()> {
        let mut free = self.plan.jobs - self.busy();
        while free > 0
            && let Some(task) = self.schedule.next(self.rows.front())
        {
            let task = self.trim(task);
            if !task.indices.is_empty() {
                self.assign(task)?;
                free -= 1;
            }
        }
        Ok(())
    }

    /// The first run of games in `task` that have not been played before.
    fn trim(&mut self, Task { solver, mut indices }: Task) -> Task {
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

    fn assign(&mut self, task: Task) -> Result<()> {
        let idle = self.workers.iter().find(|(_, worker)| worker.task.solver == task.solver && !worker.is_busy());
        let id = match idle {
            Some((&id, _)) => id,
            None => self.spawn(task.solver).or_else(|_| {
                // Out of processes or descriptors, perhaps.
                self.workers.retain(|_, worker| worker.is_busy());
                self.spawn(task.solver)
            })?,
        };
        let worker = self.workers.get_mut(&id).expect("just found or spawned");
        worker.process.send(&Order::Play(self.plan.games.slice(task.indices.clone())));
        (worker.task, worker.since, worker.nanos_reported) = (task, Instant::now(), 0);
        Ok(())
    }

    fn spawn(&mut self, solver: usize) -> Result<WorkerId> {
        let (plan, entrant) = (self.plan, &self.plan.entrants[solver]);
        let (id, sender) = (self.spawned, self.sender.clone());
        self.spawned += 1;
        let options = entrant.entry.options.clone();
        let setting = Setting { rules: plan.rules, options, print_panics: plan.games.len() == 1 };
        let listener = move |message| drop(sender.send((id, message)));
        let process = Process::spawn(&entrant.source, setting, plan.limits, listener)?;
        let (reader, task) = (Reader::new(plan.rules), Task { solver, indices: 0..0 });
        self.workers
            .insert(id, Worker { process, reader, task, since: Instant::now(), nanos_reported: 0, has_played: false });
        Ok(id)
    }

    fn hear(&mut self, id: WorkerId, message: Message) -> Result<()> {
        let Some(mut worker) = self.workers.remove(&id) else { return Ok(()) };
        let games = worker.task.indices.end - worker.task.indices.start;
        let in_good_order = match message {
            Message::Reply(Reply::Loaded { .. }) => {
                worker.since = Instant::now();
                true
            }
            Message::Reply(Reply::Full) => {
                let page = worker.process.journal.take();
                worker.process.send(&Order::Resume);
                self.absorb(&mut worker, &page)?
            }
            Message::Reply(Reply::Done) => {
                self.schedule.learn(worker.task.solver, games, worker.since.elapsed());
                worker.has_played = true;
                let page = worker.process.journal.take();
                self.absorb(&mut worker, &page)? && !worker.is_busy()
            }
            Message::Reply(Reply::Unloadable(reason)) => return self.bury(worker, Loss::Unloadable(reason)),
            Message::Reply(_) => false,
            Message::Lost(loss) => return self.bury(worker, loss),
        };
        if !in_good_order {
            return self.bury(worker, Loss::Garbled);
        }
        self.workers.insert(id, worker);
        Ok(())
    }

    /// Passes on the finished games of `page`, and says whether all of it made sense.
    fn absorb(&mut self, worker: &mut Worker, page: &Page) -> Result<bool> {
        let (solver, games) = (worker.task.solver, self.plan.games);
        let mut numbers = worker.task.indices.by_ref().map(|index| games.nth(index));
        worker.reader.read(page, &mut numbers, |record| {
            worker.nanos_reported = worker.nanos_reported.saturating_add(record.nanos);
            self.accept(solver, record)
        })
    }

    fn accept(&mut self, solver: usize, record: &GameRecord) -> Result<()> {
        let index = self.plan.games.index_of(record.game).expect("records are numbered from the plan");
        self.rows.put(solver, index, record.summary());
        self.observer.game(solver, record)
    }

    /// Keeps a lost worker's finished games, records the one that it was playing as a fault, and gives back the rest.
    fn bury(&mut self, mut worker: Worker, loss: Loss) -> Result<()> {
        let spent = worker.since.elapsed().as_nanos() as u64;
        let verdict_at = loss.pulse();
        let (fault, message) = worker.process.inquest(loss);
        // The game that ran out of time may have ended just before the worker did.
        let moved_on = verdict_at.is_some_and(|pulse| !pulse.is_same_game(worker.process.journal.pulse()));
        let page = worker.process.journal.take();
        self.absorb(&mut worker, &page)?;
        // A first task always costs a game, so that a plugin which dies at once cannot be restarted for ever.
        let never_began = worker.has_played && worker.process.journal.pulse().stage == Stage::Idle && page.is_blank();
        let solver = worker.task.solver;
        if !never_began
            && !moved_on
            && !interrupt::requested()
            && let Some(index) = worker.task.indices.next()
        {
            let record = worker.reader.salvage(&page, self.plan.games.nth(index), Outcome::Fault(fault), message);
            self.accept(solver, &GameRecord { nanos: spent.saturating_sub(worker.nanos_reported), ..record })?;
            self.schedule.distrust(solver);
        }
        self.schedule.give_back(worker.task);
        Ok(())
    }

    /// Enforces the limits. To the watchdog a long-idle worker is stuck, so this retires those too, at no game's cost.
    fn patrol(&mut self) -> Result<()> {
        let offenders: Vec<_> =
            self.workers.iter_mut().filter_map(|(&id, worker)| Some((id, worker.process.patrol()?))).collect();
        offenders.into_iter().try_for_each(|(id, loss)| self.hear(id, Message::Lost(loss)))
    }

    fn withdraw_the_broken(&mut self) {
        for solver in (0..self.plan.entrants.len()).filter(|&solver| self.rows.is_withdrawn(solver)) {
            self.schedule.withdraw(solver);
            self.workers.retain(|_, worker| worker.task.solver != solver);
        }
    }

    fn deliver(&mut self, pop: impl Fn(&mut Rows) -> Option<Row<'_>>) -> Result<ControlFlow<()>> {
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

    /// After an interrupt: keeps every game that was finished, and blames nobody for the rest.
    fn wind_up(&mut self) -> Result<Ending> {
        self.workers.values_mut().for_each(|worker| worker.process.kill());
        while let Some((_, mut worker)) = self.workers.pop_first() {
            worker.process.stop();
            let page = worker.process.journal.take();
            self.absorb(&mut worker, &page)?;
        }
        let _ = self.deliver(Rows::pop)?;
        Ok(Ending::Interrupted)
    }
}

fn is_due(last: &mut Instant, period: Duration) -> bool {
    let due = last.elapsed() >= period;
    if due {
        *last = Instant::now();
    }
    due
}

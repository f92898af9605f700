//! The supervisor against scripted workers. No process is started.

use std::collections::BTreeMap;
use std::io;
use std::ops::{ControlFlow, Range};
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use arena_game::{Fault, GameRecord, GameSummary, Moves, Outcome, Rules};
use arena_plugin_files::cargo::BuildHost;
use arena_results::{GameSet, Limits, Shard, SolverEntry};
use solver_api::Rng;

use super::{BatchEnd, Observer, Plan, Supervisor};
use crate::error::RunError;
use crate::host::{Host, Warning};
use crate::pool::{Assignment, Event, Failure, WorkerId, WorkerPool};
use crate::protocol::Order;
use crate::solver::{Entrant, SolverInfo, Source};

#[derive(Default)]
struct TestHost {
    is_cancelled: AtomicBool,
}

impl Host for TestHost {
    fn warn(&self, _: Warning) {}

    fn solver_printed(&self, _: &str) {}
}

impl BuildHost for TestHost {
    fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }

    fn build_output(&self) -> Stdio {
        Stdio::null()
    }
}

/// What the scripted workers do.
#[derive(Clone, Copy)]
struct Script {
    /// Whether this solver crashes in this game.
    crashes: fn(usize, u64) -> bool,
    /// How many times the worker that plays this game is killed from outside.
    kills: fn(u64) -> usize,
    is_short_of_memory: bool,
    /// No more workers than this can be alive at once.
    most_workers: usize,
    /// The batch is cancelled once this many games are played.
    cancel_after: usize,
}

const SOUND: Script = Script {
    crashes: |_, _| false,
    kills: |_| 0,
    is_short_of_memory: false,
    most_workers: usize::MAX,
    cancel_after: usize::MAX,
};

struct ScriptedWorker {
    solver: usize,
    games: GameSet,
    indices: Range<u64>,
    unreported: Vec<GameRecord>,
}

/// Workers that play one game at a time, in a random order.
struct ScriptedWorkers<'a> {
    script: Script,
    host: &'a TestHost,
    rng: Rng,
    alive: BTreeMap<WorkerId, ScriptedWorker>,
    started: WorkerId,
    most_busy: usize,
    most_alive: usize,
    /// The solver and number of every game that was played.
    played: Vec<(usize, u64)>,
}

fn record(game: u64, outcome: Outcome) -> GameRecord {
    GameRecord {
        game,
        outcome,
        score: game as u32,
        moves: Moves::default(),
        fatal: None,
        message: None,
        nanos: 0,
        fuel: None,
    }
}

impl WorkerPool for &mut ScriptedWorkers<'_> {
    fn start(&mut self, assignment: &Assignment) -> Result<WorkerId, RunError> {
        if self.alive.len() == self.script.most_workers {
            return Err(RunError::StartWorker(io::ErrorKind::WouldBlock.into()));
        }
        let solver = assignment.config.options["number"].parse().unwrap();
        self.started += 1;
        let worker = ScriptedWorker { solver, games: GameSet::first(0), indices: 0..0, unreported: Vec::new() };
        self.alive.insert(self.started, worker);
        self.most_alive = self.most_alive.max(self.alive.len());
        Ok(self.started)
    }

    fn send(&mut self, worker: WorkerId, order: Order) {
        let worker = self.alive.get_mut(&worker).unwrap();
        let Order::Play { games, indices } = order else { panic!("a batch does not order {order:?}") };
        assert!(worker.indices.is_empty() && !indices.is_empty());
        (worker.games, worker.indices) = (games, indices);
    }

    fn next_event(&mut self, _: Duration) -> Option<(WorkerId, Event)> {
        let busy: Vec<_> =
            self.alive.iter().filter(|(_, worker)| !worker.indices.is_empty()).map(|(&id, _)| id).collect();
        self.most_busy = self.most_busy.max(busy.len());
        let id = self.rng.choose(busy)?;
        let worker = self.alive.get_mut(&id)?;
        let game = worker.games.nth(worker.indices.next()?);
        self.played.push((worker.solver, game));
        self.host.is_cancelled.store(self.played.len() >= self.script.cancel_after, Ordering::Relaxed);
        let tries = self.played.iter().filter(|&&played| played == (worker.solver, game)).count();
        let may_be_blameless = tries <= (self.script.kills)(game);
        if may_be_blameless || (self.script.crashes)(worker.solver, game) {
            let games = self.alive.remove(&id)?.unreported;
            let faulted = Some(record(game, Outcome::Fault(Fault::Crash)));
            return Some((
                id,
                Event::Failed {
                    games,
                    faulted,
                    failure: Failure::Fault(Fault::Crash, String::new()),
                    may_be_blameless,
                },
            ));
        }
        worker.unreported.push(record(game, Outcome::Stalled));
        if worker.indices.is_empty() {
            let games = std::mem::take(&mut worker.unreported);
            return Some((id, Event::Finished { took: Duration::from_millis(games.len() as u64), games }));
        }
        (self.rng.below(8) == 0).then(|| (id, Event::Progressed { games: std::mem::take(&mut worker.unreported) }))
    }

    fn dismiss(&mut self, worker: WorkerId) {
        self.alive.remove(&worker).unwrap();
    }

    fn is_short_of_memory(&self) -> bool {
        self.script.is_short_of_memory
    }

    fn dismiss_all(&mut self) -> Vec<(WorkerId, Vec<GameRecord>)> {
        std::mem::take(&mut self.alive).into_iter().map(|(id, worker)| (id, worker.unreported)).collect()
    }
}

#[derive(Default)]
struct Log {
    /// Games below this that leave no remainder when divided by 3 were played before.
    stored_below: u64,
    stop_after: Option<u64>,
    games: Vec<(usize, u64)>,
    rows: Vec<(u64, Vec<Option<Outcome>>)>,
}

impl Observer for Log {
    type Error = RunError;

    fn already_played(&self, _: usize, game: u64) -> Option<GameSummary> {
        (game < self.stored_below && game.is_multiple_of(3)).then(|| record(game, Outcome::Won).summary())
    }

    fn game(&mut self, solver: usize, record: &GameRecord) -> Result<(), RunError> {
        self.games.push((solver, record.game));
        Ok(())
    }

    fn row(&mut self, game: u64, row: &[Option<GameSummary>]) -> Result<ControlFlow<()>, RunError> {
        assert!(row.iter().flatten().all(|summary| u64::from(summary.score) == game), "game {game} got {row:?}");
        self.rows.push((game, row.iter().map(|summary| summary.map(|summary| summary.outcome)).collect()));
        Ok(if self.stop_after == Some(game) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }
}

fn entrant(number: usize) -> Entrant {
    let [label, name, version, identity, argument] = std::array::from_fn(|_| String::new());
    let options = [("number".into(), number.to_string())].into();
    Entrant {
        info: SolverInfo {
            name: name.clone(),
            version: version.clone(),
            description: String::new(),
            options: Vec::new(),
            debug_build: false,
        },
        entry: SolverEntry { label, name, version, options, defaults: [].into(), identity, argument, fuel_meter: None },
        source: Source::Stock("random"),
    }
}

struct Run {
    end: Result<BatchEnd, RunError>,
    played: Vec<(usize, u64)>,
    most_busy: usize,
    most_alive: usize,
    started: u64,
    left_alive: usize,
}

/// Plays `games` with two solvers.
fn run(games: GameSet, script: Script, log: &mut Log) -> Run {
    run_many(2, games, script, log)
}

/// Plays `games` with three jobs.
fn run_many(solvers: usize, games: GameSet, script: Script, log: &mut Log) -> Run {
    let entrants: Vec<_> = (0..solvers).map(entrant).collect();
    let rules = Rules::new("10".parse().unwrap(), 1);
    let plan = Plan { rules: &rules, entrants: &entrants, games, jobs: 3, limits: Limits::default() };
    let host = TestHost::default();
    let mut workers = ScriptedWorkers {
        script,
        host: &host,
        rng: Rng::new(1),
        alive: BTreeMap::new(),
        started: 0,
        most_busy: 0,
        most_alive: 0,
        played: Vec::new(),
    };
    let end = Supervisor::new(&plan, log, &mut workers, &host).run();
    workers.played.sort_unstable();
    log.games.sort_unstable();
    let ScriptedWorkers { played, most_busy, most_alive, started, alive, .. } = workers;
    Run { end, played, most_busy, most_alive, started, left_alive: alive.len() }
}

fn both_solvers(games: impl Iterator<Item = u64> + Clone) -> Vec<(usize, u64)> {
    [0, 1].into_iter().flat_map(|solver| games.clone().map(move |game| (solver, game))).collect()
}

#[test]
fn each_game_of_a_shard_is_played_once_and_its_row_comes_in_order() {
    let mut log = Log::default();
    let run = run(GameSet::Fixed { games: 900, shard: Some(Shard { index: 2, of: 3 }) }, SOUND, &mut log);
    assert_eq!((run.end.unwrap(), run.most_busy), (BatchEnd::Finished, 3));
    assert_eq!(run.played, both_solvers((2..900).step_by(3)));
    assert_eq!(log.games, run.played);
    assert!(log.rows.into_iter().eq((2..900).step_by(3).map(|game| (game, vec![Some(Outcome::Stalled); 2]))));
}

#[test]
fn a_crash_costs_one_game_and_the_rest_of_the_task_is_played_elsewhere() {
    let mut log = Log::default();
    let run =
        run(GameSet::first(300), Script { crashes: |solver, game| solver == 1 && game % 37 == 36, ..SOUND }, &mut log);
    assert_eq!(run.played, both_solvers(0..300));
    let faulted = log.rows.iter().filter(|(_, row)| row[1].unwrap().is_fault()).map(|(game, _)| *game);
    assert!(faulted.eq((36..300).step_by(37)));
}

#[test]
fn ten_crashes_in_a_row_withdraw_that_solver_alone() {
    let mut log = Log::default();
    let run = run(GameSet::first(300), Script { crashes: |solver, game| solver == 0 && game >= 50, ..SOUND }, &mut log);
    assert_eq!(run.end.unwrap(), BatchEnd::Finished);
    assert!(log.rows[50..60].iter().all(|(_, row)| row[0].unwrap().is_fault()));
    assert!(log.rows[100..].iter().all(|(_, row)| row[0].is_none()));
    assert_eq!(log.rows.iter().filter(|(_, row)| row[1] == Some(Outcome::Stalled)).count(), 300);
}

#[test]
fn stored_games_fill_their_rows_and_are_not_played() {
    let mut log = Log { stored_below: 100, ..Log::default() };
    let run = run(GameSet::first(200), SOUND, &mut log);
    assert_eq!(run.played, both_solvers((0..200).filter(|game| *game >= 100 || game % 3 != 0)));
    let stored = log.rows.iter().filter(|(_, row)| *row == [Some(Outcome::Won); 2]).map(|(game, _)| *game);
    assert!(stored.eq((0..100).step_by(3)));
}

#[test]
fn no_row_follows_the_one_at_which_the_observer_stops() {
    let mut log = Log { stop_after: Some(41), ..Log::default() };
    assert_eq!(run(GameSet::first(u64::MAX), SOUND, &mut log).end.unwrap(), BatchEnd::StoppedEarly);
    assert_eq!(log.rows.len(), 42);
}

#[test]
fn a_cancelled_batch_keeps_every_finished_game() {
    let mut log = Log::default();
    let run = run(GameSet::first(1000), Script { cancel_after: 333, ..SOUND }, &mut log);
    assert_eq!((run.end.unwrap(), log.games.len()), (BatchEnd::Cancelled, 333));
    assert_eq!(log.rows.iter().flat_map(|(_, row)| row).flatten().count(), 333);
}

#[test]
fn a_worker_that_dies_with_the_cancellation_is_not_blamed() {
    let mut log = Log::default();
    let run = run(GameSet::first(9), Script { crashes: |_, _| true, cancel_after: 1, ..SOUND }, &mut log);
    assert_eq!((run.played.len(), log.games.len()), (1, 0));
}

#[test]
fn a_game_whose_worker_is_killed_is_played_once_more_before_the_solver_is_blamed() {
    let mut log = Log::default();
    let kills = |game| [(7, 1), (20, 2)].into_iter().find(|kill| kill.0 == game).map_or(0, |kill| kill.1);
    let run = run(GameSet::first(50), Script { kills, ..SOUND }, &mut log);
    assert_eq!((run.played.len(), &log.games), (104, &both_solvers(0..50)));
    let faulted = log.rows.iter().filter(|(_, row)| row.iter().flatten().any(|outcome| outcome.is_fault()));
    assert!(faulted.map(|(game, _)| *game).eq([20]));
}

#[test]
fn a_worker_is_kept_until_its_solver_has_no_games_left() {
    let two = run(GameSet::first(500), SOUND, &mut Log::default());
    assert!(two.started <= 6 && two.left_alive == 0, "{} were started", two.started);
    let many = run_many(40, GameSet::first(40), SOUND, &mut Log::default());
    assert!(many.most_alive <= 43 && many.started < 80, "{} of {} at once", many.most_alive, many.started);
}

#[test]
fn idle_workers_make_way_when_memory_is_short() {
    let run = run_many(40, GameSet::first(5), Script { is_short_of_memory: true, ..SOUND }, &mut Log::default());
    assert_eq!((run.most_alive, run.played.len()), (3, 200));
}

#[test]
fn idle_workers_make_way_when_no_more_can_start() {
    let enough = run(GameSet::first(200), Script { most_workers: 3, ..SOUND }, &mut Log::default());
    assert_eq!(enough.played, both_solvers(0..200));
    let too_few = run(GameSet::first(200), Script { most_workers: 2, ..SOUND }, &mut Log::default());
    assert!(matches!(too_few.end, Err(RunError::StartWorker(_))));
}

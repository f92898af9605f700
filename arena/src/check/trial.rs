//! The games that `check` plays on one board.

use std::ops::ControlFlow;
use std::slice;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use arena_game::{GameRecord, GameSummary, Rules};
use arena_results::GameSet;
use arena_runner::{BatchEnd, Entrant, Observer, Plan, RunError, Runner, Watching};

use super::request::{Request, SMALL_AREA};
use crate::progress;

/// Unless the user gives a number, a board gets as many games as fit in this time, within these bounds.
const PLAYING_TIME: Duration = Duration::from_millis(200);
const FEWEST_GAMES: u64 = 3;
const MOST_GAMES: u64 = 100;

/// The main board gets this many if there is time. They miss a fault of one game in ten less than once in a thousand.
const MAIN_GAMES: u64 = 70;
/// With fewer, that fault would be missed more than once in twenty.
const GAMES_TO_PASS: u64 = 29;
const REPLAYING_TIME: Duration = Duration::from_secs(2);

/// No series of games may take more than this share of the time that is left.
const LARGEST_SHARE: f64 = 0.7;

/// Each watched move is a round trip to the worker, and may carry a mark for every tile.
const WATCHED_TILES: usize = 20_000;
const WATCHED_MOVES: usize = 200;

pub(crate) struct Trial {
    pub rules: Rules,
    /// Games from 0 on, in one worker, up to the first fault. There is at least one.
    pub games: Vec<GameRecord>,
    /// The same games in a second worker, or the first of them.
    pub(super) again: Vec<GameRecord>,
    /// Some of the later games, each in a worker of its own.
    pub(super) alone: Vec<GameRecord>,
    pub(super) watched: Option<WatchedOpening>,
    /// Whether some of this was left out for lack of time.
    pub is_hurried: bool,
}

/// The start of game 0, with the solver asked for its marks.
pub(super) enum WatchedOpening {
    Same,
    DiffersAt(u64),
    Faulted(GameRecord),
}

impl Trial {
    /// There is none if not even one game ends in time.
    pub(super) fn play(
        runner: &Runner,
        entrant: &Entrant,
        rules: &Rules,
        request: &Request,
        is_main: bool,
        deadline: Option<Instant>,
    ) -> Result<Option<Self>> {
        let mut is_hurried = false;
        let mut series = |games, fewest, patience| {
            let now = Instant::now();
            let deadline = deadline.map(|end| now + (end - now).mul_f64(LARGEST_SHARE));
            let patience = if request.games.is_some() { Duration::MAX } else { patience };
            let mut series = Series {
                records: Vec::new(),
                rows: 0,
                spent: Duration::ZERO,
                fewest,
                patience,
                deadline,
                is_out_of_time: false,
            };
            let plan = Plan { rules, entrants: slice::from_ref(entrant), games, jobs: 1, limits: request.limits };
            match progress::play(runner, &plan, &mut series) {
                Err(_) if series.is_out_of_time => is_hurried = true,
                end => ensure!(end? != BatchEnd::Cancelled, RunError::Cancelled),
            }
            series.records.truncate(series.rows as usize);
            Ok(series.records)
        };
        let fewest = if is_main { MAIN_GAMES } else { FEWEST_GAMES };
        let games = series(GameSet::first(request.games.unwrap_or(MOST_GAMES)), fewest, PLAYING_TIME)?;
        if games.is_empty() {
            return Ok(None);
        }
        let mut trial = Self {
            rules: rules.clone(),
            games,
            again: Vec::new(),
            alone: Vec::new(),
            watched: None,
            is_hurried: false,
        };
        if trial.overran() {
            return Ok(Some(trial));
        }

        let count = trial.games.len() as u64;
        trial.again = series(GameSet::first(count), FEWEST_GAMES, REPLAYING_TIME)?;
        for game in (1..count).filter(|&game| game == 1 || game + 2 >= count) {
            trial.alone.extend(series(GameSet::Only(game), 1, Duration::MAX)?);
        }
        if !trial.games[0].outcome.is_fault() && !has_passed(deadline) {
            trial.watched = Some(watch(runner, entrant, rules, request, &trial.games[0], deadline)?);
        }
        Ok(Some(Self { is_hurried, ..trial }))
    }

    /// The games that a solver must play on its main board to pass. On a large board, each game is a long trial.
    pub(super) fn games_to_pass(rules: &Rules) -> u64 {
        if rules.board.area() > SMALL_AREA { FEWEST_GAMES } else { GAMES_TO_PASS }
    }

    pub(super) fn records(&self) -> impl Iterator<Item = &GameRecord> {
        self.games.iter().chain(&self.again).chain(&self.alone)
    }

    pub(super) fn overran(&self) -> bool {
        self.records().any(|record| record.outcome.is_over_limit())
    }

    pub fn moves(&self) -> u64 {
        self.games.iter().map(|record| record.moves.len()).sum()
    }

    /// The mean, with the time to make and drop the solver spread over its moves.
    pub fn seconds_per_move(&self) -> f64 {
        self.games.iter().map(|record| record.nanos as f64 * 1e-9).sum::<f64>() / self.moves().max(1) as f64
    }
}

fn watch(
    runner: &Runner,
    entrant: &Entrant,
    rules: &Rules,
    request: &Request,
    unwatched: &GameRecord,
    deadline: Option<Instant>,
) -> Result<WatchedOpening> {
    let cap = (WATCHED_TILES / rules.board.area()).clamp(2, WATCHED_MOVES) as u64;
    let mut tick = 0;
    let mut watched = WatchedOpening::Same;
    let record = runner.watch(entrant, rules, unwatched.game, request.limits, Watching::Strict, |turn| {
        if turn.direction != unwatched.answer(tick) {
            watched = WatchedOpening::DiffersAt(tick);
            return ControlFlow::Break(());
        }
        tick += 1;
        if tick < cap && !has_passed(deadline) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    Ok(record.filter(|record| record.outcome.is_fault()).map_or(watched, WatchedOpening::Faulted))
}

pub(super) fn has_passed(deadline: Option<Instant>) -> bool {
    deadline.is_some_and(|deadline| Instant::now() >= deadline)
}

/// Keeps the games of one worker, until one faults, or there are `fewest` and they have taken longer than `patience`.
struct Series {
    records: Vec<GameRecord>,
    rows: u64,
    spent: Duration,
    fewest: u64,
    patience: Duration,
    deadline: Option<Instant>,
    is_out_of_time: bool,
}

impl Observer for Series {
    type Error = anyhow::Error;

    fn game(&mut self, _solver: usize, record: &GameRecord) -> Result<()> {
        self.records.push(record.clone());
        Ok(())
    }

    fn row(&mut self, _game: u64, row: &[Option<GameSummary>]) -> Result<ControlFlow<()>> {
        let Some(game) = row[0] else { return Ok(ControlFlow::Break(())) };
        self.rows += 1;
        self.spent += Duration::from_nanos(game.nanos);
        let enough = game.outcome.is_fault() || (self.rows >= self.fewest && self.spent > self.patience);
        Ok(if enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }

    /// Only an error ends a batch in the middle of a game.
    fn tick(&mut self) -> Result<()> {
        self.is_out_of_time = has_passed(self.deadline);
        ensure!(!self.is_out_of_time, "the time is up");
        Ok(())
    }
}

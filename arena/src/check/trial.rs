//! The games that `check` plays on one board.

use std::ops::ControlFlow;
use std::slice;
use std::time::Duration;

use anyhow::{Result, ensure};
use arena_game::{GameRecord, GameSummary, Rules};
use arena_results::GameSet;
use arena_runner::{BatchEnd, Entrant, Observer, Plan, RunError, Runner, Watching};

use super::request::Request;
use crate::progress;

/// Unless the user gives a number, a board gets as many games as fit in this time, within these bounds.
const PLAYING_TIME: Duration = Duration::from_millis(200);
const FEWEST_GAMES: u64 = 3;
const MOST_GAMES: u64 = 100;

/// Each watched move is a round trip to the worker, and may carry a mark for every tile.
const WATCHED_TILES: usize = 20_000;
const WATCHED_MOVES: usize = 200;

pub(crate) struct Trial {
    pub rules: Rules,
    /// Games from 0 on, in one worker, up to the first fault. There is at least one.
    pub games: Vec<GameRecord>,
    /// The same games in a second worker.
    pub(super) again: Vec<GameRecord>,
    /// Some of the later games, each in a worker of its own.
    pub(super) alone: Vec<GameRecord>,
    pub(super) watched: Option<WatchedOpening>,
}

/// The start of game 0, with the solver asked for its marks.
pub(super) enum WatchedOpening {
    Same,
    DiffersAt(u64),
    Faulted(GameRecord),
}

impl Trial {
    pub(super) fn play(runner: &Runner, entrant: &Entrant, rules: &Rules, request: &Request) -> Result<Self> {
        let limits = request.limits;
        let series = |games, patience| {
            let mut series = Series { records: Vec::new(), rows: 0, spent: Duration::ZERO, patience };
            let plan = Plan { rules, entrants: slice::from_ref(entrant), games, jobs: 1, limits };
            ensure!(progress::play(runner, &plan, &mut series)? != BatchEnd::Cancelled, RunError::Cancelled);
            series.records.truncate(series.rows as usize);
            Ok(series.records)
        };
        let games = match request.games {
            Some(games) => series(GameSet::first(games), Duration::MAX)?,
            None => series(GameSet::first(MOST_GAMES), PLAYING_TIME)?,
        };
        let mut trial = Self { rules: rules.clone(), games, again: Vec::new(), alone: Vec::new(), watched: None };
        if trial.overran() {
            return Ok(trial);
        }

        let count = trial.games.len() as u64;
        trial.again = series(GameSet::first(count), Duration::MAX)?;
        for game in (1..count).filter(|&game| game == 1 || game + 2 >= count) {
            trial.alone.extend(series(GameSet::Only(game), Duration::MAX)?);
        }
        if !trial.games[0].outcome.is_fault() {
            trial.watched = Some(watch(runner, entrant, rules, request, &trial.games[0])?);
        }
        Ok(trial)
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
        if tick < cap { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    Ok(record.filter(|record| record.outcome.is_fault()).map_or(watched, WatchedOpening::Faulted))
}

/// Keeps the games of one worker, until one faults or they have taken longer than `patience`.
struct Series {
    records: Vec<GameRecord>,
    rows: u64,
    spent: Duration,
    patience: Duration,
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
        let enough = game.outcome.is_fault() || (self.rows >= FEWEST_GAMES && self.spent > self.patience);
        Ok(if enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }
}

//! Playing a solver on each board, within the time that the user has given.

use std::ops::ControlFlow;
use std::slice;
use std::time::{Duration, Instant};

use anyhow::Result;
use arena_game::{GameRecord, GameSummary, Rules, RulesError, Variant};
use arena_results::{GameSet, Limits};
use arena_runner::{BatchEnd, Entrant, Observer, Plan, RunError, Runner, Watching};
use indicatif::ProgressBar;
use solver_api::Board;

use crate::{interrupt, stderr};

/// The usual board, the smallest, an odd square, a wide and a tall one, a corridor, a large one and the largest.
const SHAPES: [(i32, i32); 8] = [(10, 10), (2, 2), (5, 5), (7, 4), (6, 9), (2, 11), (31, 20), (128, 128)];

/// Above this area a whole game may take millions of moves.
pub(super) const SMALL_AREA: usize = 144;

/// What the user asked for; the check chooses the rest.
pub(crate) struct Request {
    pub board: Option<Board>,
    pub seed: u64,
    pub stall: Option<u64>,
    pub variant: Variant,
    pub games: Option<u64>,
    /// The time for all of one solver's boards. There is no limit if the number of games is given.
    pub time: Option<Duration>,
    pub limits: Limits,
}

impl Request {
    /// The rules for each board to try. A board is left out if the start does not fit it, unless that leaves none.
    pub fn rules(&self) -> Result<Vec<Rules>, RulesError> {
        let shapes = SHAPES.into_iter().flat_map(|(width, height)| Board::new(width, height));
        let boards = self.board.map_or_else(|| shapes.collect(), |board| vec![board]);
        // A start that fits any of the shapes fits the last.
        self.rules_on(boards[boards.len() - 1])?;
        Ok(boards.into_iter().flat_map(|board| self.rules_on(board)).collect())
    }

    /// A large board gets a low stall limit, so that any solver's games end after some hundreds of moves.
    fn rules_on(&self, board: Board) -> Result<Rules, RulesError> {
        let short = (board.area() > SMALL_AREA).then_some((board.width() + board.height()) as u64 / 2);
        Rules::checked(board, self.seed, self.stall.or(short), self.variant.clone())
    }
}

/// What came of one board.
pub(crate) enum Attempt {
    Played(Trial),
    Refused { rules: Rules, reason: String },
    NoTime(Rules),
}

impl Attempt {
    pub fn is_refused(&self) -> bool {
        matches!(self, Self::Refused { .. })
    }
}

/// Tries each board and tells `progress` of it. The first that the solver accepts is its main board. After a timeout or a
/// memory fault it stops, as each would be slow.
pub(crate) fn attempt_boards(
    runner: &Runner,
    entrant: &Entrant,
    request: &Request,
    mut progress: impl FnMut(&Attempt) -> Result<()>,
) -> Result<Vec<Attempt>> {
    let deadline = request.time.and_then(|time| Instant::now().checked_add(time));
    let mut attempts = Vec::new();
    for rules in request.rules()? {
        let attempt = if has_passed(deadline) {
            Attempt::NoTime(rules)
        } else if let Some(reason) = runner.refusal(entrant, &rules, request.limits)? {
            Attempt::Refused { rules, reason }
        } else {
            let is_main = attempts.iter().all(Attempt::is_refused);
            let trial = Trial::play(runner, entrant, &rules, request, is_main, deadline)?;
            trial.map_or(Attempt::NoTime(rules), Attempt::Played)
        };
        progress(&attempt)?;
        let overran = matches!(&attempt, Attempt::Played(trial) if trial.overran());
        attempts.push(attempt);
        if overran {
            break;
        }
    }
    Ok(attempts)
}

/// Why the solver was tried too little to pass, if it was.
pub(crate) fn shortfall(attempts: &[Attempt]) -> Option<String> {
    let (rules, games) = attempts.iter().find_map(|attempt| match attempt {
        Attempt::Played(trial) => Some(trial.is_hurried.then_some((&trial.rules, trial.games.len() as u64))),
        Attempt::NoTime(rules) => Some(Some((rules, 0))),
        Attempt::Refused { .. } => None,
    })??;
    let needed = Trial::games_to_pass(rules);
    (games < needed).then(|| format!("it played {games} of the {needed} games that it needs on {}", rules.board))
}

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
    fn play(
        runner: &Runner,
        entrant: &Entrant,
        rules: &Rules,
        request: &Request,
        is_main: bool,
        deadline: Option<Instant>,
    ) -> Result<Option<Self>> {
        let mut is_hurried = false;
        let mut series = |games: GameSet, fewest, patience| {
            let now = Instant::now();
            let deadline = deadline.map(|end| now + (end - now).mul_f64(LARGEST_SHARE));
            let patience = if request.games.is_some() { Duration::MAX } else { patience };
            let bar = stderr::progress_bar(games.count());
            let mut series =
                Series { records: Vec::new(), rows: 0, spent: Duration::ZERO, fewest, patience, deadline, bar };
            let plan = Plan { rules, entrants: slice::from_ref(entrant), games, jobs: 1, limits: request.limits };
            interrupt::listen();
            let end = runner.play(&plan, &mut series);
            drop(series.bar);
            stderr::flush();
            match end {
                Err(SeriesError::OutOfTime) => is_hurried = true,
                Err(SeriesError::Run(error)) => return Err(error),
                Ok(BatchEnd::Cancelled) => return Err(RunError::Cancelled),
                Ok(BatchEnd::Finished | BatchEnd::StoppedEarly) => {}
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
    fn games_to_pass(rules: &Rules) -> u64 {
        if rules.board.area() > SMALL_AREA { FEWEST_GAMES } else { GAMES_TO_PASS }
    }

    pub(super) fn records(&self) -> impl Iterator<Item = &GameRecord> {
        self.games.iter().chain(&self.again).chain(&self.alone)
    }

    fn overran(&self) -> bool {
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

fn has_passed(deadline: Option<Instant>) -> bool {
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
    bar: ProgressBar,
}

enum SeriesError {
    OutOfTime,
    Run(RunError),
}

impl From<RunError> for SeriesError {
    fn from(error: RunError) -> Self {
        Self::Run(error)
    }
}

impl Observer for Series {
    type Error = SeriesError;

    fn game(&mut self, _solver: usize, record: &GameRecord) -> Result<(), SeriesError> {
        self.records.push(record.clone());
        Ok(())
    }

    fn row(&mut self, _game: u64, row: &[Option<GameSummary>]) -> Result<ControlFlow<()>, SeriesError> {
        let Some(game) = row[0] else { return Ok(ControlFlow::Break(())) };
        self.rows += 1;
        self.spent += Duration::from_nanos(game.nanos);
        let enough = game.outcome.is_fault() || (self.rows >= self.fewest && self.spent > self.patience);
        Ok(if enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }

    /// Only an error ends a batch in the middle of a game.
    fn tick(&mut self) -> Result<(), SeriesError> {
        self.bar.set_position(self.rows);
        if has_passed(self.deadline) { Err(SeriesError::OutOfTime) } else { Ok(()) }
    }
}

//! What `snake-arena check` finds out about a solver. `commands/check.rs` prints it.
//!
//! 1. A [`Request`] gives the rules for boards of several shapes.
//! 2. [`attempt_boards`] plays a [`Trial`] on each: some games, the same games again, a few on their own, and one watched.
//! 3. [`judge`] reads the trials, and gives a [`Finding`] for each property that a sound solver has.

use std::ops::ControlFlow;
use std::slice;
use std::time::{Duration, Instant};

use anyhow::Result;
use arena_game::{Fault, GameRecord, GameSummary, Outcome, Rules, RulesError, Variant};
use arena_results::text::printable;
use arena_results::{GameSet, Limits};
use arena_runner::{BatchEnd, Entrant, Observer, Plan, RunError, Runner, Watching};
use indicatif::ProgressBar;
use solver_api::Board;

use crate::command_line::CommandLine;
use crate::report::numbers::duration;
use crate::{interrupt, stderr};

/// The usual board, the smallest, an odd square, a wide and a tall one, a corridor, a large one and the largest.
const SHAPES: [(i32, i32); 8] = [(10, 10), (2, 2), (5, 5), (7, 4), (6, 9), (2, 11), (31, 20), (128, 128)];

/// Above this area a whole game may take millions of moves.
const SMALL_AREA: usize = 144;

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
    again: Vec<GameRecord>,
    /// Some of the later games, each in a worker of its own.
    alone: Vec<GameRecord>,
    watched: Option<WatchedOpening>,
    /// Whether some of this was left out for lack of time.
    pub is_hurried: bool,
}

/// The start of game 0, with the solver asked for its marks.
enum WatchedOpening {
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

    fn records(&self) -> impl Iterator<Item = &GameRecord> {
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

const NO_GAMES: &str = "no game was played";

pub(crate) struct Finding {
    pub property: &'static str,
    pub judgement: Judgement,
}

pub(crate) enum Judgement {
    /// The text is the evidence.
    Passed(String),
    Failed {
        reason: String,
        reproduce: CommandLine,
    },
    /// Another failure stands in the way, or there was no time.
    Skipped(&'static str),
}

pub(crate) fn judge(entrant: &Entrant, request: &Request, attempts: &[Attempt]) -> Vec<Finding> {
    let trials = attempts.iter().filter_map(|attempt| match attempt {
        Attempt::Played(trial) => Some(trial),
        Attempt::Refused { .. } | Attempt::NoTime(_) => None,
    });
    let judge = Judge { trials: trials.collect(), entrant, limits: request.limits };
    let if_played = |judgement| if judge.trials.is_empty() { Judgement::Skipped(NO_GAMES) } else { judgement };
    let repeatable = judge.repeatable();
    let if_repeatable = |judgement| match repeatable {
        Judgement::Passed(_) => judgement,
        _ => Judgement::Skipped("cannot be told until games repeat"),
    };
    let fresh_state = if_repeatable(judge.fresh_state());
    let marks = if_repeatable(judge.marks());
    let findings = [
        ("loads", Judgement::Passed(entrant.entry.identity.clone())),
        ("metadata", judge.metadata()),
        ("boards", judge.boards(attempts)),
        ("legal moves", if_played(judge.legal_moves())),
        ("no faults", if_played(judge.no_faults())),
        ("repeatable", repeatable),
        ("fresh state", fresh_state),
        ("marks", marks),
        ("time per move", judge.time_per_move()),
    ];
    findings.into_iter().map(|(property, judgement)| Finding { property, judgement }).collect()
}

struct Judge<'a> {
    trials: Vec<&'a Trial>,
    entrant: &'a Entrant,
    limits: Limits,
}

impl Judge<'_> {
    fn metadata(&self) -> Judgement {
        let info = &self.entrant.info;
        match metadata_flaws(self.entrant).join("; ") {
            none if none.is_empty() => Judgement::Passed(printable(&format!("{} {}", info.name, info.version)).into()),
            flaws => Judgement::Failed {
                reason: printable(&flaws).into(),
                reproduce: CommandLine::new("list").argument(&self.entrant.entry.argument),
            },
        }
    }

    fn boards(&self, attempts: &[Attempt]) -> Judgement {
        match attempts {
            [Attempt::Refused { rules, .. }, ..] if attempts.iter().all(Attempt::is_refused) => Judgement::Failed {
                reason: "it refuses every board; if it is made for another size, check it with --size".into(),
                reproduce: self.command("run", rules, &[("game", 0)]),
            },
            _ if self.trials.is_empty() => Judgement::Skipped(NO_GAMES),
            _ => {
                let tried = attempts.iter().filter(|attempt| !matches!(attempt, Attempt::NoTime(_))).count();
                Judgement::Passed(format!("plays {} of the {tried} tried", self.trials.len()))
            }
        }
    }

    /// A fatal move is the solver's mistake only if there was another.
    fn legal_moves(&self) -> Judgement {
        let blunder = |trial: &Trial, record: &GameRecord| {
            let fatal = record.fatal?;
            let mut position = record.replay(&trial.rules).into_game().position().clone();
            let legal = position.view().legal_moves().next()?;
            let collision = trial.rules.variant.reverse.advance(&mut position, fatal).1.err()?;
            let place = place(trial, record);
            let tick = record.moves.len();
            let mut reason = format!("{place}, tick {tick}: it went {fatal} when {legal} was legal, and {collision}");
            if trial.rules.board.area() <= SMALL_AREA {
                reason += &format!("\n{}", position.to_string().trim_end());
            }
            Some(Judgement::Failed { reason, reproduce: self.run_again(trial, record) })
        };
        let moves: u64 = self.trials.iter().map(|trial| trial.moves()).sum();
        self.first(blunder).unwrap_or(Judgement::Passed(format!("{moves} moves")))
    }

    fn no_faults(&self) -> Judgement {
        let games: usize = self.trials.iter().map(|trial| trial.games.len()).sum();
        self.fault(|fault| fault != Fault::Timeout).unwrap_or(Judgement::Passed(format!("{games} games")))
    }

    fn time_per_move(&self) -> Judgement {
        let slowest = self.trials.iter().max_by(|a, b| a.seconds_per_move().total_cmp(&b.seconds_per_move()));
        let Some(slowest) = slowest else { return Judgement::Skipped(NO_GAMES) };
        let mean = format!(
            "{} on average on {}, its slowest board",
            duration(slowest.seconds_per_move()),
            slowest.rules.board
        );
        self.fault(|fault| fault == Fault::Timeout).unwrap_or(Judgement::Passed(mean))
    }

    fn repeatable(&self) -> Judgement {
        let hint = if self.entrant.source.is_program() {
            "Take random numbers from the game's seed alone, and let no clock or address choose a move."
        } else {
            "Take random numbers from `Setup::rng` alone, and let no clock, address or `HashMap` order choose a move."
        };
        self.compare(|trial| &trial.again, "when it is played again", hint)
    }

    fn fresh_state(&self) -> Judgement {
        let hint = if self.entrant.source.is_program() {
            "Keep nothing that changes a move from one game to the next."
        } else {
            "Keep nothing that changes a move in a `static` or a `thread_local!`."
        };
        self.compare(|trial| &trial.alone, "when the games before it are left out", hint)
    }

    fn marks(&self) -> Judgement {
        let failure = |trial: &&Trial| {
            let what = match trial.watched.as_ref()? {
                WatchedOpening::Same => return None,
                WatchedOpening::DiffersAt(tick) => {
                    format!("it moves differently at tick {tick}; `mark` must change nothing")
                }
                WatchedOpening::Faulted(record) => describe(record),
            };
            let reason = format!("{}, watched: {what}", place(trial, &trial.games[0]));
            Some(Judgement::Failed { reason, reproduce: self.command("watch", &trial.rules, &[("game", 0)]) })
        };
        match self.trials.iter().filter(|trial| trial.watched.is_some()).count() {
            0 => Judgement::Skipped("no game was watched"),
            _ => self
                .trials
                .iter()
                .find_map(failure)
                .unwrap_or(Judgement::Passed("watching the opening of a game on each board changes no move".into())),
        }
    }

    /// Holds each game against its replay among `replays`.
    fn compare(&self, replays: impl Fn(&Trial) -> &[GameRecord], when: &str, hint: &str) -> Judgement {
        let mut compared = 0;
        for trial in &self.trials {
            for replay in replays(trial) {
                let original = &trial.games[replay.game as usize];
                if let Some(tick) = first_difference(original, replay) {
                    let reason = format!("{} differs from tick {tick} on {when}.\n{hint}", place(trial, original));
                    let games = [("games", trial.games.len() as u64)];
                    return Judgement::Failed { reason, reproduce: self.command("check", &trial.rules, &games) };
                }
                compared += 1;
            }
        }
        match compared {
            0 => Judgement::Skipped("no game was played a second time"),
            _ => Judgement::Passed(format!("{compared} games: each is the same {when}")),
        }
    }

    fn fault(&self, counts: impl Fn(Fault) -> bool) -> Option<Judgement> {
        self.first(|trial, record| match record.outcome {
            Outcome::Fault(fault) if counts(fault) => Some(Judgement::Failed {
                reason: format!("{}: {}", place(trial, record), describe(record)),
                reproduce: self.run_again(trial, record),
            }),
            _ => None,
        })
    }

    /// The first failure. A solver that is sound on its main board, or fails at once on all, may be made for one board.
    fn first(&self, failure: impl Fn(&Trial, &GameRecord) -> Option<Judgement>) -> Option<Judgement> {
        let on_board = |trial: &Trial| trial.records().find_map(|record| failure(trial, record));
        let mut boards = self.trials.iter().enumerate();
        let (place, mut first) = boards.find_map(|(place, trial)| Some((place, on_board(trial)?)))?;
        let fails_at_once = |trial: &&Trial| failure(trial, &trial.games[0]).is_some();
        if let Judgement::Failed { reason, .. } = &mut first
            && (place > 0 || self.trials.len() > 1 && self.trials.iter().all(fails_at_once))
        {
            *reason += "\nIf it is made for one board, check it on that alone with --size.";
        }
        Some(first)
    }

    /// The game on its own, unless it may take the games before it to go the same way.
    fn run_again(&self, trial: &Trial, record: &GameRecord) -> CommandLine {
        let game = record.game;
        let leaks =
            trial.alone.iter().any(|alone| first_difference(&trial.games[alone.game as usize], alone).is_some());
        let needs_history = game > 0 && !trial.alone.contains(record) && (leaks || record.outcome.is_over_limit());
        let games: &[_] = if needs_history { &[("games", game + 1), ("jobs", 1)] } else { &[("game", game)] };
        self.command("run", &trial.rules, games)
    }

    /// A command that plays the solver. `games` are the flags that choose its games.
    fn command(&self, subcommand: &str, rules: &Rules, games: &[(&str, u64)]) -> CommandLine {
        let command = CommandLine::new(subcommand).argument(&self.entrant.entry.argument).rules(rules);
        games.iter().fold(command, |command, (name, value)| command.flag(name, value)).unusual_limits(self.limits)
    }
}

fn place(trial: &Trial, record: &GameRecord) -> String {
    format!("game {} on {}", record.game, trial.rules.board)
}

fn describe(fault: &GameRecord) -> String {
    let cause = fault.outcome.cause().unwrap_or_default();
    format!("{cause} at tick {}: {}", fault.moves.len(), printable(fault.message.as_deref().unwrap_or("no message")))
}

/// The tick at which two plays of a game part, leaving aside where a limit happened to end one.
fn first_difference(a: &GameRecord, b: &GameRecord) -> Option<u64> {
    let shared = a.moves.iter().zip(b.moves.iter()).take_while(|(a, b)| a == b).count() as u64;
    let same_end = (a.moves.len(), a.outcome, a.fatal) == (b.moves.len(), b.outcome, b.fatal);
    let same = shared == a.moves.len().min(b.moves.len())
        && (same_end || a.outcome.is_over_limit() || b.outcome.is_over_limit());
    (!same).then_some(shared)
}

/// Everything that would keep users from reading the solver's name or setting its options.
fn metadata_flaws(Entrant { info, source, .. }: &Entrant) -> Vec<String> {
    let mut flaws = Vec::new();
    for (what, text, is_required) in [("name", &info.name, true), ("version", &info.version, !source.is_program())] {
        if is_required && text.trim().is_empty() {
            flaws.push(format!("the {what} is empty"));
        } else if printable(text) != *text {
            flaws.push(format!("the {what} `{text}` holds control characters"));
        }
    }
    for (index, option) in info.options.iter().enumerate() {
        let name = option.name.as_str();
        if name == "as" {
            flaws.push("nobody can set the option `as`, which is the label".into());
        } else if name.is_empty() || name.trim() != name || name.contains([',', '=']) {
            flaws.push(format!("nobody can set the option `{name}`: name it with a word, without `,` or `=`"));
        } else if info.options[..index].iter().any(|earlier| earlier.name == name) {
            flaws.push(format!("the option `{name}` is declared twice"));
        }
    }
    flaws
}

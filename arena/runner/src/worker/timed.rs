//! Timing each call into a solver, for a short move timeout, a game timeout or a profile. Otherwise a move reads no clock.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::mem;
use std::time::{Duration, Instant};

use arena_game::{Outcome, Player};
use solver_api::{Board, Direction, View};

use super::seam::{LoadedSolver, SolverPlayer};
use crate::call_times::{CallTimes, TimedCall};
use crate::os::Stopwatch;
use crate::protocol::{CallError, TimeLimit, WireMark, WorkerConfig};

/// Limits below this are enforced here. For longer ones the supervisor's samples are fine enough.
const SHORT_LIMIT: Duration = Duration::from_secs(1);

/// A call can be charged too little by this much at most, and only if the calls just before it were quick.
const TOLERANCE: Duration = Duration::from_micros(100);

/// The least time between two checks of a game's time, each of which can lose the tolerance.
const LEAST_CHECK_PERIOD: Duration = Duration::from_micros(500);

pub(super) struct Timer(RefCell<State>);

struct State {
    limit: Option<Duration>,
    stopwatch: Stopwatch,
    game_clock: Option<GameClock>,
    profile: Option<CallTimes>,
    /// The game being played.
    game: u64,
}

impl Timer {
    /// There is none if no call needs to be timed.
    pub fn for_config(config: &WorkerConfig, runs_in_child: bool) -> Option<Self> {
        let limit = config.move_timeout.filter(|&limit| limit < SHORT_LIMIT);
        let profile = config.profile.then(CallTimes::default);
        let stopwatch = || Stopwatch::new(TOLERANCE, runs_in_child);
        let game_clock = config.game_timeout.map(|limit| GameClock::new(limit, stopwatch()));
        (limit.is_some() || game_clock.is_some() || profile.is_some())
            .then(|| Self(State { limit, stopwatch: stopwatch(), game_clock, profile, game: 0 }.into()))
    }

    pub fn begin_game(&self, game: u64) {
        let mut state = self.0.borrow_mut();
        state.game = game;
        state.game_clock.iter_mut().for_each(GameClock::reset);
    }

    /// The times of the calls since this was last called, if they are being kept.
    pub fn take_profile(&self) -> Option<CallTimes> {
        self.0.borrow_mut().profile.as_mut().map(mem::take)
    }

    /// Makes `call`, which chooses the move with `move_number` if there is one. It is an error if it takes too long.
    fn time<T>(&self, move_number: Option<u64>, call: impl FnOnce() -> Result<T, CallError>) -> Result<T, CallError> {
        let State { limit, stopwatch, game_clock, profile, game } = &mut *self.0.borrow_mut();
        let started = if limit.is_some() { stopwatch.start() } else { Instant::now() };
        let result = call()?;
        let time = started.elapsed();
        let broken_limit = limit.filter(|&limit| time > limit && stopwatch.time_used(started, time) > limit);
        if let Some((profile, move_number)) = profile.as_mut().zip(move_number) {
            profile.add(TimedCall { time, game: *game, move_number });
        }
        if let Some(limit) = broken_limit {
            return Err(CallError::Timeout(TimeLimit::Call(limit)));
        }
        game_clock.as_mut().map_or(Ok(()), |clock| clock.add_call(time)).map(|()| result)
    }
}

/// Sums the calls of a game. To learn how much of their time was the solver's own takes system calls, so that is asked
/// only when the limit may have been passed.
struct GameClock {
    limit: Duration,
    stopwatch: Stopwatch,
    /// The solver's own time, up to the last check.
    used: Duration,
    checked: Instant,
    /// How long the calls since then have taken.
    unchecked: Duration,
}

impl GameClock {
    fn new(limit: Duration, mut stopwatch: Stopwatch) -> Self {
        Self { limit, checked: stopwatch.start(), stopwatch, used: Duration::ZERO, unchecked: Duration::ZERO }
    }

    fn reset(&mut self) {
        self.used = Duration::ZERO;
        self.start_period();
    }

    fn start_period(&mut self) {
        self.checked = self.stopwatch.start();
        self.unchecked = Duration::ZERO;
    }

    fn add_call(&mut self, time: Duration) -> Result<(), CallError> {
        self.unchecked += time;
        if self.unchecked > (self.limit - self.used).max(LEAST_CHECK_PERIOD) {
            self.used += self.stopwatch.time_used(self.checked, self.unchecked);
            self.start_period();
        }
        if self.used > self.limit { Err(CallError::Timeout(TimeLimit::Game(self.limit))) } else { Ok(()) }
    }
}

/// A solver, or one of its players, with every call timed.
pub(super) struct Timed<'a, T> {
    pub inner: T,
    pub timer: &'a Timer,
}

impl<'a, S: LoadedSolver> LoadedSolver for Timed<'a, &S> {
    type Player = Timed<'a, S::Player>;

    fn create(&self, board: Board, seed: u64, options: &BTreeMap<String, String>) -> Result<Self::Player, CallError> {
        let inner = self.timer.time(None, || self.inner.create(board, seed, options))?;
        Ok(Timed { inner, timer: self.timer })
    }

    fn fuel_used(&self) -> u64 {
        self.inner.fuel_used()
    }
}

impl<I: SolverPlayer> Player for Timed<'_, I> {
    type Error = CallError;

    fn next_move(&mut self, view: &View) -> Result<Option<Direction>, CallError> {
        if self.inner.has_planned_move(view) {
            return self.inner.next_move(view);
        }
        self.timer.time(Some(view.tick() + 1), || self.inner.next_move(view))
    }
}

impl<I: SolverPlayer> SolverPlayer for Timed<'_, I> {
    fn expect_marks(&mut self) {
        self.inner.expect_marks();
    }

    /// Marks are not timed here, since watching must not change how a game ends. The supervisor still stops a hang.
    fn marks(&mut self, view: &View) -> Result<Vec<WireMark>, CallError> {
        self.inner.marks(view)
    }

    fn destroy(self, ending: Option<(Outcome, usize)>) -> Result<(), CallError> {
        self.timer.time(None, || self.inner.destroy(ending))
    }
}

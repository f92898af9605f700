//! The games of a vector environment.

use arena_game::{Game, Outcome, Rules};
use numpy::{IntoPyArray, PyArray1};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use solver_api::Direction;

use crate::errors::check_action_count;
use crate::observer::{ActionMasks, Observations, Observed, Observer, Rows};
use crate::rules::PyRules;

/// So many games are moved and then observed, while they are still in the nearest cache.
const GROUP: usize = 32;

type Column<'py, T> = Bound<'py, PyArray1<T>>;
/// The observations, the action masks, the scores and the numbers of the games.
type State<'py> = (Observations<'py>, ActionMasks<'py>, Column<'py, i64>, Column<'py, u64>);
/// The rewards, the terminations and the truncations.
type Effects<'py> = (Column<'py, f32>, Column<'py, bool>, Column<'py, bool>);

/// Of `n` slots, slot `i` plays the games `first + i`, `first + i + n`, `first + i + 2n` and so on. So no two share a
/// game, and the games of one do not depend on how the others play.
#[pyclass(module = "snake_arena._native")]
#[derive(Clone)]
pub struct Games {
    observer: Observer,
    slots: Vec<Slot>,
}

#[derive(Clone)]
struct Slot {
    game: Game,
    is_over: bool,
}

impl Slot {
    fn new(rules: &Rules, number: u64) -> Self {
        Self { game: Game::new(rules, number), is_over: false }
    }

    fn start_next_game(&mut self, slots: usize) {
        self.game.restart(self.game.number().wrapping_add(slots as u64));
        self.is_over = false;
    }
}

/// The score and the number of each game that has been observed.
struct Progress {
    scores: Vec<i64>,
    numbers: Vec<u64>,
}

impl Progress {
    fn with_capacity(count: usize) -> Self {
        Self { scores: Vec::with_capacity(count), numbers: Vec::with_capacity(count) }
    }

    /// Adds `slots` both here and to `rows`.
    #[inline]
    fn observe(&mut self, slots: &[Slot], rows: &mut Rows) {
        self.scores.extend(slots.iter().map(|slot| slot.game.position().score() as i64));
        self.numbers.extend(slots.iter().map(|slot| slot.game.number()));
        slots.iter().for_each(|slot| rows.push(slot.game.position()));
    }

    fn into_state<'py>(self, py: Python<'py>, (observations, action_masks): Observed<'py>) -> State<'py> {
        (observations, action_masks, self.scores.into_pyarray(py), self.numbers.into_pyarray(py))
    }
}

#[pymethods]
impl Games {
    #[new]
    fn new(py: Python, rules: &PyRules, observation: &str, first: u64, count: u64) -> PyResult<Self> {
        let rules = &rules.0;
        let observer = Observer::new(rules, observation)?;
        let slots = py.detach(|| (0..count).map(|index| Slot::new(rules, first.wrapping_add(index))).collect());
        Ok(Self { observer, slots })
    }

    fn start_next_games(&mut self, py: Python) {
        let count = self.slots.len();
        py.detach(|| self.slots.iter_mut().for_each(|slot| slot.start_next_game(count)));
    }

    fn observe<'py>(&self, py: Python<'py>, reused: Option<Observations<'py>>) -> PyResult<State<'py>> {
        let count = self.slots.len();
        let mut progress = Progress::with_capacity(count);
        let observed = self.observer.observe(py, count, reused, |rows| progress.observe(&self.slots, rows))?;
        Ok(progress.into_state(py, observed))
    }

    /// Makes a move in each slot. One whose game is over starts its next game instead.
    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: &[u8],
        reused: Option<Observations<'py>>,
    ) -> PyResult<(State<'py>, Effects<'py>)> {
        let count = self.slots.len();
        check_action_count(actions, count)?;
        let mut progress = Progress::with_capacity(count);
        let (mut rewards, mut terminations, mut truncations) =
            (vec![0.0; count], vec![false; count], vec![false; count]);
        let observed = self.observer.observe(py, count, reused, |rows| {
            for (slots, first) in self.slots.chunks_mut(GROUP).zip((0..).step_by(GROUP)) {
                for (slot, row) in slots.iter_mut().zip(first..) {
                    if slot.is_over {
                        slot.start_next_game(count);
                        continue;
                    }
                    let score_before = slot.game.position().score();
                    let outcome = slot.game.step(Direction::from_turns(actions[row].into()));
                    slot.is_over = outcome.is_some();
                    rewards[row] = f32::from(slot.game.position().score() > score_before);
                    terminations[row] = matches!(outcome, Some(Outcome::Won | Outcome::Died(_)));
                    truncations[row] = matches!(outcome, Some(Outcome::Stalled | Outcome::Capped));
                }
                progress.observe(slots, rows);
            }
        })?;
        let effects = (rewards.into_pyarray(py), terminations.into_pyarray(py), truncations.into_pyarray(py));
        Ok((progress.into_state(py, observed), effects))
    }

    fn diagrams(&self) -> Vec<String> {
        self.slots.iter().map(|slot| slot.game.position().to_string()).collect()
    }

    /// A pickle would need every move of each game, and keeping those would slow each step.
    fn __reduce__(&self) -> PyResult<()> {
        Err(PyTypeError::new_err(
            "a vector environment cannot be pickled after its first reset(); copy.deepcopy can copy it",
        ))
    }

    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> Self {
        self.clone()
    }
}

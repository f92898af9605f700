//! The games of a vector environment.

use arena_game::{Game, Outcome, Rules};
use numpy::PyArray1;
use pyo3::prelude::*;
use solver_api::Direction;

use crate::errors::check_action_count;
use crate::observer::{Observations, Observed, Observer};
use crate::rules::PyRules;

type Column<'py, T> = Bound<'py, PyArray1<T>>;
/// The rewards, the terminations and the truncations.
type Effects<'py> = (Column<'py, f32>, Column<'py, bool>, Column<'py, bool>);

/// Of `n` slots, slot `i` plays the games `first + i`, `first + i + n`, `first + i + 2n` and so on. So no two share a
/// game, and the games of one do not depend on how the others play.
#[pyclass(module = "snake_arena._native")]
#[derive(Clone)]
pub struct Games {
    rules: Rules,
    observer: Observer,
    slots: Vec<Slot>,
}

#[derive(Clone)]
struct Slot {
    game: Game,
    /// What the last step led to.
    outcome: Option<Outcome>,
    has_eaten: bool,
}

impl Slot {
    fn new(rules: Rules, number: u64) -> Self {
        Self { game: Game::new(rules, number), outcome: None, has_eaten: false }
    }

    fn start_next_game(&mut self, rules: Rules, slots: usize) {
        *self = Self::new(rules, self.game.number().wrapping_add(slots as u64));
    }

    fn step(&mut self, direction: Direction) {
        let score_before = self.game.position().score();
        self.outcome = self.game.step(direction);
        self.has_eaten = self.game.position().score() > score_before;
    }
}

impl Games {
    fn column<'py, T: numpy::Element>(&self, py: Python<'py>, value: impl Fn(&Slot) -> T) -> Column<'py, T> {
        PyArray1::from_iter(py, self.slots.iter().map(value))
    }
}

#[pymethods]
impl Games {
    #[new]
    fn new(py: Python, rules: &PyRules, observation: &str, first: u64, count: u64) -> PyResult<Self> {
        let rules = rules.0;
        let observer = Observer::new(rules.board, observation)?;
        let slots = py.detach(|| (0..count).map(|index| Slot::new(rules, first.wrapping_add(index))).collect());
        Ok(Self { rules, observer, slots })
    }

    fn start_next_games(&mut self, py: Python) {
        let count = self.slots.len();
        py.detach(|| self.slots.iter_mut().for_each(|slot| slot.start_next_game(self.rules, count)));
    }

    fn observe<'py>(&self, py: Python<'py>, reused: Option<Observations<'py>>) -> PyResult<Observed<'py>> {
        let positions = self.slots.iter().map(|slot| slot.game.position());
        self.observer.observe(py, self.slots.len(), reused, |rows| positions.for_each(|position| rows.push(position)))
    }

    /// Makes a move in each slot. One whose game is over starts its next game instead.
    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: &[u8],
        reused: Option<Observations<'py>>,
    ) -> PyResult<(Observed<'py>, Effects<'py>)> {
        let count = self.slots.len();
        check_action_count(actions, count)?;
        let observed = self.observer.observe(py, count, reused, |rows| {
            for (slot, &action) in self.slots.iter_mut().zip(actions) {
                match slot.outcome {
                    Some(_) => slot.start_next_game(self.rules, count),
                    None => slot.step(Direction::from_turns(action.into())),
                }
            }
            // This is quicker in a loop of its own.
            self.slots.iter().for_each(|slot| rows.push(slot.game.position()));
        })?;
        let rewards = self.column(py, |slot| slot.has_eaten.into());
        let terminations = self.column(py, |slot| matches!(slot.outcome, Some(Outcome::Won | Outcome::Died(_))));
        let truncations = self.column(py, |slot| slot.outcome == Some(Outcome::Stalled));
        Ok((observed, (rewards, terminations, truncations)))
    }

    fn scores<'py>(&self, py: Python<'py>) -> Column<'py, i64> {
        self.column(py, |slot| slot.game.position().score() as i64)
    }

    fn numbers<'py>(&self, py: Python<'py>) -> Column<'py, u64> {
        self.column(py, |slot| slot.game.number())
    }

    fn diagrams(&self) -> Vec<String> {
        self.slots.iter().map(|slot| slot.game.position().to_string()).collect()
    }

    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> Self {
        self.clone()
    }
}

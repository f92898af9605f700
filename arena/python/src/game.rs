//! The game of a single environment.

use arena_game::{Game, Outcome};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use solver_api::Direction;

use crate::observer::{Observed, Observer};
use crate::rules::PyRules;

#[pyclass(name = "Game", module = "snake_arena._native")]
#[derive(Clone)]
pub struct PyGame {
    game: Game,
    /// A pickle holds these in place of the position, and plays them again.
    actions: Vec<u8>,
    observer: Observer,
    outcome: Option<Outcome>,
}

#[pymethods]
impl PyGame {
    #[new]
    fn new(rules: &PyRules, observation: &str, number: u64) -> PyResult<Self> {
        let observer = Observer::new(&rules.0, observation)?;
        Ok(Self { game: Game::new(&rules.0, number), actions: Vec::new(), observer, outcome: None })
    }

    /// Makes a move, unless the game is over.
    fn step(&mut self, action: u8) {
        if self.outcome.is_none() {
            self.actions.push(action);
            self.outcome = self.game.step(Direction::from_turns(action.into()));
        }
    }

    fn observe<'py>(&self, py: Python<'py>) -> PyResult<Observed<'py>> {
        self.observer.observe_one(py, self.game.position())
    }

    fn diagram(&self) -> String {
        self.game.position().to_string()
    }

    #[getter]
    fn number(&self) -> u64 {
        self.game.number()
    }

    #[getter]
    fn score(&self) -> usize {
        self.game.position().score()
    }

    #[getter]
    fn outcome(&self) -> Option<&'static str> {
        self.outcome.map(Outcome::name)
    }

    #[getter]
    fn cause(&self) -> Option<&'static str> {
        self.outcome?.cause()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> impl IntoPyObject<'py, Error = PyErr> + use<'py> {
        let arguments = (PyRules(self.game.rules().clone()), self.observer.encoding().name(), self.game.number());
        (py.get_type::<Self>(), arguments, PyBytes::new(py, &self.actions))
    }

    fn __setstate__(&mut self, actions: &[u8]) {
        actions.iter().for_each(|&action| self.step(action));
    }

    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> Self {
        self.clone()
    }
}

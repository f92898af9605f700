//! The game of a single environment.

use arena_game::{Game, Outcome};
use pyo3::prelude::*;
use solver_api::Direction;

use crate::observer::{Observed, Observer};
use crate::rules::PyRules;

#[pyclass(name = "Game", module = "snake_arena._native")]
#[derive(Clone)]
pub struct PyGame {
    game: Game,
    observer: Observer,
    outcome: Option<Outcome>,
}

#[pymethods]
impl PyGame {
    #[new]
    fn new(rules: &PyRules, observation: &str, number: u64) -> PyResult<Self> {
        let observer = Observer::new(rules.0.board, observation)?;
        Ok(Self { game: Game::new(rules.0, number), observer, outcome: None })
    }

    /// Makes a move, unless the game is over.
    fn step(&mut self, action: u32) {
        self.outcome = self.outcome.or_else(|| self.game.step(Direction::from_turns(action)));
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

    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> Self {
        self.clone()
    }
}

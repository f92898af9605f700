//! Finished games, as columns and as replays.

use std::path::PathBuf;

use arena_game::{GameRecord, Outcome, Rules};
use arena_results::text::printable;
use arena_results::{FalseGame, ReadError, Results};
use numpy::{IntoPyArray, PyArray1};
use pyo3::exceptions::{PyIndexError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::from_read_error;
use crate::observer::{Observed, Observer};
use crate::rules::PyRules;

/// Every game here obeys the rules.
#[pyclass(module = "snake_arena._native", frozen)]
pub struct Records {
    pub rules: Rules,
    #[pyo3(get)]
    pub labels: Vec<String>,
    /// Each game with its solver's place among the labels, in order of solver and then of game.
    pub rows: Vec<(usize, GameRecord)>,
}

/// What the solver saw, the actions that it chose, and their rewards.
type Replayed<'py> = (Observed<'py>, Bound<'py, PyArray1<i64>>, Bound<'py, PyArray1<f32>>);

impl Records {
    fn load(results: &Results) -> Result<Self, ReadError> {
        let mut rows = Vec::new();
        results.for_each_record(|solver, record| {
            rows.push((solver, record.clone()));
            Ok::<_, ReadError>(())
        })?;
        rows.sort_unstable_by_key(|(solver, record)| (*solver, record.game));
        let labels = results.solvers().iter().map(|solver| solver.label.clone()).collect();
        Ok(Self { rules: results.rules(), labels, rows })
    }

    fn column<'py, T: numpy::Element>(
        &self,
        py: Python<'py>,
        value: impl Fn(&GameRecord) -> T,
    ) -> Bound<'py, PyArray1<T>> {
        PyArray1::from_iter(py, self.rows.iter().map(|(_, record)| value(record)))
    }
}

#[pymethods]
impl Records {
    /// Merges and verifies results files. It also gives the warnings about them.
    #[staticmethod]
    fn read(py: Python, paths: Vec<PathBuf>) -> PyResult<(Self, Vec<String>)> {
        py.detach(|| {
            let mut warnings = Vec::new();
            let mut first_flaw = None;
            let reject = |FalseGame { label, game, reason }: FalseGame| {
                first_flaw.get_or_insert_with(|| format!("game {game} of `{}` is false: {reason}", printable(label)));
            };
            let results = Results::open_verified(&paths, |warning| warnings.push(warning.to_string()), reject)
                .map_err(from_read_error)?;
            match first_flaw {
                // A warning may name the cause, such as a seed that a tool has rounded.
                Some(flaw) => Err(PyValueError::new_err([vec![flaw], warnings].concat().join("; "))),
                None => Ok((Self::load(&results).map_err(from_read_error)?, warnings)),
            }
        })
    }

    /// The name and the cause of each outcome.
    #[staticmethod]
    fn outcomes() -> Vec<(&'static str, &'static str)> {
        Outcome::ALL.iter().map(|outcome| (outcome.name(), outcome.cause().unwrap_or_default())).collect()
    }

    #[getter]
    fn rules(&self) -> PyRules {
        PyRules(self.rules)
    }

    /// `solver` holds places among the labels, and `outcome` places among the outcomes.
    fn columns<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let outcome = |record: &GameRecord| Outcome::ALL.iter().take_while(|&&other| other != record.outcome).count();
        let columns = PyDict::new(py);
        columns.set_item("solver", PyArray1::from_iter(py, self.rows.iter().map(|&(solver, _)| solver)))?;
        columns.set_item("game", self.column(py, |record| record.game))?;
        columns.set_item("outcome", self.column(py, outcome))?;
        columns.set_item("score", self.column(py, |record| i64::from(record.score)))?;
        columns.set_item("moves", self.column(py, |record| record.moves.len() as i64))?;
        columns.set_item("merit", self.column(py, |record| record.summary().merit(self.rules.board)))?;
        columns.set_item("time_ns", self.column(py, |record| record.nanos))?;
        Ok(columns)
    }

    /// The moves of one game from `start` up to `stop`.
    fn replay<'py>(
        &self,
        py: Python<'py>,
        row: usize,
        observation: &str,
        start: usize,
        stop: usize,
    ) -> PyResult<Replayed<'py>> {
        let (_, record) = self.rows.get(row).ok_or_else(|| PyIndexError::new_err(format!("there is no row {row}")))?;
        let count = stop.min(record.moves.len() as usize).saturating_sub(start);
        let mut actions = Vec::new();
        let mut rewards = Vec::new();
        let observed = Observer::new(self.rules.board, observation)?.observe(py, count, None, |rows| {
            let mut replay = record.replay(self.rules);
            replay.by_ref().take(start).for_each(drop);
            for _ in 0..count {
                rows.push(replay.game().position());
                let made = replay.next().expect("a game that obeys the rules lasts for all its moves");
                actions.push(made.direction as i64);
                rewards.push(f32::from(made.ate));
            }
        })?;
        Ok((observed, actions.into_pyarray(py), rewards.into_pyarray(py)))
    }
}

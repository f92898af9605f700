//! Finished games, as columns.

use std::path::PathBuf;

use arena_game::{GameRecord, Outcome, Rules, verify};
use arena_results::text::printable;
use arena_results::{ReadError, Results};
use numpy::PyArray1;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};

use crate::errors::from_read_error;
use crate::rules::PyRules;

/// So many moves take some hundredths of a second to verify.
const MOVES_BETWEEN_SIGNAL_CHECKS: u64 = 1 << 22;

/// Every game here obeys the rules.
#[pyclass(module = "snake_arena._native", frozen)]
pub struct Records {
    pub rules: Rules,
    #[pyo3(get)]
    pub labels: Vec<String>,
    /// Each game with its solver's place among the labels, in order of solver and then of game.
    pub rows: Vec<(usize, GameRecord)>,
}

impl Records {
    fn load(results: &Results) -> Result<Self, ReadError> {
        let mut rows = Vec::new();
        results.for_each_record(|solver, record| {
            rows.push((solver, record.clone()));
            Ok::<_, ReadError>(())
        })?;
        rows.sort_unstable_by_key(|(solver, record)| (*solver, record.game));
        let labels = results.solvers().iter().map(|solver| solver.label.clone()).collect();
        Ok(Self { rules: results.rules().clone(), labels, rows })
    }

    /// Raises an error for the first false game, or for Ctrl-C. The error quotes the `warnings`, since one may name the
    /// cause, such as a seed that a tool has rounded.
    fn verify(&self, warnings: &[String]) -> PyResult<()> {
        let mut moves = 0;
        for (solver, record) in &self.rows {
            if let Err(reason) = verify(&self.rules, record) {
                let flaw = format!("game {} of `{}` is false: {reason}", record.game, printable(&self.labels[*solver]));
                return Err(PyValueError::new_err([&[flaw], warnings].concat().join("; ")));
            }
            moves += record.moves.len();
            if moves >= MOVES_BETWEEN_SIGNAL_CHECKS {
                moves = 0;
                Python::attach(|py| py.check_signals())?;
            }
        }
        Ok(())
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
            let records = Results::open(&paths, |warning| warnings.push(warning.to_string()))
                .and_then(|results| Self::load(&results))
                .map_err(from_read_error)?;
            records.verify(&warnings)?;
            Ok((records, warnings))
        })
    }

    /// The name and the cause of each outcome.
    #[staticmethod]
    fn outcomes() -> Vec<(&'static str, &'static str)> {
        Outcome::ALL.iter().map(|outcome| (outcome.name(), outcome.cause().unwrap_or_default())).collect()
    }

    #[getter]
    fn rules(&self) -> PyRules {
        PyRules(self.rules.clone())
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
        columns.set_item("merit", self.column(py, |record| record.summary().merit(&self.rules, record.game)))?;
        columns.set_item("time_ns", self.column(py, |record| record.nanos))?;
        Ok(columns)
    }

    /// Each game's moves, packed as in a results file.
    fn packed_moves<'py>(&self, py: Python<'py>) -> Vec<Bound<'py, PyBytes>> {
        let mut packed = Vec::new();
        let pack = |(_, record): &(usize, GameRecord)| {
            record.moves.write_bytes(&mut packed);
            PyBytes::new(py, &packed)
        };
        self.rows.iter().map(pack).collect()
    }
}

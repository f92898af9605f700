//! The rules of a game, as Python holds them.

use std::num::NonZeroU64;

use arena_game::Rules;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use solver_api::BoardError;

#[pyclass(name = "Rules", module = "snake_arena._native", frozen)]
pub struct PyRules(pub Rules);

#[pymethods]
impl PyRules {
    /// `size` is written as on the command line.
    #[new]
    fn new(size: &str, seed: u64, stall: Option<NonZeroU64>) -> PyResult<Self> {
        let board = size.parse().map_err(|reason| {
            // The parser knows no signs, but a negative side is too small rather than miswritten.
            let reason = if size.starts_with('-') || size.contains("x-") { BoardError::OutOfRange } else { reason };
            PyValueError::new_err(format!("bad size {size:?}: {reason}"))
        })?;
        let usual = Rules::new(board, seed);
        Ok(Self(Rules { stall: stall.map_or(usual.stall, NonZeroU64::get), ..usual }))
    }

    fn with_seed(&self, seed: u64) -> Self {
        Self(Rules { seed, ..self.0 })
    }

    #[getter]
    fn size(&self) -> (i32, i32) {
        (self.0.board.width(), self.0.board.height())
    }

    #[getter]
    fn seed(&self) -> u64 {
        self.0.seed
    }

    #[getter]
    fn stall(&self) -> u64 {
        self.0.stall
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> impl IntoPyObject<'py, Error = PyErr> + use<'py> {
        (py.get_type::<Self>(), (self.0.board.to_string(), self.0.seed, self.0.stall))
    }
}

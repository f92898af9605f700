//! The rules of a game, as Python holds them.

use arena_game::{Rules, Variant};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use solver_api::BoardError;

#[pyclass(name = "Rules", module = "snake_arena._native", frozen)]
pub struct PyRules(pub Rules);

/// `text` is the value of the argument `name`, written as on the command line.
pub fn parse<T: std::str::FromStr<Err = &'static str>>(name: &str, text: &str) -> PyResult<T> {
    text.parse().map_err(|reason| PyValueError::new_err(format!("bad {name} {text:?}: {reason}")))
}

#[pymethods]
impl PyRules {
    /// The defaults let a pickle from before there were variants load.
    #[new]
    #[pyo3(signature = (size, seed, stall, start = "random", start_length = 1, reverse = "fatal", max_moves = None))]
    fn new(
        size: &str,
        seed: u64,
        stall: Option<u64>,
        start: &str,
        start_length: u64,
        reverse: &str,
        max_moves: Option<u64>,
    ) -> PyResult<Self> {
        let board = size.parse().map_err(|reason| {
            // The parser knows no signs, but a negative side is too small rather than miswritten.
            let reason = if size.starts_with('-') || size.contains("x-") { BoardError::OutOfRange } else { reason };
            PyValueError::new_err(format!("bad size {size:?}: {reason}"))
        })?;
        let variant =
            Variant { start: parse("start", start)?, start_length, reverse: parse("reverse", reverse)?, max_moves };
        Rules::checked(board, seed, stall, variant).map(Self).map_err(|error| PyValueError::new_err(error.to_string()))
    }

    fn with_seed(&self, seed: u64) -> Self {
        Self(Rules { seed, ..self.0.clone() })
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

    /// The start, its length, the rule for reversing and the cap.
    #[getter]
    fn variant(&self) -> (String, u64, String, Option<u64>) {
        let Variant { start, start_length, reverse, max_moves } = &self.0.variant;
        (start.to_string(), *start_length, reverse.to_string(), *max_moves)
    }

    /// The words that continue a caption with the rules that are not classic.
    fn unusual(&self) -> String {
        self.0.variant.unusual_with_stall(None).listed(", ")
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> impl IntoPyObject<'py, Error = PyErr> + use<'py> {
        let Rules { board, seed, stall, variant: _ } = self.0;
        let (start, start_length, reverse, max_moves) = self.variant();
        (py.get_type::<Self>(), (board.to_string(), seed, stall, start, start_length, reverse, max_moves))
    }
}

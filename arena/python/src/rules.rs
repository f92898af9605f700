//! The rules of a game, as Python holds them.

use std::path::PathBuf;

use arena_game::{ReportedVariant, Reverse, Rules, Start, Suite, Variant};
use arena_results::read_start;
use arena_results::text::{printable, printable_path};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use solver_api::{Board, BoardError};

#[pyclass(name = "Rules", module = "snake_arena._native", frozen)]
pub struct PyRules(pub Rules);

pub fn parse_reverse(text: &str) -> PyResult<Reverse> {
    text.parse().map_err(|reason| PyValueError::new_err(format!("bad reverse {text:?}: {reason}")))
}

fn parse_size(size: &str) -> PyResult<Board> {
    size.parse().map_err(|reason| {
        // The parser knows no signs, but a negative side is too small rather than miswritten.
        let reason = if size.starts_with('-') || size.contains("x-") { BoardError::OutOfRange } else { reason };
        PyValueError::new_err(format!("bad size {size:?}: {reason}"))
    })
}

fn refusal(reason: impl ToString) -> PyErr {
    PyValueError::new_err(printable(&reason.to_string()).into_owned())
}

#[pymethods]
impl PyRules {
    /// Without a size, the board is that of the positions, or else 10×10. A pickle gives the `positions` as text, so that
    /// it needs no file. The defaults let a pickle from before there were variants load.
    #[new]
    #[pyo3(signature = (size, seed, stall, start = None, start_length = None, reverse = "fatal", max_moves = None, positions = None))]
    #[expect(clippy::too_many_arguments)]
    fn new(
        size: Option<&str>,
        seed: u64,
        stall: Option<u64>,
        start: Option<PathBuf>,
        start_length: Option<u64>,
        reverse: &str,
        max_moves: Option<u64>,
        positions: Option<&str>,
    ) -> PyResult<Self> {
        let read = |start: PathBuf| match positions {
            Some(text) => Ok(Start::Positions(Suite::parse(&start.to_string_lossy(), text).map_err(refusal)?)),
            None => read_start(&start)
                .map_err(|reason| refusal(format!("bad start '{}': {reason}", printable_path(&start)))),
        };
        let variant = Variant { reverse: parse_reverse(reverse)?, max_moves, ..Variant::default() };
        let variant = variant.starting(start.map(read).transpose()?, start_length).map_err(refusal)?;
        let board = match (size, variant.start.suite()) {
            (None, Some(suite)) => suite.board(),
            _ => parse_size(size.unwrap_or("10"))?,
        };
        Rules::checked(board, seed, stall, variant).map(Self).map_err(refusal)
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
    fn variant(&self) -> (String, Option<u64>, String, Option<u64>) {
        let ReportedVariant { start, start_length, reverse, max_moves } = self.0.variant.reported();
        (start, start_length, reverse.to_string(), max_moves)
    }

    /// The words that continue a caption with the rules that are not classic.
    fn unusual(&self) -> String {
        self.0.variant.unusual_with_stall(None).listed(", ")
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> impl IntoPyObject<'py, Error = PyErr> + use<'py> {
        let Rules { board, seed, stall, variant: _ } = self.0;
        let (start, start_length, reverse, max_moves) = self.variant();
        let positions = self.0.suite().map(Suite::to_string);
        (py.get_type::<Self>(), (board.to_string(), seed, stall, start, start_length, reverse, max_moves, positions))
    }
}

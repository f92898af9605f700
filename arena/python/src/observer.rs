//! Positions as NumPy arrays: their observations, and their legal moves.

use std::slice::{ChunksExactMut, ChunksMut};

use arena_game::{Reverse, Rules};
use numpy::{IntoPyArray, PyArray2, PyArrayDyn, PyArrayMethods, PyUntypedArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use solver_api::{Board, Direction, Position};

use crate::encoding::Encoding;
use crate::rules::{self, PyRules};

/// Rows are cleared about this many numbers at a time, so that they are still in the nearest cache when written.
const BLOCK_LENGTH: usize = 4096;

pub type Observations<'py> = Bound<'py, PyArrayDyn<f32>>;
pub type ActionMasks<'py> = Bound<'py, PyArray2<bool>>;
/// Both have a row for each position.
pub type Observed<'py> = (Observations<'py>, ActionMasks<'py>);

#[derive(Clone, Copy)]
pub struct Observer {
    board: Board,
    reverse: Reverse,
    encoding: Encoding,
}

/// The rows of an [`Observed`] that is being filled.
pub struct Rows<'a> {
    reverse: Reverse,
    encoding: Encoding,
    row_length: usize,
    cleared: ChunksExactMut<'a, f32>,
    uncleared: ChunksMut<'a, f32>,
    action_masks: &'a mut Vec<[bool; 4]>,
}

impl<'a> Rows<'a> {
    #[inline]
    pub fn push(&mut self, position: &Position) {
        let view = position.view();
        let legal = view.legal_moves();
        let mut action_mask = Direction::ALL.map(|direction| legal.contains(direction));
        if self.reverse.can_go_back(&view) {
            action_mask[view.heading().opposite() as usize] = true;
        }
        self.action_masks.push(action_mask);
        let row = self.cleared.next().or_else(|| self.clear_block()).expect("there is a row for each position");
        self.encoding.write(position, row);
    }

    /// Clears the next block of rows, and gives its first.
    fn clear_block(&mut self) -> Option<&'a mut [f32]> {
        let block = self.uncleared.next()?;
        block.fill(0.0);
        self.cleared = block.chunks_exact_mut(self.row_length);
        self.cleared.next()
    }
}

impl Observer {
    /// `observation` is the name of an encoding.
    pub fn new(rules: &Rules, observation: &str) -> PyResult<Self> {
        Ok(Self { board: rules.board, reverse: rules.variant.reverse, encoding: observation.parse()? })
    }

    pub fn encoding(self) -> Encoding {
        self.encoding
    }

    /// Calls `fill` without the GIL, and it must push `count` positions. Their observations go into `reused` if there
    /// is one, and else into a new array.
    pub fn observe<'py>(
        self,
        py: Python<'py>,
        count: usize,
        reused: Option<Observations<'py>>,
        fill: impl FnOnce(&mut Rows) + Send,
    ) -> PyResult<Observed<'py>> {
        let shape = [vec![count], self.encoding.shape(self.board)].concat();
        let observations = reused.map_or_else(|| empty(py, &shape), Ok)?;
        if observations.shape() != shape {
            return Err(PyValueError::new_err("the observations that are to be overwritten have changed their shape"));
        }
        let mut numbers = observations.try_readwrite()?;
        let mut action_masks = Vec::with_capacity(count);
        let row_length: usize = shape[1..].iter().product();
        let mut rows = Rows {
            reverse: self.reverse,
            encoding: self.encoding,
            row_length,
            cleared: [].chunks_exact_mut(row_length),
            uncleared: numbers.as_slice_mut()?.chunks_mut(BLOCK_LENGTH.next_multiple_of(row_length)),
            action_masks: &mut action_masks,
        };
        py.detach(|| fill(&mut rows));
        Ok((observations, action_masks.into_flattened().into_pyarray(py).reshape([count, 4])?))
    }

    pub fn observe_one<'py>(self, py: Python<'py>, position: &Position) -> PyResult<Observed<'py>> {
        self.observe(py, 1, None, |rows| rows.push(position))
    }
}

/// An array that is not cleared, since a row is quicker to clear just before it is written. Where the constructors of
/// the `numpy` crate would panic, this raises `MemoryError`.
fn empty<'py>(py: Python<'py>, shape: &[usize]) -> PyResult<Observations<'py>> {
    static EMPTY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    Ok(EMPTY.import(py, "numpy", "empty")?.call1((shape, numpy::dtype::<f32>(py)))?.cast_into()?)
}

#[pyfunction]
pub fn observation_shape(rules: &PyRules, observation: &str) -> PyResult<Vec<usize>> {
    Ok(observation.parse::<Encoding>()?.shape(rules.0.board))
}

#[pyfunction]
pub fn observe_diagram<'py>(
    py: Python<'py>,
    diagram: &str,
    observation: &str,
    reverse: &str,
) -> PyResult<Observed<'py>> {
    let position = diagram.parse::<Position>().map_err(|error| PyValueError::new_err(error.to_string()))?;
    let observer =
        Observer { board: position.board(), reverse: rules::parse_reverse(reverse)?, encoding: observation.parse()? };
    observer.observe_one(py, &position)
}

//! A finished game, as what its solver saw and did.

use arena_game::{Game, Moves, Replay};
use numpy::{IntoPyArray, PyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::observer::{Observed, Observer};
use crate::rules::PyRules;

/// What the solver saw, the actions that it chose, and their rewards.
type Replayed<'py> = (Observed<'py>, Bound<'py, PyArray1<i64>>, Bound<'py, PyArray1<f32>>);

/// Replays `count` of the `packed` moves of a game, from move `start` on.
#[pyfunction]
pub fn replay<'py>(
    py: Python<'py>,
    rules: &PyRules,
    observation: &str,
    game: u64,
    packed: &[u8],
    start: usize,
    count: usize,
) -> PyResult<Replayed<'py>> {
    let rules = &rules.0;
    let mut actions = Vec::new();
    let mut rewards = Vec::new();
    let observed = Observer::new(rules, observation)?.observe(py, count, None, |rows| {
        let moves = Moves::from_bytes(packed, 4 * packed.len() as u64);
        let mut replay = Replay::new(Game::new(rules, game), moves.iter());
        replay.by_ref().take(start).for_each(drop);
        for _ in 0..count {
            rows.push(replay.game().position());
            if let Some(made) = replay.next() {
                actions.push(made.direction as i64);
                rewards.push(f32::from(made.ate));
            }
        }
    })?;
    if actions.len() < count {
        return Err(PyValueError::new_err(format!("game {game} ends before its moves do")));
    }
    Ok((observed, actions.into_pyarray(py), rewards.into_pyarray(py)))
}

//! `snake_arena._native`: the game and results crates, for the Python package around it.
//!
//! The Python side checks its users' arguments, and `snake_arena/_native.pyi` gives the types of all that is here.

mod encoding;
mod errors;
mod evaluation;
mod game;
mod games;
mod observer;
mod records;
mod replay;
mod rules;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        evaluation::Evaluation,
        game::PyGame,
        games::Games,
        observer::{observation_shape, observe_diagram},
        records::Records,
        replay::replay,
        rules::PyRules,
    };
}

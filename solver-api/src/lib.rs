//! All that a Snake player needs to enter snake-arena: implement [`Solver`], then name the type in
//! [`export_solver!`], in a crate whose `crate-type` is `["cdylib"]`.
//!
//! ```standalone_crate
//! use solver_api::prelude::*;
//!
//! /// Takes the legal move that ends nearest the fruit.
//! struct Nearest;
//!
//! impl Solver for Nearest {
//!     const NAME: &'static str = "nearest";
//!
//!     fn new(_setup: &Setup) -> Result<Self, SetupError> {
//!         Ok(Self)
//!     }
//!
//!     fn next_move(&mut self, view: &View) -> Option<Direction> {
//!         view.legal_moves().min_by_key(|&direction| view.head().step(direction).distance(view.fruit()))
//!     }
//! }
//!
//! export_solver!(Nearest);
//!
//! // A test needs no arena: draw a position and ask for a move.
//! let position: Position = "
//!     . . *
//!     > > R"
//!     .parse()?;
//! let mut solver: Nearest = Setup::new(position.board()).build()?;
//! assert_eq!(solver.next_move(&position.view()), Some(Direction::Up));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// A view's slices are converted to and from the types of the native ABI, and in WebAssembly they are plain already.
#![cfg_attr(target_family = "wasm", allow(clippy::useless_conversion))]

#[doc(hidden)]
#[cfg_attr(target_family = "wasm", path = "portable.rs")]
pub mod abi;
mod board;
mod boundary;
mod diagram;
mod direction;
mod marks;
mod position;
mod print;
mod rng;
mod setup;
mod solver;
mod sources;
mod tile;
mod view;

pub use board::{Board, BoardError};
pub use diagram::DiagramError;
pub use direction::{Direction, Directions};
pub use marks::{Mark, Marks};
pub use position::{Collision, Position, Step};
pub use print::print_line;
pub use rng::Rng;
pub use setup::{Setup, SetupError, SolverOption};
pub use solver::Solver;
#[doc(hidden)]
pub use sources::SOURCES;
pub use tile::Tile;
pub use view::View;

/// The names that most solvers use.
///
/// ```
/// use solver_api::prelude::*;
///
/// assert_eq!(Tile::new(0, 0).step(Direction::Right), Tile::new(1, 0));
/// ```
pub mod prelude {
    pub use crate::{
        Board, Direction, Directions, Marks, Position, Rng, Setup, SetupError, Solver, SolverOption, Tile, View,
        export_solver,
    };
}

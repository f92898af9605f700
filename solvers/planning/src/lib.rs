//! The parts of a route search that the strongest stock solvers share.
//!
//! This crate is internal: any release may change it. Authors of solvers should use `solver-search`. The moves of
//! released solvers depend on every detail here, down to the order in which ties are broken.
//!
//! Throughout the crate, a tile is an index into the board's mask.

mod direction_set;
mod graph;
mod loops;
mod reach;
mod snake_path;
mod visits;

pub use direction_set::DirectionSet;
pub use graph::Graph;
pub use loops::Loops;
pub use reach::search_outwards;
pub use snake_path::{FixedPart, SnakePath};
pub use visits::Visits;

//! Route finders, flood fills and cycles for snake-arena solvers.

mod astar;
mod cell_tree;
mod cycle;
mod flood;
mod follower;
mod generator;
mod owners;
mod queue;
mod rings;
mod sources;

pub use astar::AStar;
pub use cell_tree::CellTree;
pub use cycle::Cycle;
pub use flood::Flood;
pub use follower::{Follower, Regen};
pub use generator::Generator;
pub use queue::Queue;
#[doc(hidden)]
pub use sources::SOURCES;

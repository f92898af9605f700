//! Route finders, flood fills and cycles for snake-arena solvers.
//!
//! | to | use |
//! |---|---|
//! | find a shortest route to the fruit | [`Flood`], the fastest; [`Queue`] and [`AStar`], the classics |
//! | find a long one | [`Longest`] |
//! | walk routes, these or those of your own [`Generator`] | [`Follower`] |
//! | see what room a move or a route leaves, and whether the tail stays in reach | [`Scout`] |
//! | never lose | [`Cycle`], [`CellTree`] |
//! | get onto a cycle from any position | [`Homing`] |
//!
//! This solver heads for the fruit as `shortest` does, but looks before it leaps:
//!
//! ```
//! use solver_api::prelude::*;
//! use solver_search::{Flood, Generator, Scout};
//!
//! struct Wary {
//!     flood: Flood,
//!     scout: Scout,
//!     rng: Rng,
//! }
//!
//! impl Solver for Wary {
//!     const NAME: &'static str = "wary";
//!
//!     fn new(setup: &Setup) -> Result<Self, SetupError> {
//!         Ok(Self { flood: Flood::new(), scout: Scout::new(), rng: setup.rng() })
//!     }
//!
//!     fn next_move(&mut self, view: &View) -> Option<Direction> {
//!         let to_fruit = self.flood.first_step(view, &mut self.rng);
//!         view.legal_moves().max_by_key(|&way| {
//!             let outlook = self.scout.after_move(view, way)?;
//!             Some((outlook.is_safe(), Some(way) == to_fruit, outlook.tail_distance))
//!         })
//!     }
//! }
//!
//! // `shortest` averages 28 points on this board, and hardly ever passes 55.
//! let (board, mut rng) = (Board::new(10, 10)?, Rng::new(1));
//! let mut position = Position::random_start(board, &mut rng);
//! position.play_out(&mut Setup::new(board).build::<Wary>()?, &mut rng);
//! assert!(position.score() > 55);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod astar;
mod cell_tree;
mod cycle;
mod flood;
mod follower;
mod generator;
mod homing;
mod longest;
mod owners;
mod queue;
mod rings;
mod scout;
mod sources;

pub use astar::AStar;
pub use cell_tree::CellTree;
pub use cycle::Cycle;
pub use flood::Flood;
pub use follower::{Follower, Regen};
pub use generator::Generator;
pub use homing::Homing;
pub use longest::Longest;
pub use queue::Queue;
pub use scout::{Outlook, Scout};
#[doc(hidden)]
pub use sources::SOURCES;

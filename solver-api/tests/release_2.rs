//! The public items that release 2 added to those of `release_1.rs`, which says how this works.
//!
//! **Frozen.** If it fails, mend the library.

#![allow(dead_code)]

use std::fmt::Display;

use solver_api::{Board, Position, Rng, Tile};

fn added(text: impl Display) {
    let _: fn(Board, &mut Rng) -> Tile = Board::random_tile;
    let _: fn(&mut Position, &mut Rng) = Position::restart;
    let () = solver_api::print_line(text);
}
